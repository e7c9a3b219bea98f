import type { ClientState } from '../../common/app-state.ts';
import type { GateDeps } from '../gate/deps.ts';
import type { ToolInstance } from '../tools/bridge-tool.ts';
import type { Change, ChangeStream } from '../upstream/change-stream.ts';
import type { ResultCache } from '../upstream/result-cache.ts';
import type { SavedServer } from '../upstream/saved-server.ts';
import type { JsonObject } from '../wire/json.ts';
import type { HostToolList } from '../tools/tool-list.ts';

/** A connected client, as its instance sees it. */
export interface ClientSession {
  /** Undefined until the client has said who it is. */
  state(): ClientState | undefined;
  subscribedUris(): string[];
  changed(change: Change): void;
  toolsMayDiffer(): void;
  /** A notification that belongs to no request. */
  announce(method: string, params: JsonObject): void;
}

/** An instance, as the sessions that share it see it. */
export interface SessionDeps extends GateDeps, ToolInstance {
  readonly log: ToolInstance['log'];
  readonly cache: ResultCache;
  readonly saved: SavedServer;
  readonly changes: ChangeStream;
  readonly hostTools: HostToolList;
  readonly sessions: Set<ClientSession>;
  /** Aborts when the instance is removed, or the app stops. */
  readonly closed: AbortSignal;
  sessionsChanged(): void;
  /** The person's own limit for prompts, if they set one. */
  deadlineSeconds(): number | null;
}
