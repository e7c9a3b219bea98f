import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { watchMessages } from '../../../common/messages/watches.ts';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { nounOf } from '../../../common/watch-text.ts';
import { DEFAULT_INTERVAL_SECONDS, type RecordRule, type WatchState } from '../../../common/watches.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { formatSeconds } from '../format.ts';
import { Field, Select } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { useInstanceChoice } from '../parts/instance-choice.tsx';
import { Pending, ProblemNotice } from '../parts/notice.tsx';
import { RecordForm } from './record-form.tsx';
import { ResourceForm, type ResourceChoice } from './resource-form.tsx';

const INTERVALS = [60, 300, 900, 1800, 3600];
/** In place of a kind of record. */
const ONE_RESOURCE = '';

/** Makes a watch, or edits `watch`. */
export function WatchDialog({ watch, onClose }: { watch?: WatchState; onClose(): void }): VNode {
  const words = useMessages(alertScreenMessages);
  const shared = useMessages(windowMessages);
  const language = useLanguage();
  const { instance, picker } = useInstanceChoice();
  const instanceId = watch?.instanceId ?? instance?.id ?? '';
  const kinds = useQuery('watches.kinds', { instanceId });
  const action = useAction();
  const ownScope = watch && ('kind' in watch ? watch.kind : ONE_RESOURCE);
  const [chosenScope, setScope] = useState(ownScope);
  const [intervalSeconds, setIntervalSeconds] = useState(watch?.intervalSeconds ?? DEFAULT_INTERVAL_SECONDS);
  const [submitted, setSubmitted] = useState(false);
  // Whichever form is shown keeps it up to date. Undefined while that form is incomplete.
  const choice = useRef<RecordRule | ResourceChoice | undefined>(undefined);

  const offered = kinds.loading ? [] : (kinds.value ?? []).toSpliced(1, 0, ONE_RESOURCE);
  const scopes = ownScope === undefined || offered.includes(ownScope) ? offered : [ownScope, ...offered];
  const scope = scopes.find((each) => each === chosenScope) ?? (kinds.problem ? undefined : scopes[0]);
  const edited = scope === ownScope ? watch : undefined;

  async function run(): Promise<void> {
    setSubmitted(true);
    if (!choice.current) return;
    const settings = { instanceId, intervalSeconds, ...choice.current };
    const saving = watch
      ? action.run('watches.edit', { watchId: watch.id, settings })
      : action.run('watches.add', settings);
    if ((await saving).ok) onClose();
  }

  function onChoice(next: typeof choice.current): void {
    // A refusal is about the choice that was sent.
    if (action.problem && JSON.stringify(next) !== JSON.stringify(choice.current))
      queueMicrotask(action.dismiss);
    choice.current = next;
  }

  const form = { instanceId, submitted, onChoice };
  return (
    <Dialog
      title={watch ? words.editWatch : words.newWatch}
      onClose={onClose}
      submit={{ label: watch ? words.save : words.add, busy: action.busy || scope === undefined, run }}
    >
      <div class="watch-scope">
        {picker && !watch && <Field label={shared.instance}>{picker}</Field>}
        <Field label={words.resource}>
          <Select
            value={scope}
            options={scopes.map((each) => [
              each,
              each === ONE_RESOURCE
                ? words.oneResource
                : watchMessages[language].every(nounOf(each, language)),
            ])}
            onValue={(next) => {
              setScope(next);
              setSubmitted(false);
            }}
          />
        </Field>
        <Field label={words.interval}>
          <Select
            value={intervalSeconds}
            options={[...new Set([...INTERVALS, intervalSeconds])].map((seconds) => [
              seconds,
              formatSeconds(seconds, language),
            ])}
            onValue={setIntervalSeconds}
          />
        </Field>
      </div>
      <ProblemNotice problem={action.problem} />
      {(scope === undefined || kinds.problem) && <Pending query={kinds} />}
      {scope === ONE_RESOURCE && (
        <ResourceForm
          key={instanceId}
          {...form}
          watch={edited && 'resource' in edited ? edited : undefined}
        />
      )}
      {scope && (
        <RecordForm
          key={`${instanceId} ${scope}`}
          {...form}
          kind={scope}
          watch={edited && 'kind' in edited ? edited : undefined}
        />
      )}
    </Dialog>
  );
}
