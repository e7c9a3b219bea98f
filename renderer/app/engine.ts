import { useEffect, useState } from 'preact/hooks';
import type { AppWindowApi } from '../../common/ipc.ts';
import type { OperationInput, OperationName, OperationOutputs, Topic } from '../../common/operations.ts';
import type { Attempt, ErrorReport } from '../../common/user-error.ts';

declare global {
  interface Window {
    bridge: AppWindowApi;
  }
}

/** However many changes come in a burst, a query runs at most once in this time. */
const REST_MS = 100;

export interface Query<Value> {
  /** While a new answer is on its way, the previous one, so that lists do not blink as people type. */
  value?: Value;
  problem?: ErrorReport;
  loading: boolean;
  reload(): void;
}

/** Asks the engine now, when the input changes, and whenever one of the topics does. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  topics: Topic[] = [],
): Query<OperationOutputs[Name]> {
  const [reloads, setReloads] = useState(0);
  const [answer, setAnswer] = useState<{ question: string; result: Attempt<OperationOutputs[Name]> }>();
  const question = JSON.stringify([name, input, topics, reloads]);

  useEffect(() => {
    let wanted = true;
    let asking = false;
    let stale = false;
    async function refresh(): Promise<void> {
      stale = true;
      if (asking) return;
      asking = true;
      while (stale && wanted) {
        stale = false;
        const result = await window.bridge.run(name, input);
        if (wanted) setAnswer({ question, result });
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      asking = false;
    }
    const stopListening = window.bridge.onChange((topic) => {
      if (topics.includes(topic)) void refresh();
    });
    void refresh();
    return () => {
      wanted = false;
      stopListening();
    };
  }, [question]);

  const loading = answer?.question !== question;
  return {
    value: answer?.result.ok ? answer.result.value : undefined,
    problem: !loading && answer?.result.ok === false ? answer.result.problem : undefined,
    loading,
    reload: () => setReloads(reloads + 1),
  };
}

export interface Action {
  run: AppWindowApi['run'];
  busy: boolean;
  /** Why the last run failed. */
  problem?: ErrorReport;
  dismiss(): void;
}

/** Something that the person asks the engine to do. */
export function useAction(): Action {
  const [{ busy, problem }, setProgress] = useState<Pick<Action, 'busy' | 'problem'>>({ busy: false });
  return {
    busy,
    problem,
    dismiss: () => setProgress((now) => ({ busy: now.busy })),
    async run(name, input) {
      setProgress({ busy: true });
      const result = await window.bridge.run(name, input);
      setProgress({ busy: false, problem: result.ok ? undefined : result.problem });
      return result;
    },
  };
}
