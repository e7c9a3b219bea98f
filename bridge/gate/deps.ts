import type { PromptOrigin } from '../../common/prompts.ts';
import type { Report } from '../events.ts';
import type { PromptQueue } from './prompt-queue.ts';
import type { ActivityLog } from '../history/activity-log.ts';
import type { Catalogue } from '../upstream/catalogue.ts';
import type { Requester } from '../upstream/handshake.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { JsonObject } from '../wire/json.ts';
import type { Redactor } from '../wire/redactor.ts';
import type { RecentRuns } from '../history/recent-runs.ts';
import type { Rulebook } from '../rules/rulebook.ts';

/** What the gate of one instance works with. */
export interface GateDeps {
  readonly id: string;
  readonly name: string;
  readonly upstream: Pick<Upstream, 'request'>;
  readonly catalogue: Pick<Catalogue, 'within' | 'refresh' | 'known'>;
  readonly rulebook: Rulebook;
  readonly prompts: PromptQueue;
  readonly redactor: Redactor;
  readonly log: Pick<ActivityLog, 'record' | 'recordLater' | 'recordApproval'>;
  readonly recent: RecentRuns;
  readonly report: Report;
  /** Calls whose reply may hold a token that is not known yet. What the server says meanwhile waits for them. */
  readonly inFlightCalls: Set<Promise<unknown>>;
  paused(): boolean;
  origin(app: string): PromptOrigin;
  /** A change has been sent, so cached reads may be out of date. */
  changeSent(): void;
}

/** The client request behind a call. */
export interface Caller {
  app: string;
  /** Wall-clock milliseconds. */
  arrived: number;
  deadline: number;
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
  requester: Requester;
  /** Awaited before a change leaves, so that the caller is told the truth even if the app then dies. */
  sending(): Promise<void>;
  /** Nothing has run, and the person is about to be asked. */
  waiting(): void;
  onProgress?: (params: JsonObject) => void;
  onNotification(method: string, params: JsonObject): void;
}
