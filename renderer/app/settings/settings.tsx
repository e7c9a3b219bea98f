import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { settingsMessages } from '../../../common/messages/window-settings.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { MODES } from '../../../common/rules.ts';
import { useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { OperationDialog } from '../parts/dialog.tsx';
import { useInstanceChoice } from '../parts/instance-choice.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { Caption, Page, Section } from '../parts/page.tsx';
import { General } from './general.tsx';

function ModeChoice({ instance, picker }: { instance: InstanceState; picker: VNode | null }): VNode {
  const words = useMessages(settingsMessages);
  const { modes } = useMessages(windowMessages);
  const { rulesDamaged } = useMessages(overviewMessages);
  const action = useAction();
  const title = words.modeOf(instance.name);
  return (
    <Section title={title} actions={picker}>
      {instance.rulesNeedReview && <Notice tone="warning">{rulesDamaged}</Notice>}
      <div class="card" role="radiogroup" aria-label={title}>
        {MODES.map((mode) => (
          <label key={mode} class="row line">
            <input
              type="radio"
              name="mode"
              checked={mode === instance.mode && !instance.rulesNeedReview}
              onChange={() => action.run('instances.setMode', { instanceId: instance.id, mode })}
            />
            <Caption title={modes[mode]} hint={words.modeHints[mode]} />
          </label>
        ))}
      </div>
      <ProblemNotice problem={action.problem} />
    </Section>
  );
}

export function Settings(): VNode {
  const words = useMessages(settingsMessages);
  const { instance, picker } = useInstanceChoice();
  const [removing, setRemoving] = useState(false);
  return (
    <Page title={useMessages(windowMessages).screens.settings}>
      {instance && <ModeChoice instance={instance} picker={picker} />}
      <General />
      <div class="card row line">
        <Caption title={words.removeEverything} hint={words.removeHint} />
        <button class="error" onClick={() => setRemoving(true)}>
          {words.removeButton}
        </button>
      </div>
      {removing && (
        <OperationDialog
          title={words.removeTitle}
          label={words.removeConfirm}
          danger
          operation="removeEverything"
          input={{}}
          onClose={() => setRemoving(false)}
        >
          <p>{words.removeDetail}</p>
        </OperationDialog>
      )}
    </Page>
  );
}
