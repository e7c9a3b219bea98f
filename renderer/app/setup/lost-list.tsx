import type { VNode } from 'preact';
import type { LostList } from '../../../common/app-state.ts';
import { instanceMessages } from '../../../common/messages/instances.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { BusyButton } from '../parts/controls.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';

export function LostListNotice({ lost, onRestored }: { lost: LostList; onRestored(): void }): VNode {
  const words = useMessages(setupMessages);
  const action = useAction();
  async function restore(): Promise<void> {
    if ((await action.run('instances.restore', {})).ok) onRestored();
  }
  const button = lost.savedNames.length > 0 && (
    <BusyButton class="primary" busy={action.busy} onClick={restore}>
      {words.restore}
    </BusyButton>
  );
  return (
    <>
      <Notice tone="danger" action={button}>
        {useMessages(instanceMessages).listLost(lost)}
      </Notice>
      <ProblemNotice problem={action.problem} />
    </>
  );
}
