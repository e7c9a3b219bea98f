import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WatchCondition } from '../../../common/alerts.ts';
import { readField } from '../../../common/form.ts';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { formatSeconds } from '../format.ts';
import { Field, optionsOf, Select, TextInput } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { useInstanceChoice } from '../parts/instance-choice.tsx';
import { Notice, Pending, ProblemNotice } from '../parts/notice.tsx';
import { FieldList } from './field-list.tsx';

const INTERVALS = [60, 300, 900, 1800, 3600];
const LIMIT = { kind: 'number', name: 'limit', label: '', required: true, integer: false } as const;

export function NewWatchDialog({ onClose }: { onClose(): void }): VNode {
  const words = useMessages(alertScreenMessages);
  const shared = useMessages(windowMessages);
  const language = useLanguage();
  const { instance, picker } = useInstanceChoice();
  const instanceId = instance?.id ?? '';
  const resources = useQuery('watches.resources', { instanceId });
  const action = useAction();
  const [uri, setUri] = useState<string>();
  const [kind, setKind] = useState<WatchCondition['kind']>('any-change');
  const [chosen, setChosen] = useState<{ source: string; path: string }>();
  const [limitText, setLimitText] = useState('');
  const [intervalSeconds, setIntervalSeconds] = useState(300);
  const [submitted, setSubmitted] = useState(false);

  const choices = resources.loading ? [] : (resources.value ?? []);
  const resource = choices.find((choice) => choice.uri === uri) ?? choices[0];
  // A field belongs to the resource that it was chosen in.
  const source = `${instanceId} ${resource?.uri}`;
  const path = chosen?.source === source ? chosen.path : undefined;
  const limit = readField(LIMIT, limitText, language);
  const threshold = kind !== 'any-change';

  function readCondition(): WatchCondition | undefined {
    if (!threshold) return { kind };
    return path !== undefined && typeof limit.value === 'number'
      ? { kind, path, limit: limit.value }
      : undefined;
  }

  async function run(): Promise<void> {
    setSubmitted(true);
    const condition = readCondition();
    if (!resource || !condition) return;
    if ((await action.run('watches.add', { instanceId, resource, condition, intervalSeconds })).ok) onClose();
  }

  const limitError = submitted && threshold ? limit.error : undefined;
  return (
    <Dialog
      title={words.newWatch}
      onClose={onClose}
      submit={{ label: words.add, busy: action.busy || !resource, run }}
    >
      <div class="columns">
        {picker && <Field label={shared.instance}>{picker}</Field>}
        <Field label={words.resource}>
          <Select
            value={resource?.uri}
            options={choices.map((choice) => [choice.uri, visibleText(choice.name)])}
            onValue={setUri}
          />
        </Field>
        <Field label={words.interval}>
          <Select
            value={intervalSeconds}
            options={INTERVALS.map((seconds) => [seconds, formatSeconds(seconds, language)])}
            onValue={setIntervalSeconds}
          />
        </Field>
      </div>
      <div class="columns">
        <Field label={words.condition}>
          <Select value={kind} options={optionsOf(words.conditions)} onValue={setKind} />
        </Field>
        {threshold && (
          <Field label={words.limit}>
            <TextInput aria-invalid={!!limitError} value={limitText} onValue={setLimitText} />
          </Field>
        )}
      </div>
      {limitError && <Notice tone="danger">{limitError}</Notice>}
      {submitted && threshold && path === undefined && <Notice tone="danger">{words.fieldNeeded}</Notice>}
      <Pending query={resources} />
      {resources.value?.length === 0 && <p class="muted">{words.noResources}</p>}
      {resource && (
        <FieldList
          key={source}
          instanceId={instanceId}
          uri={resource.uri}
          path={path}
          onChoose={threshold ? (next) => setChosen({ source, path: next }) : undefined}
        />
      )}
      <ProblemNotice problem={action.problem} />
    </Dialog>
  );
}
