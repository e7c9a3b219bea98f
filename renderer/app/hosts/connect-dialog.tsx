import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import type { HostState } from '../../../common/hosts.ts';
import { configMessages } from '../../../common/messages/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction, useQuery } from '../engine.ts';
import { RenameDialog } from '../overview/rename-dialog.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Notice, Pending, ProblemNotice } from '../parts/notice.tsx';
import type { HostEdit } from './edit-notice.tsx';

/** Connecting the first host turns on start at login, which is said beforehand. */
export function LoginNote(): VNode | null {
  const words = useMessages(hostMessages);
  return useApp().state.connectStartsAtLogin ? <>{words.turnsOnLogin}</> : null;
}

interface ConnectDialogProps {
  host: HostState;
  instance: InstanceState;
  onEdit(edit: HostEdit): void;
  onClose(): void;
}

export function ConnectDialog({ host, instance, onEdit, onClose }: ConnectDialogProps): VNode {
  const words = useMessages(hostMessages);
  const { takenByClearText } = useMessages(configMessages);
  const entry = { host: host.id, instanceId: instance.id };
  const query = useQuery('hosts.preview', entry);
  const action = useAction();
  const [renaming, setRenaming] = useState(false);
  const preview = query.value;
  const replace = preview?.replaces !== undefined;

  async function run(): Promise<void> {
    const result = await action.run('hosts.connect', { ...entry, revision: preview?.revision, replace });
    // The file may have changed since the preview: the next try needs a new one.
    if (!result.ok) return query.reload();
    onEdit({ hostName: host.name, ...result.value });
    onClose();
  }

  function renamed(): void {
    setRenaming(false);
    query.reload();
  }

  if (renaming) return <RenameDialog instance={instance} onClose={renamed} />;
  const busy = action.busy || query.loading || !preview;
  const rename = (replace || query.problem?.code === 'host-entry-taken') && (
    <button type="button" onClick={() => setRenaming(true)}>
      {words.useAnotherName}
    </button>
  );
  return (
    <Dialog
      title={words.previewTitle(host.name, instance.name)}
      onClose={onClose}
      submit={{ label: replace ? words.replaceEntry : words.connect, busy, run }}
      extraButton={rename}
    >
      {preview?.replaces && (
        <Notice tone="warning">
          {takenByClearText(host.name, instance.entryName, visibleText(preview.replaces))}
        </Notice>
      )}
      <p>
        {words.previewHint} <LoginNote />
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
