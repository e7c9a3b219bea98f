import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import type { HostEditResult, HostState } from '../../../common/hosts.ts';
import { configMessages } from '../../../common/messages/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import type { Attempt } from '../../../common/user-error.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import type { Tone } from '../parts/badge.tsx';
import { BusyButton } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Caption } from '../parts/page.tsx';
import { ConnectDialog } from './connect-dialog.tsx';
import { EditNotice, type HostEdit } from './edit-notice.tsx';
import { ToolListSwitch } from './tool-list-switch.tsx';

const TONES: Record<HostState['entries'][string], Tone> = {
  connected: 'success',
  absent: 'neutral',
  missing: 'warning',
  outdated: 'warning',
};

interface HostRowProps {
  host: HostState;
  instance: InstanceState;
}

export function HostRow({ host, instance }: HostRowProps): VNode {
  const words = useMessages(hostMessages);
  const { otherProfiles } = useMessages(configMessages);
  const language = useLanguage();
  const action = useAction();
  const [previewing, setPreviewing] = useState(false);
  const [edit, setEdit] = useState<HostEdit>();
  const entry = host.entries[instance.entryName] ?? 'absent';
  const target = { host: host.id, instanceId: instance.id };

  function report(result: Attempt<HostEditResult>): void {
    setEdit(result.ok && result.value.changed ? { hostName: host.name, ...result.value } : undefined);
  }
  const disconnect = (): Promise<void> => action.run('hosts.disconnect', target).then(report);
  async function repair(): Promise<void> {
    const result = await action.run('hosts.connect', target);
    if (result.ok || !result.problem.code.startsWith('host-entry-')) return report(result);
    // Another entry has taken the name, and the dialog offers the way past it.
    action.dismiss();
    setPreviewing(true);
  }
  const undo = (): Promise<void> => action.run('hosts.undo', target).then(report);

  return (
    <li class="row section" aria-label={host.name}>
      <div class="line spaced">
        <span class={`line ${TONES[entry]}`}>
          <Icon name={TONES[entry]} />
        </span>
        <Caption
          title={host.name}
          hint={entry === 'absent' && !host.detected ? words.notFound : words.entry[entry]}
        />
        {TONES[entry] === 'warning' && (
          <BusyButton class="primary" busy={action.busy} onClick={repair}>
            {words.repair}
          </BusyButton>
        )}
        <BusyButton
          key="main"
          busy={action.busy}
          onClick={entry === 'absent' ? () => setPreviewing(true) : disconnect}
        >
          {entry === 'absent' ? `${words.connect}…` : words.disconnect}
        </BusyButton>
      </div>
      {entry === 'connected' && (
        <ToolListSwitch
          host={host}
          instance={instance}
          onChoice={(tools) => action.run('hosts.connect', { ...target, tools }).then(report)}
        />
      )}
      {host.undoable.includes(instance.entryName) && (
        <p>
          <BusyButton class="link" busy={action.busy} onClick={undo}>
            {words.undo(host.name, instance.name)}
          </BusyButton>
        </p>
      )}
      {host.problem && !action.problem && <Notice tone="warning">{host.problem.text[language]}</Notice>}
      <ProblemNotice problem={action.problem} />
      {edit && <EditNotice edit={edit} />}
      {edit?.otherProfiles && entry === 'connected' && (
        <Notice tone="warning">{otherProfiles(host.name)}</Notice>
      )}
      {previewing && (
        <ConnectDialog
          host={host}
          instance={instance}
          onEdit={setEdit}
          onClose={() => setPreviewing(false)}
        />
      )}
    </li>
  );
}
