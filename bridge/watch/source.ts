import { reportOf } from '../../common/user-error.ts';
import type { ProposeWatch } from '../../common/watches.ts';
import type { Tool } from '../upstream/catalogue.ts';
import type { Json, JsonObject } from '../wire/json.ts';
import type { ReadMethod } from '../wire/protocol.ts';

export interface ResourceListener {
  /** The resource changed, or may have while the stream was down. */
  changed(): void;
  /** Whether the server is pushing this resource's changes right now. False until told otherwise. */
  pushing(active: boolean): void;
}

/** What watching needs of an instance. Whatever fails rejects with a `UserError`. */
export interface WatchSource {
  readonly id: string;
  readonly name: string;
  /** Set by the watches, for the instance's clients to use. */
  propose?: ProposeWatch;
  /**
   * A fully parsed result, never from a cache. `method` is `resources/list`, `resources/templates/list` or
   * `resources/read`.
   */
  read(method: ReadMethod, params: JsonObject): Promise<JsonObject>;
  /** The tools that only read, and that run unasked. */
  readingTools(): Promise<Tool[]>;
  /** Calls one of those through the gate, and gives the JSON values of its result. */
  readTool(name: string, args: JsonObject, signal: AbortSignal): Promise<Json[]>;
  /** Whether its last request found the whole instance out of reach. */
  isDown(): boolean;
  /** Whether the server offers resource subscriptions, from what is already known: it sends nothing. */
  canPush(): boolean;
  /** Sends nothing where the server cannot push. Returns a function that stops listening. */
  listen(uri: string, listener: ResourceListener): () => void;
  /** The resources that connected clients have subscribed to. */
  clientSubscriptions(): string[];
}

/** The tracker answered, and the answer was no. Any other failure is worth trying again as it was. */
export function isRefusal(error: unknown): boolean {
  return ['protocol-refused', 'resource-empty'].includes(reportOf(error).code);
}

export function unlessRefused<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  return reading.catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
}
