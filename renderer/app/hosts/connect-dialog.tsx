import type { VNode } from 'preact';
import type { HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Pending, ProblemNotice } from '../parts/notice.tsx';
import type { HostEdit } from './edit-notice.tsx';

/** Connecting the first host turns on start at login, which is said beforehand. */
export function LoginNote({ hosts }: { hosts: HostState[] }): VNode | null {
  const { startAtLogin } = useApp().state.preferences;
  const words = useMessages(hostMessages);
  const first = hosts.every((host) => Object.values(host.entries).every((entry) => entry === 'absent'));
  return first && !startAtLogin ? <>{words.turnsOnLogin}</> : null;
}

interface ConnectDialogProps {
  host: HostState;
  hosts: HostState[];
  instanceId: string;
  onEdit(edit: HostEdit): void;
  onClose(): void;
}

export function ConnectDialog({ host, hosts, instanceId, onEdit, onClose }: ConnectDialogProps): VNode {
  const words = useMessages(hostMessages);
  const query = useQuery('hosts.preview', { host: host.id, instanceId });
  const action = useAction();
  const preview = query.value;

  async function run(): Promise<void> {
    const result = await action.run('hosts.connect', {
      host: host.id,
      instanceId,
      revision: preview?.revision,
    });
    // The file may have changed since the preview: the next try needs a new one.
    if (!result.ok) return query.reload();
    onEdit({ hostName: host.name, ...result.value });
    onClose();
  }

  const submit = { label: words.connect, busy: action.busy || query.loading || !preview, run };
  return (
    <Dialog title={words.previewTitle(host.name)} onClose={onClose} submit={submit}>
      <p>
        {words.previewHint} <LoginNote hosts={hosts} />
      </p>
      <Pending query={query} />
      {preview && (
        <div class="section">
          <code class="muted">{preview.configPath}</code>
          {preview.before && (
            <>
              <h3>{words.before}</h3>
              <pre tabIndex={0}>{preview.before}</pre>
              <h3>{words.after}</h3>
            </>
          )}
          <pre tabIndex={0}>{preview.after}</pre>
        </div>
      )}
      {!query.problem && <ProblemNotice problem={action.problem} />}
    </Dialog>
  );
}
