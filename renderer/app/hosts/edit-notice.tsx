import type { VNode } from 'preact';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { useMessages } from '../context.ts';
import { Notice } from '../parts/notice.tsx';

export interface HostEdit {
  hostName: string;
  hostRunning: boolean;
  imported?: boolean;
}

/** What the person must do for a host to notice that its config was edited. */
export function EditNotice({ edit }: { edit: HostEdit }): VNode {
  const words = useMessages(hostMessages);
  return (
    <Notice tone={edit.hostRunning ? 'warning' : 'success'}>
      {edit.imported && words.imported} {(edit.hostRunning ? words.quitFully : words.openHost)(edit.hostName)}
    </Notice>
  );
}
