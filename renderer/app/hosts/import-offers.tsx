import type { VNode } from 'preact';
import type { HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { BusyButton } from '../parts/controls.tsx';
import { Notice, ProblemNotice, type Trust } from '../parts/notice.tsx';
import type { HostEdit } from './edit-notice.tsx';

interface OfferProps {
  host: HostState;
  entry: HostState['clearTextEntries'][number];
  onImported(edit: HostEdit): void;
}

function Offer({ host, entry, onImported }: OfferProps): VNode {
  const words = useMessages(hostMessages);
  const action = useAction();
  async function importEntry(trust: Trust): Promise<void> {
    const result = await action.run('hosts.import', { host: host.id, entryName: entry.entryName, ...trust });
    if (result.ok) onImported({ hostName: host.name, imported: true, ...result.value });
  }
  const button = (
    <BusyButton busy={action.busy} onClick={() => importEntry({})}>
      {words.importEntry}
    </BusyButton>
  );
  return (
    <>
      <Notice tone="warning" action={button}>
        {words.clearText(host.name, visibleText(entry.url))}
      </Notice>
      <ProblemNotice problem={action.problem} onTrust={importEntry} />
    </>
  );
}

export function ImportOffers({
  hosts,
  onImported,
}: { hosts: HostState[] } & Pick<OfferProps, 'onImported'>): VNode {
  const offers = hosts.flatMap((host) =>
    host.clearTextEntries.map((entry) => (
      <Offer key={`${host.id} ${entry.entryName}`} host={host} entry={entry} onImported={onImported} />
    )),
  );
  return <>{offers}</>;
}
