import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import type { ToolsGainedAndLost } from '../../../common/operations.ts';
import { useMessages } from '../context.ts';
import { Field, TextInput } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { ProblemNotice, type Trust } from '../parts/notice.tsx';
import { filledIn, HeaderFields } from '../setup/header-fields.tsx';
import { useAddress } from '../setup/use-address.ts';
import { useCheck } from '../setup/use-check.ts';
import { ReplacedDialog } from './replace-token-dialog.tsx';

export function AddressDialog({ instance, onClose }: { instance: InstanceState; onClose(): void }): VNode {
  const words = useMessages(overviewMessages);
  const form = useMessages(setupMessages);
  const check = useCheck();
  const { address, changeAddress, trust, setTrust } = useAddress(check, instance.url);
  const [token, setToken] = useState('');
  const [headers, setHeaders] = useState(instance.headerNames.map((name) => ({ name, value: '' })));
  const [tools, setTools] = useState<ToolsGainedAndLost>();
  const title = words.addressTitle(instance.name);
  const isSameServer = `${address}/`.startsWith(`${new URL(instance.url).origin}/`);

  async function save(agreed: Trust = trust): Promise<void> {
    setTrust(agreed);
    const typed = { instanceId: instance.id, address, token, headers: filledIn(headers) };
    const result = await check.run('instances.setAddress', { ...typed, ...agreed });
    if (result.ok) setTools(result.value);
  }

  if (tools)
    return (
      <ReplacedDialog title={title} news={words.addressSet(instance.url)} tools={tools} onClose={onClose} />
    );
  const submit = { label: check.busy ? form.checking : form.check, busy: check.busy, run: save };
  return (
    <Dialog title={title} onClose={onClose} submit={submit}>
      <Field label={form.address}>
        <TextInput readOnly={check.busy} value={address} onValue={changeAddress} />
      </Field>
      <Field label={form.token}>
        <TextInput type="password" placeholder="tly_ap_…" value={token} onValue={setToken} />
      </Field>
      <p class="muted">{words.addressHint}</p>
      <HeaderFields
        headers={headers}
        stored={isSameServer ? instance.headerNames : []}
        readOnly={check.busy}
        onChange={setHeaders}
      />
      <ProblemNotice problem={check.problem} onTrust={save} />
    </Dialog>
  );
}
