import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useLanguage, useMessages } from '../context.ts';
import { BusyButton, Field, TextInput } from '../parts/controls.tsx';
import { Notice, ProblemNotice, type Trust } from '../parts/notice.tsx';
import { filledIn, HeaderFields, type Header } from './header-fields.tsx';
import { useAddress } from './use-address.ts';
import { useCheck } from './use-check.ts';

/** Nothing is sent until the person submits: a half-typed address may be somebody else's. */
export function CredentialsForm({ first }: { first: boolean }): VNode {
  const words = useMessages(setupMessages);
  const shared = useMessages(windowMessages);
  const language = useLanguage();
  const action = useCheck();
  const { address, changeAddress, trust, setTrust } = useAddress(action);
  const [token, setToken] = useState('');
  const [name, setName] = useState('');
  const [headers, setHeaders] = useState<Header[]>([]);

  async function save(agreed: Trust, allowTwin = false): Promise<void> {
    setTrust(agreed);
    const typed = { address, token, headers: filledIn(headers), name: name.trim() || undefined };
    await action.run('instances.add', { ...typed, ...agreed, allowTwin });
  }

  const addAgain = (
    <button type="button" onClick={() => save(trust, true)}>
      {words.addAgain}
    </button>
  );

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
        {!first && (
          <Field label={words.name}>
            <TextInput value={name} onValue={setName} />
          </Field>
        )}
      </div>
      <HeaderFields headers={headers} readOnly={action.busy} onChange={setHeaders} />
      <div class="line spaced">
        <small class="muted grow">{words.tokenHint}</small>
        {first && action.busy && (
          <button type="button" onClick={action.cancel}>
            {shared.cancel}
          </button>
        )}
        <BusyButton key="check" class="primary" busy={action.busy}>
          {action.busy ? words.checking : words.check}
        </BusyButton>
      </div>
      {action.problem?.code === 'instance-exists' ? (
        <Notice tone="warning" action={addAgain}>
          {action.problem.text[language]}
        </Notice>
      ) : (
        <ProblemNotice problem={action.problem} onTrust={save} />
      )}
    </form>
  );
}
