import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import type { ToolsGainedAndLost } from '../../../common/operations.ts';
import { useApp, useMessages } from '../context.ts';
import { Field, TextInput } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Notice, ProblemNotice, type Trust } from '../parts/notice.tsx';
import { ToolNames } from '../parts/tool-names.tsx';
import { useCheck } from '../setup/use-check.ts';

/** Opens the dialog from any screen, as the notification of a rejected token does. */
export function ReplaceTokenButton(props: { instanceId: string | undefined; class?: string }): VNode {
  const { go } = useApp();
  return (
    <button class={props.class} onClick={() => go({ screen: 'overview', replaceTokenOf: props.instanceId })}>
      {useMessages(overviewMessages).replaceToken}
    </button>
  );
}

interface ReplacedProps {
  title: string;
  news: string;
  tools: ToolsGainedAndLost;
  onClose(): void;
}

export function ReplacedDialog({ title, news, tools, onClose }: ReplacedProps): VNode {
  const words = useMessages(overviewMessages);
  return (
    <Dialog title={title} onClose={onClose}>
      <Notice tone="success">
        {news} {tools.gained.length + tools.lost.length === 0 && words.sameTools}
      </Notice>
      <ToolNames title={words.gained(tools.gained.length)} names={tools.gained} />
      <ToolNames title={words.lost(tools.lost.length)} names={tools.lost} />
    </Dialog>
  );
}

export function ReplaceTokenDialog({
  instance,
  onClose,
}: {
  instance: InstanceState;
  onClose(): void;
}): VNode {
  const words = useMessages(overviewMessages);
  const action = useCheck();
  const [token, setToken] = useState('');
  const [tools, setTools] = useState<ToolsGainedAndLost>();
  const title = words.replaceTitle(instance.name);

  async function replace(trust: Trust = {}): Promise<void> {
    const result = await action.run('instances.replaceToken', {
      instanceId: instance.id,
      token,
      ...trust,
    });
    if (!result.ok) return;
    setToken('');
    setTools(result.value);
  }

  if (tools) return <ReplacedDialog title={title} news={words.replaced} tools={tools} onClose={onClose} />;
  return (
    <Dialog
      title={title}
      onClose={onClose}
      submit={{ label: words.replaceToken, busy: action.busy, run: replace }}
    >
      <Field label={words.newToken}>
        <TextInput type="password" placeholder="tly_ap_…" value={token} onValue={setToken} />
      </Field>
      <p class="muted">{words.replaceHint(instance.url)}</p>
      <ProblemNotice problem={action.problem} onTrust={replace} />
    </Dialog>
  );
}
