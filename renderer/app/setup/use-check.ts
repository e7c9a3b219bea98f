import { useEffect, useState } from 'preact/hooks';
import { useAction, type Action } from '../engine.ts';

export interface Check extends Action {
  cancel(): void;
}

/** An action that checks a token and then stores it. Leaving its form cancels it, and nothing is stored. */
export function useCheck(): Check {
  const action = useAction();
  const [checkId] = useState(() => crypto.getRandomValues(new Uint32Array(2)).join());
  const cancel = (): void => void window.bridge.run('instances.cancelCheck', { checkId });
  useEffect(() => cancel, []);
  return {
    ...action,
    problem: action.problem?.code === 'cancelled' ? undefined : action.problem,
    run: (name, input) => action.run(name, { ...input, checkId }),
    cancel,
  };
}
