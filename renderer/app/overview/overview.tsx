import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { trayMessages } from '../../../common/messages/tray.ts';
import { homeMessages } from '../../../common/messages/window-home.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { EditNotice, type HostEdit } from '../hosts/edit-notice.tsx';
import { Hosts } from '../hosts/hosts.tsx';
import { ImportOffers } from '../hosts/import-offers.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Page, Section } from '../parts/page.tsx';
import { Setup } from '../setup/setup.tsx';
import { Home } from './home.tsx';
import { InstanceCard } from './instance-card.tsx';

function Instances({ onAdd }: { onAdd(): void }): VNode {
  const { instances, paused, language } = useApp().state;
  const words = useMessages(overviewMessages);
  const hosts = useQuery('hosts.list', {}, ['hosts', 'state']);
  const action = useAction();
  const [imported, setImported] = useState<HostEdit>();
  const { trackers, seeTracker } = useMessages(homeMessages);
  // The cards may be below the fold, so a tracker in trouble is also named at the top.
  const troubled = instances.filter(({ problem }) => problem);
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
      {troubled.map(({ id, name, health }) => (
        <Notice
          key={id}
          tone="danger"
          action={
            <button onClick={() => document.getElementById('trackers')?.scrollIntoView()}>
              {seeTracker}
            </button>
          }
        >
          {trayMessages[language].health[health](visibleText(name))}
        </Notice>
      ))}
      <Home />
      <div id="trackers">
        <Section title={trackers}>
          {instances.map((instance) => (
            <InstanceCard key={instance.id} instance={instance} />
          ))}
        </Section>
      </div>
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
