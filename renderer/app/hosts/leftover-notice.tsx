import type { VNode } from 'preact';
import type { HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { BusyButton } from '../parts/controls.tsx';
import { Notice } from '../parts/notice.tsx';

/** Entries of removed instances that are still in a host's config, and why. */
export function LeftoverNotice({ host }: { host: HostState }): VNode {
  const words = useMessages(hostMessages);
  const language = useLanguage();
  const action = useAction();
  const button = (
    <BusyButton busy={action.busy} onClick={() => action.run('hosts.repair', { host: host.id })}>
      {words.removeNow}
    </BusyButton>
  );
  return (
    <Notice tone="warning" action={button}>
      {words.leftOver(host.name, host.leftovers.join(', '))}{' '}
      {(action.problem ?? host.problem)?.text[language]}
    </Notice>
  );
}
