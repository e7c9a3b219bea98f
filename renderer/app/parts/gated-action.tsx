import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ActionResult } from '../../../common/activity.ts';
import { useAction } from '../engine.ts';
import { Notice, ProblemNotice } from './notice.tsx';

const TONES = { done: 'success', 'not-done': 'neutral', 'needs-attention': 'warning' } as const;

export interface GatedAction {
  busy: boolean;
  run(operation: 'activity.undo' | 'missed.review', id: string): void;
  /** How the last one ended. */
  notice: VNode;
}

/** An undo or a review: both go through the gate, and end with a sentence for the person. */
export function useGatedAction(): GatedAction {
  const action = useAction();
  const [result, setResult] = useState<ActionResult>();
  return {
    busy: action.busy,
    async run(operation, id) {
      setResult(undefined);
      const ended = await action.run(operation, { id });
      if (ended.ok) setResult(ended.value);
    },
    notice: result ? (
      <Notice tone={TONES[result.status]}>{result.text}</Notice>
    ) : (
      <ProblemNotice problem={action.problem} />
    ),
  };
}
