import { setTimeout } from 'node:timers/promises';
import { causeOf } from '../../common/user-error.ts';

const BUSY = ['EPERM', 'EBUSY', 'EACCES'];
const PAUSE_MS = 100;

/** On Windows a virus scanner holds a file that has just been written, for longer the larger it is. */
export async function retryWhileBusy<Value>(
  tries: number,
  work: () => Value | Promise<Value>,
): Promise<Value> {
  for (let left = tries - 1; ; left--) {
    try {
      return await work();
    } catch (error) {
      if (left === 0 || !BUSY.includes(causeOf(error))) throw error;
      await setTimeout(PAUSE_MS);
    }
  }
}
