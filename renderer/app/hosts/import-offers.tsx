import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { HostEditResult, HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { visibleText } from '../../../common/plain-text.ts';
import type { Attempt } from '../../../common/user-error.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { BusyButton, Field, TextInput } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Notice, ProblemNotice, type Trust } from '../parts/notice.tsx';
import { useCheck } from '../setup/use-check.ts';
import { LoginNote } from './connect-dialog.tsx';
import type { HostEdit } from './edit-notice.tsx';
import { LeftoverNotice } from './leftover-notice.tsx';

interface OfferProps {
  host: HostState;
  entry: HostState['clearTextEntries'][number];
  onImported(edit: HostEdit): void;
}

function Offer({ host, entry: { entryName, url }, onImported }: OfferProps): VNode {
  const words = useMessages(hostMessages);
  const { newToken } = useMessages(overviewMessages);
  const hasTrackers = useApp().state.instances.some(({ demo }) => !demo);
  const check = useCheck();
  const removal = useAction();
  const [dialog, setDialog] = useState<'token' | 'remove'>();
  const [token, setToken] = useState('');
  const [trust, setTrust] = useState<Trust>({});
  const entry = { host: host.id, entryName };
  const address = visibleText(url);

  function report(result: Attempt<HostEditResult>): void {
    if (result.ok) onImported({ hostName: host.name, ...result.value });
  }
  async function importEntry(agreed: Trust = trust): Promise<void> {
    setTrust(agreed);
    const typed = dialog === 'token' ? token : undefined;
    report(await check.run('hosts.import', { ...entry, ...agreed, token: typed }));
  }
  const remove = (): Promise<void> => removal.run('hosts.removeClearText', entry).then(report);
  function askForToken(): void {
    check.dismiss();
    setDialog('token');
  }
  function close(): void {
    check.cancel();
    setToken('');
    setDialog(undefined);
  }

  const problem = <ProblemNotice problem={check.problem} onTrust={importEntry} />;
  const button = (
    <BusyButton busy={check.busy} onClick={() => importEntry()}>
      {words.importEntry}
    </BusyButton>
  );
  return (
    <>
      <Notice tone="warning" action={button}>
        {words.clearText(host.name, address, visibleText(entryName))} {hasTrackers && words.keepsOwnToken}
      </Notice>
      {check.problem && dialog !== 'token' && (
        <>
          {problem}
          <p class="line">
            {check.problem.code.startsWith('token-') && (
              <button class="primary" onClick={askForToken}>
                {words.enterToken}
              </button>
            )}
            <button onClick={() => setDialog('remove')}>{`${words.removeEntry}…`}</button>
          </p>
        </>
      )}
      {dialog === 'token' && (
        <Dialog
          title={words.enterTokenTitle}
          onClose={close}
          submit={{ label: words.importEntry, busy: check.busy, run: () => importEntry() }}
        >
          <Field label={newToken}>
            <TextInput type="password" placeholder="tly_ap_…" value={token} onValue={setToken} />
          </Field>
          <p class="muted">
            {words.enterTokenHint(address)} <LoginNote />
          </p>
          {problem}
        </Dialog>
      )}
      {dialog === 'remove' && (
        <Dialog
          title={words.removeEntry}
          onClose={close}
          submit={{ label: words.removeEntry, danger: true, busy: removal.busy, run: remove }}
        >
          <p>{words.removeEntryHint(host.name, address)}</p>
          <ProblemNotice problem={removal.problem} />
        </Dialog>
      )}
    </>
  );
}

/** The entries that should not be in hosts' configs, each with the way to be rid of it. */
export function ImportOffers({
  hosts,
  onImported,
}: { hosts: HostState[] } & Pick<OfferProps, 'onImported'>): VNode {
  const offers = hosts.flatMap((host) => [
    host.leftovers.length > 0 && <LeftoverNotice key={host.id} host={host} />,
    ...host.clearTextEntries.map((entry) => (
      <Offer key={`${host.id} ${entry.entryName}`} host={host} entry={entry} onImported={onImported} />
    )),
  ]);
  return <>{offers}</>;
}
