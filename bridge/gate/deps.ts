import type { Asker, ElicitationDeps } from '../elicitation/elicitation-loop.ts';
import type { RecordDeps } from '../history/call-record.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Catalogue } from '../upstream/catalogue.ts';
import type { Requester } from '../upstream/handshake.ts';
import type { JsonObject } from '../wire/json.ts';
import type { PromptQueue } from './prompt-queue.ts';

/** What the gate of one instance works with. */
export interface GateDeps extends ElicitationDeps, RecordDeps {
  readonly catalogue: Catalogue;
  readonly rulebook: Rulebook;
  readonly prompts: PromptQueue;
  /** Calls whose reply may hold a token that is not known yet. What the server says meanwhile waits for them. */
  readonly inFlightCalls: Set<Promise<unknown>>;
  /** As the server gives it. */
  serverName(): string;
  paused(): boolean;
  /** A change has been sent, so cached reads may be out of date. */
  changeSent(): void;
}

/** Whoever makes a call. */
export interface Caller extends Asker {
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
