import type { JsonObject } from '../wire/json.ts';

/** The link's side of one client request. */
export interface Exchange {
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
  /** The launcher is repeating the request after a reconnection, and the client has already had its answer. */
  replayed: boolean;
  notify(message: JsonObject): void;
  /** Resolves once the launcher knows that a change is about to leave. */
  sending(): Promise<void>;
  /** The person is about to be asked. */
  waiting(nothingRan: boolean): void;
}
