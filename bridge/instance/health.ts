import type { Health } from '../../common/app-state.ts';
import type { Localized } from '../../common/language.ts';
import type { ChangeStream } from '../upstream/change-stream.ts';
import type { UpstreamError } from '../upstream/upstream-error.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { Redactor } from '../wire/redactor.ts';

/** These answer one request, and show that the instance is there. */
const ABOUT_ONE_REQUEST = new Set(['forbidden', 'rate-limited', 'blocked']);
/** From the first failure. All are over within the minute after which an outage is announced. */
const PROBES_AT_MS = [5000, 20_000, 50_000];

function healthAfter(failure: UpstreamError | undefined, before: Health): Health {
  const outcome = failure?.facts.outcome ?? 'unreachable';
  if (!failure) return 'connected';
  if (outcome === 'token-rejected' || outcome === 'keychain-locked') return outcome;
  return ABOUT_ONE_REQUEST.has(outcome) && before === 'connected' ? before : 'unreachable';
}

/** How an instance is doing, going by its requests. A new outage is looked into, since no other request may come. */
export class InstanceHealth {
  status: Health = 'idle';
  problem: Localized | undefined;
  private probes: NodeJS.Timeout[] = [];
  private stopped = false;

  constructor(
    private readonly upstream: Upstream,
    private readonly changes: Pick<ChangeStream, 'reconnecting'>,
    private readonly redactor: Redactor,
    private readonly changed: () => void,
  ) {
    upstream.on('contact', (failure) => this.contacted(failure));
  }

  stop(): void {
    this.stopped = true;
    this.probeAt([]);
  }

  private contacted(failure: UpstreamError | undefined): void {
    const status = healthAfter(failure, this.status);
    if (status === this.status || this.stopped) return;
    this.status = status;
    this.problem = status === 'connected' ? undefined : failure && this.redactor.redact(failure.report.text);
    const notBeforeMs = failure?.facts.retryAfterMs ?? 0;
    this.probeAt(status === 'unreachable' ? PROBES_AT_MS.filter((delay) => delay >= notBeforeMs) : []);
    this.changed();
  }

  private probeAt(delaysMs: number[]): void {
    for (const timer of this.probes) clearTimeout(timer);
    this.probes = delaysMs.map((delay) => setTimeout(() => this.probe(), delay).unref());
  }

  /** The stream's own tries tell as much. And if only the stream is failing, a probe would undo its backoff. */
  private probe(): void {
    if (!this.changes.reconnecting) this.upstream.probe().catch(() => undefined);
  }
}
