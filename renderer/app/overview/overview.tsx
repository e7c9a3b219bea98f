import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { EditNotice, type HostEdit } from '../hosts/edit-notice.tsx';
import { Hosts } from '../hosts/hosts.tsx';
import { ImportOffers } from '../hosts/import-offers.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { Setup } from '../setup/setup.tsx';
import { InstanceCard } from './instance-card.tsx';

function Instances({ onAdd }: { onAdd(): void }): VNode {
  const { instances, paused } = useApp().state;
  const words = useMessages(overviewMessages);
  const hosts = useQuery('hosts.list', {}, ['hosts', 'state']);
  const action = useAction();
  const [imported, setImported] = useState<HostEdit>();
  const actions = (
    <>
      <button class={paused ? 'primary' : undefined} onClick={() => action.run('pause', { paused: !paused })}>
        {paused ? words.resume : words.pause}
      </button>
      <button onClick={onAdd}>{useMessages(setupMessages).addAnother}</button>
    </>
  );
  return (
    <Page title={useMessages(windowMessages).screens.overview} actions={actions}>
      {paused && <Notice tone="warning">{words.pausedNotice}</Notice>}
      <ProblemNotice problem={action.problem} />
      <ImportOffers hosts={hosts.value ?? []} onImported={setImported} />
      {imported && <EditNotice edit={imported} />}
      {instances.map((instance) => (
        <InstanceCard key={instance.id} instance={instance} />
      ))}
      <Hosts query={hosts} />
    </Page>
  );
}

export function Overview(): VNode {
  const { state, destination } = useApp();
  const [settingUp, setSettingUp] = useState(false);
  // Set-up stays on screen after its first step has added the instance.
  const empty = state.instances.length === 0;
  const showsSetup = empty || (settingUp && !destination.replaceTokenOf);
  if (showsSetup !== settingUp) setSettingUp(showsSetup);
  return showsSetup ? (
    <Setup onFinish={() => setSettingUp(false)} />
  ) : (
    <Instances onAdd={() => setSettingUp(true)} />
  );
}
