import type { MessagePort, Worker } from 'node:worker_threads';
import { attempt, valueOf, type Attempt } from '../../common/user-error.ts';

type Functions = Record<string, (...args: never[]) => unknown>;

type Message = { id: number } & ({ name: string; args: never[] } | { outcome: Attempt<unknown> });

export type Call<Theirs extends Functions> = <Name extends keyof Theirs & string>(
  name: Name,
  ...args: Parameters<Theirs[Name]>
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

/** Lets the other thread call `ours`, and returns the way to call its functions. A `UserError` crosses whole. */
export function joinThreads<Theirs extends Functions>(
  port: MessagePort | Worker,
  ours: Functions,
): Call<Theirs> {
  const waiting = new Map<number, (outcome: Attempt<unknown>) => void>();
  let lastId = 0;

  port.on('message', async (message: Message) => {
    const { id } = message;
    if ('name' in message) {
      port.postMessage({ id, outcome: await attempt(() => ours[message.name]?.(...message.args)) });
    } else {
      waiting.get(id)?.(message.outcome);
      waiting.delete(id);
    }
  });

  return (name, ...args) =>
    new Promise<Attempt<unknown>>((resolve) => {
      port.postMessage({ id: ++lastId, name, args });
      waiting.set(lastId, resolve);
    }).then((outcome) => valueOf(outcome) as never);
}
