import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { searchFor } from '../../../common/plain-text.ts';
import { pathLabel } from '../../../common/watch-text.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { formatFieldValue } from '../format.ts';
import { SearchInput } from '../parts/controls.tsx';
import { Pending } from '../parts/notice.tsx';

interface FieldListProps {
  instanceId: string;
  uri: string;
  path: string | undefined;
  /** With it, only figures are listed, and one can be chosen. */
  onChoose?(path: string): void;
}

/** A resource's fields as they are now. */
export function FieldList({ instanceId, uri, path, onChoose }: FieldListProps): VNode {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const query = useQuery('watches.fields', { instanceId, uri });
  const [search, setSearch] = useState('');
  const title = onChoose ? words.chooseField : words.currentFields;
  const isFound = searchFor(search);
  const fields = query.value?.filter(
    (field) => (field.numeric || !onChoose) && isFound(`${field.label} ${pathLabel(field.label, language)}`),
  );
  const Row = onChoose ? 'label' : 'p';
  return (
    <div class="section">
      <div class="line">
        <h3 class="grow">{title}</h3>
        <SearchInput label={words.findField} value={search} onValue={setSearch} />
      </div>
      <div class="card fields" role="group" aria-label={title} tabIndex={onChoose ? undefined : 0}>
        <Pending query={query} />
        {fields?.length === 0 && <p class="muted">{words.noFields}</p>}
        {fields?.map((field) => (
          <Row key={field.path} class="line">
            {onChoose && (
              <input
                type="radio"
                name="field"
                checked={field.path === path}
                onChange={() => onChoose(field.path)}
              />
            )}
            <span class="grow">{pathLabel(field.label, language)}</span>
            <span class="figure one-line">{formatFieldValue(field, language)}</span>
          </Row>
        ))}
      </div>
    </div>
  );
}
