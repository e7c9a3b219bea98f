import './alerts.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import type { WatchState } from '../../../common/watches.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { formatMoment } from '../format.ts';
import { Notice, Pending, ProblemNotice } from '../parts/notice.tsx';
import { NeedsInstance, Page, Section } from '../parts/page.tsx';
import { History } from './history.tsx';
import { WatchDialog } from './watch-dialog.tsx';
import { WatchList } from './watch-list.tsx';

export function Alerts(): VNode {
  const { state, destination } = useApp();
  const words = useMessages(alertScreenMessages);
  const shared = useMessages(windowMessages);
  const watches = useQuery('watches.list', {}, ['watches']);
  const action = useAction();
  const [editing, setEditing] = useState<WatchState | 'new'>();
  const muted = state.mutedUntil !== null;
  if (state.instances.length === 0 && !destination.alertId)
    return <NeedsInstance hint={words.noInstanceHint} />;

  const actions = (
    <>
      <button onClick={() => action.run('alerts.mute', { muted: !muted })}>
        {muted ? words.unmute : words.muteHour}
      </button>
      <button class="primary" disabled={state.instances.length === 0} onClick={() => setEditing('new')}>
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
        {watches.value && <WatchList watches={watches.value} onEdit={setEditing} />}
      </Section>
      {/* Drawn after the watches, which would otherwise push a highlighted alert out of view. */}
      {!watches.loading && <History />}
      {editing && (
        <WatchDialog watch={editing === 'new' ? undefined : editing} onClose={() => setEditing(undefined)} />
      )}
    </Page>
  );
}
