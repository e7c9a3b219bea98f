import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { searchFor } from '../../../common/plain-text.ts';
import { nounOf } from '../../../common/watch-text.ts';
import type { WatchableResource } from '../../../common/watches.ts';
import { useLanguage, useMessages } from '../context.ts';
import { SearchInput } from '../parts/controls.tsx';

const SHOWN_IN_GROUP = 100;

interface ResourcePickerProps {
  resources: WatchableResource[];
  onChoose(resource: WatchableResource): void;
}

/** A tracker's resources, by kind. */
export function ResourcePicker({ resources, onChoose }: ResourcePickerProps): VNode {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const [search, setSearch] = useState('');
  const isFound = searchFor(search);
  const kinds = new Set(resources.flatMap(({ kind }) => kind || []));
  const headings = new Map([...kinds].map((kind) => [kind, nounOf(kind, language).many]));
  const groups = new Map<string, WatchableResource[]>();
  for (const resource of resources) {
    const heading = headings.get(resource.kind ?? '') ?? words.general;
    if (!isFound(`${heading} ${resource.name}`)) continue;
    if (!groups.has(heading)) groups.set(heading, []);
    groups.get(heading)?.push(resource);
  }
  return (
    <div class="section">
      <div class="line">
        <h3 class="grow">{words.chooseResource}</h3>
        <SearchInput label={words.findResource} value={search} onValue={setSearch} />
      </div>
      <div class="card resources">
        {groups.size === 0 && (
          <p class="muted">{resources.length === 0 ? words.noResources : words.noMatch}</p>
        )}
        {[...groups].map(([heading, members]) => (
          <div key={heading} role="group" aria-label={heading}>
            <h4>{heading}</h4>
            {members.slice(0, SHOWN_IN_GROUP).map((resource) => (
              <button key={resource.uri} type="button" onClick={() => onChoose(resource)}>
                {resource.name}
              </button>
            ))}
            {members.length > SHOWN_IN_GROUP && (
              <p class="muted">{words.narrowSearch(members.length - SHOWN_IN_GROUP)}</p>
            )}
          </div>
        ))}
      </div>
    </div>
  );
}
