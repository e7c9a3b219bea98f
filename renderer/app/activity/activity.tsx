import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ActivityRow } from '../../../common/activity.ts';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { startOfDay } from '../format.ts';
import { useGatedAction, type GatedAction } from '../parts/gated-action.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { Notice, Pending, ProblemNotice } from '../parts/notice.tsx';
import { EmptyState, NoMatch, Page } from '../parts/page.tsx';
import { ActivityFilters, filterOf, periodOf, type View } from './activity-filters.tsx';
import { CallList, runsOf } from './call-list.tsx';

const PAGE_SIZE = 50;

function Days({ rows, action }: { rows: ActivityRow[]; action: GatedAction }): VNode {
  const words = useMessages(activityMessages);
  const language = useLanguage();
  const dayOf = ({ time }: { time: number }): string => new Date(time).toDateString();
  const names = new Map(
    [words.today, words.yesterday].map((name, daysBack) => [dayOf({ time: startOfDay(daysBack) }), name]),
  );
  return (
    <div class="days section">
      {runsOf(rows, dayOf).map((day) => (
        <section key={dayOf(day[0])} class="section">
          <h2 class="day">
            {names.get(dayOf(day[0])) ??
              new Date(day[0].time).toLocaleDateString(language, { dateStyle: 'full' })}
          </h2>
          <CallList rows={day} action={action} />
        </section>
      ))}
    </div>
  );
}

export function Activity(): VNode {
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  // `pageEnds` holds the last row of each page before this one.
  const [{ view, pageEnds }, show] = useState({
    view: { kind: 'changes' } as View,
    pageEnds: [] as { id: string; time: number }[],
  });
  const filter = filterOf(view);
  const query = useQuery('activity.query', { filter, after: pageEnds.at(-1), limit: PAGE_SIZE }, [
    'activity',
    'tools',
  ]);
  const [action, gated] = [useAction(), useGatedAction()];
  const [exported, setExported] = useState<string | null>(null);
  const { total = 0, start = 0, entries = [] } = query.value ?? {};
  const setView = (next: View): void => show({ view: next, pageEnds: [] });
  const isFiltered = Object.values({ ...view, kind: undefined, period: undefined }).some(Boolean);
  const last = entries.at(-1);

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
      <ActivityFilters view={view} onView={setView} />
      {exported && <Notice tone="success">{words.exported(exported)}</Notice>}
      {gated.notice}
      <ProblemNotice problem={action.problem} />
      <Pending query={query} />
      {query.value?.total === 0 &&
        (isFiltered ? (
          <NoMatch title={words.noMatch} onClear={() => setView({ kind: view.kind })} />
        ) : (
          <EmptyState
            icon="activity"
            title={periodOf(view) === 'today' ? words.empty[view.kind] : words.emptyPeriod}
            hint={words.emptyHint}
            actions={
              view.period === 'all' ? undefined : (
                <button onClick={() => setView({ ...view, period: 'all' })}>{words.showAllDays}</button>
              )
            }
          />
        ))}
      {last && <Days key={pageEnds.length} rows={entries} action={gated} />}
      {last && (
        <div class="line">
          <span class="muted grow">{words.range(start + 1, start + entries.length, total)}</span>
          {pageEnds.length > 0 && <button onClick={() => setView(view)}>{words.newest}</button>}
          {total > PAGE_SIZE && (
            <>
              <BusyButton
                busy={pageEnds.length === 0}
                onClick={() => show({ view, pageEnds: pageEnds.slice(0, -1) })}
              >
                {words.newer}
              </BusyButton>
              <BusyButton
                busy={query.loading || start + entries.length >= total}
                onClick={() => show({ view, pageEnds: [...pageEnds, { id: last.id, time: last.time }] })}
              >
                {words.older}
              </BusyButton>
            </>
          )}
        </div>
      )}
    </Page>
  );
}
