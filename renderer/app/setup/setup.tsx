import './setup.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { OldTokenNotice, type HostEdit } from '../hosts/edit-notice.tsx';
import { ImportOffers } from '../hosts/import-offers.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { ProblemNotice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { ConnectSteps } from './connect-steps.tsx';
import { CredentialsForm } from './credentials-form.tsx';
import { InstanceSummary } from './instance-summary.tsx';
import { LostListNotice } from './lost-list.tsx';
import { Step } from './step.tsx';

/** From an address and a token to a connected Claude, on one screen. */
export function Setup({ onFinish }: { onFinish(): void }): VNode {
  const { instances, lostList } = useApp().state;
  const words = useMessages(setupMessages);
  const shared = useMessages(windowMessages);
  const hosts = useQuery('hosts.list', {}, ['hosts']).value ?? [];
  const demo = useAction();
  const [edit, setEdit] = useState<HostEdit>();
  // The new instance may come from the form, the demo, an import or the command line.
  const [earlier] = useState(instances);
  const instance = instances.find(({ id }) => !earlier.some((other) => other.id === id));
  const first = earlier.length === 0;
  const [restored, setRestored] = useState(false);
  // Only once the state has them, or set-up would come straight back.
  useEffect(() => void (restored && instance && onFinish()), [restored, instance?.id]);

  return (
    <Page
      title={lostList ? words.listLost : first ? words.welcome : words.addAnother}
      hint={!lostList && words.promise}
      actions={!first && !instance && <button onClick={onFinish}>{shared.cancel}</button>}
    >
      {lostList && <LostListNotice lost={lostList} onRestored={() => setRestored(true)} />}
      <ImportOffers hosts={hosts} onImported={setEdit} />
      {edit && <OldTokenNotice edit={edit} />}
      <ol class="card">
        <Step number={1} title={words.stepInstance} progress={instance ? 'done' : 'current'}>
          {instance ? <InstanceSummary instance={instance} /> : <CredentialsForm first={first} />}
        </Step>
        <ConnectSteps instance={instance} hosts={hosts} edit={edit} onEdit={setEdit} />
      </ol>
      {instance && (
        <p class="line">
          <span class="grow" />
          <button class={instance.clients.length > 0 ? 'primary' : undefined} onClick={onFinish}>
            {instance.clients.length > 0 ? words.finish : words.finishLater}
          </button>
        </p>
      )}
      {!instance && !instances.some((other) => other.demo) && (
        <p class="line demo-offer">
          <span class="muted">{words.noAccount}</span>
          <BusyButton busy={demo.busy} onClick={() => demo.run('instances.addDemo', {})}>
            {demo.busy ? words.startingDemo : words.tryDemo}
          </BusyButton>
        </p>
      )}
      {!instance && <ProblemNotice problem={demo.problem} />}
    </Page>
  );
}
