import type { Asker, ElicitationDeps } from '../elicitation/elicitation-loop.ts';
import type { ContextDeps } from '../history/call-context.ts';
import type { ReportDeps } from '../history/call-report.ts';
import type { Catalogue } from '../upstream/catalogue.ts';
import type { Requester } from '../upstream/handshake.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { JsonObject } from '../wire/json.ts';
import type { PromptQueue } from './prompt-queue.ts';

/** What the gate of one instance works with. */
export interface GateDeps extends ElicitationDeps, ContextDeps, ReportDeps {
  readonly upstream: Upstream;
  readonly catalogue: Catalogue;
  readonly prompts: PromptQueue;
  /** Calls whose reply may hold a token that is not known yet. What the server says meanwhile waits for them. */
  readonly inFlightCalls: Set<Promise<unknown>>;
  /** The server names itself so. */
  isTrackily(): boolean;
  paused(): boolean;
}

/** Whoever makes a call. */
export interface Caller extends Asker {
  /** A watch may only read, is never asked anything, and leaves no line in the log. */
  kind: 'host' | 'person' | 'watch';
  /** Wall-clock milliseconds. */
  arrived: number;
  requester: Requester;
  /** Awaited before a change leaves, so that the caller is told the truth even if the app then dies. */
  sending(): Promise<void>;
  /** The person is about to be asked. */
  waiting(nothingRan: boolean): void;
  onProgress?: (params: JsonObject) => void;
  onNotification(method: string, params: JsonObject): void;
}

/** A caller inside the app, which no launcher has to be told about. */
export function localCaller(kind: 'person' | 'watch', signal: AbortSignal, waitMs: number): Caller {
  const arrived = Date.now();
  const ignore = (): void => undefined;
  return {
    kind,
    app: 'Trackily Bridge',
    arrived,
    deadline: arrived + waitMs,
    signal,
    requester: {},
    sending: async () => undefined,
    waiting: ignore,
    onNotification: ignore,
  };
}
