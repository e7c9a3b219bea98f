import { onTestFinished, vi } from 'vitest';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** Call it first: the real clock returns after everything else has been stopped. */
export function useFakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: new Date(2026, 5, 1, 14, 0) });
  onTestFinished(() => vi.useRealTimers());
}

export const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);
