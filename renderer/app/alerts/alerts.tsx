import './alerts.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { formatMoment } from '../format.ts';
import { Notice, Pending, ProblemNotice } from '../parts/notice.tsx';
import { EmptyState, NeedsInstance, Page, Section } from '../parts/page.tsx';
import { History } from './history.tsx';
import { NewWatchDialog } from './new-watch-dialog.tsx';
import { WatchRow } from './watch-row.tsx';

export function Alerts(): VNode {
  const { state, destination } = useApp();
  const words = useMessages(alertScreenMessages);
  const shared = useMessages(windowMessages);
  const watches = useQuery('watches.list', {}, ['watches']);
  const action = useAction();
  const [adding, setAdding] = useState(false);
  const muted = state.mutedUntil !== null;
  if (state.instances.length === 0 && !destination.alertId)
    return <NeedsInstance hint={words.noInstanceHint} />;

  const actions = (
    <>
      <button onClick={() => action.run('alerts.mute', { muted: !muted })}>
        {muted ? words.unmute : words.muteHour}
      </button>
      <button class="primary" disabled={state.instances.length === 0} onClick={() => setAdding(true)}>
        {words.newWatch}
      </button>
    </>
  );
  return (
    <Page title={shared.screens.alerts} hint={words.awake} actions={actions}>
      {state.mutedUntil !== null && (
        <Notice tone="accent">{words.mutedUntil(formatMoment(state.mutedUntil, state.language))}</Notice>
      )}
      <ProblemNotice problem={action.problem} />
      <Section title={words.watches}>
        <Pending query={watches} />
        {watches.value?.length === 0 && (
          <EmptyState icon="alerts" title={words.noWatches} hint={words.noWatchesHint} />
        )}
        {!!watches.value?.length && (
          <ul class="card">
            {watches.value.map((watch) => (
              <WatchRow key={watch.id} watch={watch} />
            ))}
          </ul>
        )}
      </Section>
      {/* Drawn after the watches, which would otherwise push a highlighted alert out of view. */}
      {!watches.loading && <History />}
      {adding && <NewWatchDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
