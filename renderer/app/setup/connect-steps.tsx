import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import type { HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { EditNotice, type HostEdit } from '../hosts/edit-notice.tsx';
import { LoginNote } from '../hosts/connect-dialog.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Step } from './step.tsx';

interface ConnectStepsProps {
  instance: InstanceState | undefined;
  hosts: HostState[];
  edit: HostEdit | undefined;
  onEdit(edit: HostEdit): void;
  onSkip(): void;
}

export function ConnectSteps({ instance, hosts, edit, onEdit, onSkip }: ConnectStepsProps): VNode {
  const { startAtLogin } = useApp().state.preferences;
  const words = useMessages(setupMessages);
  const hostWords = useMessages(hostMessages);
  const action = useAction();
  const buttons = useRef<HTMLParagraphElement>(null);
  const claude = hosts.find((host) => host.id === 'claude-desktop');
  const host = instance && hosts.find(({ entries }) => entries[instance.name] === 'connected');
  const client = instance?.clients[0];

  // The form that had the focus is gone: Return now takes the next step.
  useEffect(() => buttons.current?.querySelector('button')?.focus(), [instance?.id]);

  async function connect(instanceId: string): Promise<void> {
    const result = await action.run('hosts.connect', { host: 'claude-desktop', instanceId });
    if (result.ok) onEdit({ hostName: 'Claude Desktop', ...result.value });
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
            {words.added(host.name)} {edit?.imported && hostWords.imported}{' '}
            {startAtLogin && words.startsAtLogin}
          </p>
        ) : (
          <p class="muted">
            {instance && claude?.detected === false ? words.notDetected : words.connectHint}{' '}
            <LoginNote hosts={hosts} />
          </p>
        )}
        {instance && !host && (
          <p class="line spaced" ref={buttons}>
            <BusyButton class="primary" busy={action.busy} onClick={() => connect(instance.id)}>
              {words.connect}
            </BusyButton>
            <button class="link" onClick={onSkip}>
              {words.anotherApp}
            </button>
          </p>
        )}
        <ProblemNotice problem={action.problem} />
      </Step>
      <Step number={3} title={words.stepTry} progress={client ? 'done' : host ? 'current' : 'later'}>
        {client ? (
          <Notice tone="success">
            <strong>{words.connected(visibleText(client.app))}</strong> {words.tryAsking}
          </Notice>
        ) : (
          <>
            {edit?.hostRunning && <EditNotice edit={{ ...edit, imported: false }} />}
            <p class="muted">
              {host && !edit?.hostRunning && words.open(host.name)} {words.tryLater}
            </p>
          </>
        )}
      </Step>
    </>
  );
}
