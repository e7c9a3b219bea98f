import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import type { HostState } from '../../../common/hosts.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { RestartNotice, type HostEdit } from '../hosts/edit-notice.tsx';
import { ConnectDialog, LoginNote } from '../hosts/connect-dialog.tsx';
import { HostList } from '../hosts/hosts.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Step } from './step.tsx';

interface ConnectStepsProps {
  instance: InstanceState | undefined;
  hosts: HostState[];
  edit: HostEdit | undefined;
  onEdit(edit: HostEdit): void;
}

export function ConnectSteps({ instance, hosts, edit, onEdit }: ConnectStepsProps): VNode {
  const { startAtLogin } = useApp().state.preferences;
  const words = useMessages(setupMessages);
  const action = useAction();
  const [showing, show] = useState<'obstacle' | 'others'>();
  const buttons = useRef<HTMLParagraphElement>(null);
  const claude = hosts.find((host) => host.id === 'claude-desktop');
  const host = instance && hosts.find(({ entries }) => entries[instance.entryName] === 'connected');
  const client = instance?.clients[0];

  const claudeHint = instance && claude?.detected === false ? words.notDetected : words.connectHint;

  // The form that had the focus is gone: Return now takes the next step.
  useEffect(() => buttons.current?.querySelector('button')?.focus(), [instance?.id]);

  async function connect(instanceId: string): Promise<void> {
    const result = await action.run('hosts.connect', { host: 'claude-desktop', instanceId });
    if (result.ok) onEdit({ hostName: 'Claude Desktop', ...result.value });
    else if (result.problem.code.startsWith('host-entry-')) {
      // Another entry has the name, and the dialog offers the way past it.
      action.dismiss();
      show('obstacle');
    }
  }

  return (
    <>
      <Step
        number={2}
        title={words.stepConnect}
        progress={host || client ? 'done' : instance ? 'current' : 'later'}
      >
        {host ? (
          <p>
            {words.added(host.name)} {startAtLogin && words.startsAtLogin}
          </p>
        ) : (
          <p class="muted">
            {instance && showing === 'others' ? words.chooseApp(instance.name) : claudeHint} <LoginNote />
          </p>
        )}
        {instance && !host && showing !== 'others' && (
          <p class="line spaced" ref={buttons}>
            <BusyButton class="primary" busy={action.busy} onClick={() => connect(instance.id)}>
              {words.connect}
            </BusyButton>
            <button class="link" onClick={() => show('others')}>
              {words.anotherApp}
            </button>
          </p>
        )}
        {instance && showing === 'others' && <HostList hosts={hosts} instance={instance} />}
        {instance && claude && showing === 'obstacle' && (
          <ConnectDialog host={claude} instance={instance} onEdit={onEdit} onClose={() => show(undefined)} />
        )}
        {showing !== 'others' && <ProblemNotice problem={action.problem} />}
      </Step>
      <Step number={3} title={words.stepTry} progress={client ? 'done' : host ? 'current' : 'later'}>
        {client ? (
          <Notice tone="success">
            <strong>{words.connected(visibleText(client.app))}</strong> {words.tryAsking}
          </Notice>
        ) : (
          <>
            {host && edit?.hostRunning && <RestartNotice edit={edit} />}
            <p class="muted">
              {host && !edit?.hostRunning && words.open(host.name)} {words.tryLater}
            </p>
          </>
        )}
      </Step>
    </>
  );
}
