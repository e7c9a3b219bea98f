import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { optionsOf } from '../parts/controls.tsx';
import { OperationDialog } from '../parts/dialog.tsx';
import { Notice } from '../parts/notice.tsx';
import { ToolNames } from '../parts/tool-names.tsx';
import { ReplaceTokenButton } from './replace-token-dialog.tsx';

/** What needs the person's attention about one instance, each with the button that deals with it. */
export function InstanceNotices({ instance }: { instance: InstanceState }): VNode {
  const { state, go } = useApp();
  const words = useMessages(overviewMessages);
  const [reviewing, setReviewing] = useState(false);
  const staleApps = new Set(instance.clients.filter((client) => client.staleTools).map(({ app }) => app));
  const toolsChanged = Object.values(instance.toolChanges).some((names) => names.length > 0);
  const fix =
    instance.health === 'token-rejected' ? (
      <ReplaceTokenButton instanceId={instance.id} />
    ) : (
      <button onClick={() => go({ screen: 'doctor' })}>{words.runDoctor}</button>
    );

  return (
    <>
      {instance.problem && (
        <Notice tone="danger" action={fix}>
          {instance.problem[state.language]}
        </Notice>
      )}
      {instance.rulesNeedReview && (
        <Notice
          tone="warning"
          action={<button onClick={() => go({ screen: 'settings' })}>{words.chooseMode}</button>}
        >
          {words.rulesDamaged}
        </Notice>
      )}
      {toolsChanged && (
        <Notice tone="accent" action={<button onClick={() => setReviewing(true)}>{words.review}</button>}>
          {words.toolsChanged}
        </Notice>
      )}
      {[...staleApps].map((app) => (
        <Notice key={app} tone="warning">
          {words.restart(visibleText(app))}
        </Notice>
      ))}
      {reviewing && (
        <OperationDialog
          title={words.changesTitle}
          label={words.accept}
          operation="tools.acceptChanges"
          input={{ instanceId: instance.id }}
          onClose={() => setReviewing(false)}
        >
          {optionsOf(words.changes).map(([kind, title]) => (
            <ToolNames key={kind} title={title} names={instance.toolChanges[kind]} />
          ))}
        </OperationDialog>
      )}
    </>
  );
}
