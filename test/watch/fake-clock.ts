import { setTimeout as realSleep } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** Call it first: the real clock returns after everything else has been stopped. */
export function useFakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: new Date(2026, 5, 1, 14, 0) });
  onTestFinished(() => vi.useRealTimers());
}

export const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);

/** Time flows as usual, and `skip` jumps ahead in steps, letting the sockets work in between. */
export function skippableClock() {
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'],
    shouldAdvanceTime: true,
  });
  onTestFinished(() => vi.useRealTimers());
  return async function skip(seconds) {
    for (let second = 0; second < seconds; second++) {
      await vi.advanceTimersByTimeAsync(1000);
      await realSleep(2);
    }
  };
}

/** Only the engine's clock: its timers still run in real time. */
export function skipAhead(milliseconds) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}
