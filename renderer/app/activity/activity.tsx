import './activity.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import type { ActivityFilter } from '../../../common/operations.ts';
import { useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { BusyButton } from '../parts/controls.tsx';
import { Notice, Pending, ProblemNotice } from '../parts/notice.tsx';
import { EmptyState, NoMatch, Page } from '../parts/page.tsx';
import { ActivityFilters } from './activity-filters.tsx';
import { CallTable } from './call-table.tsx';

const PAGE_SIZE = 50;

export function Activity(): VNode {
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  const [{ filter, offset }, setView] = useState({ filter: {} as ActivityFilter, offset: 0 });
  // Only the first page is live: older ones would slide away as they are read.
  const query = useQuery(
    'activity.query',
    { filter, offset, limit: PAGE_SIZE },
    offset === 0 ? ['activity'] : [],
  );
  const action = useAction();
  const [exported, setExported] = useState<string | null>(null);
  const { total = 0, entries = [] } = query.value ?? {};
  const filtered = Object.values(filter).some(Boolean);
  const setFilter = (next: ActivityFilter): void => setView({ filter: next, offset: 0 });
  const turnTo = (next: number): void => setView({ filter, offset: next });

  async function exportAs(format: 'csv' | 'jsonl'): Promise<void> {
    const result = await action.run('activity.export', { filter, format });
    setExported(result.ok ? result.value : null);
  }
  const exports = (['csv', 'jsonl'] as const).map((format) => (
    <BusyButton key={format} busy={action.busy || total === 0} onClick={() => exportAs(format)}>
      {words.exportAs(format.toUpperCase())}
    </BusyButton>
  ));

  return (
    <Page title={shared.screens.activity} hint={words.intro} actions={exports}>
      <ActivityFilters filter={filter} onFilter={setFilter} />
      {exported && <Notice tone="success">{words.exported(exported)}</Notice>}
      <ProblemNotice problem={action.problem} />
      <Pending query={query} />
      {query.value?.total === 0 &&
        (filtered ? (
          <NoMatch title={words.noMatch} onClear={() => setFilter({})} />
        ) : (
          <EmptyState icon="activity" title={words.empty} hint={words.emptyHint} />
        ))}
      {total > 0 && <CallTable key={offset} entries={entries} />}
      {total > 0 && (
        <div class="line">
          <span class="muted grow">
            {words.range(offset + 1, Math.min(offset + PAGE_SIZE, total), total)}
          </span>
          {offset > 0 && <button onClick={() => turnTo(0)}>{words.newest}</button>}
          {total > PAGE_SIZE && (
            <>
              <BusyButton busy={offset === 0} onClick={() => turnTo(offset - PAGE_SIZE)}>
                {words.newer}
              </BusyButton>
              <BusyButton busy={offset + PAGE_SIZE >= total} onClick={() => turnTo(offset + PAGE_SIZE)}>
                {words.older}
              </BusyButton>
            </>
          )}
        </div>
      )}
    </Page>
  );
}
