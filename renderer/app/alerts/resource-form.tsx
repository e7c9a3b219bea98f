import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import type { ResourceWatchState, WatchableResource, WatchCondition } from '../../../common/watches.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { Field, optionsOf, Select, TextInput } from '../parts/controls.tsx';
import { Notice, Pending } from '../parts/notice.tsx';
import { FieldList } from './field-list.tsx';
import { limitText, readLimit } from './limit.ts';
import { ResourcePicker } from './resource-picker.tsx';

export type ResourceChoice = Pick<ResourceWatchState, 'resource' | 'condition'>;

interface ResourceFormProps {
  instanceId: string;
  watch?: ResourceChoice;
  submitted: boolean;
  onChoice(choice: ResourceChoice | undefined): void;
}

/** One resource, then the condition on it. */
export function ResourceForm({ instanceId, watch, submitted, onChoice }: ResourceFormProps): VNode {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const resources = useQuery('watches.resources', { instanceId });
  const threshold = watch?.condition.kind === 'any-change' ? undefined : watch?.condition;
  const [resource, setResource] = useState(watch?.resource);
  const [kind, setKind] = useState<WatchCondition['kind']>(watch?.condition.kind ?? 'below');
  const [path, setPath] = useState(threshold?.path);
  const [text, setText] = useState(threshold ? limitText(threshold.limit, language) : '');

  const limit = readLimit(text, language);
  const isThreshold = kind !== 'any-change';
  const complete = path !== undefined && limit.value !== undefined ? { path, limit: limit.value } : undefined;
  const condition = isThreshold ? complete && { kind, ...complete } : { kind };
  onChoice(resource && condition && { resource, condition });

  function choose(next: WatchableResource | undefined): void {
    setResource(next);
    setPath(undefined);
  }

  if (!resource) {
    return (
      <>
        {submitted && <Notice tone="danger">{words.resourceNeeded}</Notice>}
        <Pending query={resources} />
        {resources.value && <ResourcePicker resources={resources.value} onChoose={choose} />}
      </>
    );
  }
  const limitError = submitted && isThreshold ? limit.error : undefined;
  return (
    <>
      <div class="line">
        <strong class="grow">{visibleText(resource.name)}</strong>
        <button type="button" class="link" onClick={() => choose(undefined)}>
          {words.chooseAnother}
        </button>
      </div>
      <div class="columns">
        <Field label={words.condition}>
          <Select value={kind} options={optionsOf(words.conditions)} onValue={setKind} />
        </Field>
        {isThreshold && (
          <Field label={words.limit}>
            <TextInput autofocus aria-invalid={!!limitError} value={text} onValue={setText} />
          </Field>
        )}
      </div>
      {limitError && <Notice tone="danger">{limitError}</Notice>}
      {submitted && isThreshold && path === undefined && <Notice tone="danger">{words.fieldNeeded}</Notice>}
      <FieldList
        instanceId={instanceId}
        uri={resource.uri}
        path={path}
        onChoose={isThreshold ? setPath : undefined}
      />
    </>
  );
}
