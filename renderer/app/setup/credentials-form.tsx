import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { BusyButton, Field, TextInput } from '../parts/controls.tsx';
import { ProblemNotice, type Trust } from '../parts/notice.tsx';

/** Nothing is sent until the person submits: a half-typed address may be somebody else's. */
export function CredentialsForm({ named }: { named: boolean }): VNode {
  const words = useMessages(setupMessages);
  const action = useAction();
  const [address, setAddress] = useState('');
  const [token, setToken] = useState('');
  const [name, setName] = useState('');
  const [trust, setTrust] = useState<Trust>({});

  /** Consent, given or asked for, is about one address only. */
  function changeAddress(text: string): void {
    setAddress(text);
    setTrust({});
    action.dismiss();
  }

  async function save(agreed: Trust): Promise<void> {
    setTrust(agreed);
    await action.run('instances.add', { address, token, name: name.trim() || undefined, ...agreed });
  }

  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void save(trust);
      }}
    >
      <div class="columns">
        <Field label={words.address}>
          <TextInput
            autofocus
            placeholder={words.addressExample}
            readOnly={action.busy}
            value={address}
            onValue={changeAddress}
          />
        </Field>
        <Field label={words.token}>
          <TextInput
            type="password"
            placeholder={/[?&]token=./.test(address) ? words.tokenInAddress : 'tly_ap_…'}
            readOnly={action.busy}
            value={token}
            onValue={setToken}
          />
        </Field>
        {named && (
          <Field label={words.name}>
            <TextInput value={name} onValue={setName} />
          </Field>
        )}
      </div>
      <div class="line spaced">
        <small class="muted grow">{words.tokenHint}</small>
        <BusyButton class="primary" busy={action.busy}>
          {action.busy ? words.checking : words.check}
        </BusyButton>
      </div>
      <ProblemNotice problem={action.problem} onTrust={save} />
    </form>
  );
}
