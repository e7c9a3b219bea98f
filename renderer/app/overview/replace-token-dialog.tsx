import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import type { OperationOutputs } from '../../../common/operations.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { Field, TextInput } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Notice, ProblemNotice, type Trust } from '../parts/notice.tsx';
import { ToolNames } from '../parts/tool-names.tsx';

/** Opens the dialog from any screen, as the notification of a rejected token does. */
export function ReplaceTokenButton(props: { instanceId: string | undefined; class?: string }): VNode {
  const { go } = useApp();
  return (
    <button class={props.class} onClick={() => go({ screen: 'overview', replaceTokenOf: props.instanceId })}>
      {useMessages(overviewMessages).replaceToken}
    </button>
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
  const action = useAction();
  const [token, setToken] = useState('');
  const [tools, setTools] = useState<OperationOutputs['instances.replaceToken']>();
  const title = words.replaceTitle(instance.name);

  async function replace(trust: Trust = {}): Promise<void> {
    const result = await action.run('instances.replaceToken', { instanceId: instance.id, token, ...trust });
    if (!result.ok) return;
    setToken('');
    setTools(result.value);
  }

  if (tools) {
    return (
      <Dialog key="replaced" title={title} onClose={onClose}>
        <Notice tone="success">
          {words.replaced} {tools.gained.length + tools.lost.length === 0 && words.sameTools}
        </Notice>
        <ToolNames title={words.gained(tools.gained.length)} names={tools.gained} />
        <ToolNames title={words.lost(tools.lost.length)} names={tools.lost} />
      </Dialog>
    );
  }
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
