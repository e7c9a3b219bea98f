import type { JsonObject } from '../wire/json.ts';
import type { ReadMethod } from '../wire/protocol.ts';

export interface ResourceListener {
  /** The resource changed, or may have while the stream was down. */
  changed(): void;
  /** Whether the server is pushing this resource's changes right now. False until told otherwise. */
  pushing(active: boolean): void;
}

/** What watching needs of an instance. */
export interface WatchSource {
  readonly id: string;
  readonly name: string;
  /**
   * A fully parsed result, never from a cache. `method` is `resources/list`, `resources/templates/list` or
   * `resources/read`. Rejects with a `UserError`.
   */
  read(method: ReadMethod, params: JsonObject): Promise<JsonObject>;
  /** Whether the server offers resource subscriptions, from what is already known: it sends nothing. */
  canPush(): boolean;
  /** Sends nothing where the server cannot push. Returns a function that stops listening. */
  listen(uri: string, listener: ResourceListener): () => void;
  /** The resources that connected clients have subscribed to. */
  clientSubscriptions(): string[];
}
