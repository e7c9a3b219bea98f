import type { VNode } from 'preact';
import type { HostEditResult } from '../../../common/hosts.ts';
import { configMessages } from '../../../common/messages/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { useMessages } from '../context.ts';
import { Notice } from '../parts/notice.tsx';

export interface HostEdit extends HostEditResult {
  hostName: string;
}

/** What became of the token of a clear-text entry that was taken out. */
export function OldTokenNotice({ edit: { oldToken } }: { edit: HostEdit }): VNode | null {
  const words = useMessages(configMessages);
  if (!oldToken) return null;
  return (
    <Notice tone={oldToken.remainsIn.length > 0 ? 'warning' : 'success'}>{words.oldToken(oldToken)}</Notice>
  );
}

/** What the person must do for a host to notice that its config was edited. */
export function RestartNotice({ edit }: { edit: HostEdit }): VNode {
  const words = useMessages(hostMessages);
  return (
    <Notice tone={edit.hostRunning ? 'warning' : 'success'}>
      {(edit.hostRunning ? words.quitFully : words.openHost)(edit.hostName)}
    </Notice>
  );
}

export function EditNotice({ edit }: { edit: HostEdit }): VNode {
  return (
    <>
      <OldTokenNotice edit={edit} />
      <RestartNotice edit={edit} />
    </>
  );
}
