import { backoff } from '../wire/backoff.ts';
import { UpstreamError } from './upstream-error.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;
/** A rejected token will not heal, and a fresh one restarts the stream anyway. */
export const LONGEST_WAIT_MS = 15 * 60_000;
const LONG_WAIT_MS = 10_000;

/** How long to wait before asking for the stream of changes again. */
export class StreamBackoff {
  /** The last wait is long, and the server did not ask for it. */
  mayBeCutShort = false;
  private failures = 0;

  reset(): void {
    this.failures = 0;
  }

  waitAfter(cause: unknown, hintMs: number): number {
    const { outcome, retryAfterMs } = cause instanceof UpstreamError ? cause.facts : {};
    const ceiling =
      outcome === 'token-rejected'
        ? LONGEST_WAIT_MS
        : backoff(this.failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS);
    const asked = Math.min(retryAfterMs || hintMs, LONGEST_WAIT_MS);
    this.mayBeCutShort = ceiling > LONG_WAIT_MS && asked === 0;
    return Math.max(asked, ceiling * (0.5 + Math.random() / 2));
  }
}
