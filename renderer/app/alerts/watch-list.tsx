import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import type { WatchState } from '../../../common/watches.ts';
import { useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { EmptyState } from '../parts/page.tsx';
import { AutomaticRow } from './automatic-row.tsx';
import { WatchRow } from './watch-row.tsx';

interface WatchListProps {
  watches: WatchState[];
  onEdit(watch: WatchState): void;
}

/** A removed watch keeps its place until the screen is left: it can be put back, and no other row moves under the pointer. */
export function WatchList({ watches, onEdit }: WatchListProps): VNode {
  const words = useMessages(alertScreenMessages);
  const automatic = useQuery('watches.automatic', {}, ['watches']).value ?? [];
  const [removed, setRemoved] = useState<{ watch: WatchState; position: number }[]>([]);
  const isLive = (watch: WatchState): boolean => watches.some(({ id }) => id === watch.id);
  const rows = [...watches];
  for (const { watch, position } of removed.toSorted((a, b) => a.position - b.position))
    if (!isLive(watch)) rows.splice(position, 0, watch);

  return (
    <>
      {rows.length === 0 && <EmptyState icon="alerts" title={words.noWatches} hint={words.noWatchesHint} />}
      {rows.length + automatic.length > 0 && (
        <ul class="card">
          {rows.map((watch, position) => (
            <WatchRow
              key={watch.id}
              watch={watch}
              isRemoved={!isLive(watch)}
              onEdit={() => onEdit(watch)}
              onRemove={() =>
                setRemoved([...removed.filter((each) => each.watch.id !== watch.id), { watch, position }])
              }
            />
          ))}
          {automatic.map((each) => (
            <AutomaticRow key={each.instanceId} {...each} />
          ))}
        </ul>
      )}
    </>
  );
}
