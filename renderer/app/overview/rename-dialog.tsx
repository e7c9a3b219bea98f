import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { useMessages } from '../context.ts';
import { Field, TextInput } from '../parts/controls.tsx';
import { OperationDialog } from '../parts/dialog.tsx';

export function RenameDialog({ instance, onClose }: { instance: InstanceState; onClose(): void }): VNode {
  const words = useMessages(overviewMessages);
  const [name, setName] = useState(instance.name);
  return (
    <OperationDialog
      title={words.renameTitle(instance.name)}
      label={words.rename}
      operation="instances.rename"
      input={{ instanceId: instance.id, name }}
      onClose={onClose}
    >
      <Field label={words.name}>
        <TextInput value={name} onValue={setName} />
      </Field>
      <p class="muted">{words.renameHint}</p>
    </OperationDialog>
  );
}
