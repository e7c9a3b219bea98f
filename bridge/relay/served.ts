import type { ClientState } from '../../common/app-state.ts';
import type { GateSetting } from '../gate/setting.ts';
import type { Catalogue } from '../upstream/catalogue.ts';
import type { Change, ChangeStream } from '../upstream/change-stream.ts';
import type { ResultCache } from '../upstream/result-cache.ts';
import type { SavedServer } from '../upstream/saved-server.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { JsonObject } from '../wire/json.ts';
import type { ToolView } from './tool-view.ts';

/** A connected client, as its instance sees it. */
export interface Attendee {
  /** Undefined until the client has said who it is. */
  state(): ClientState | undefined;
  subscribedUris(): string[];
  changed(change: Change): void;
  toolsMayDiffer(): void;
  /** A notification that belongs to no request. */
  announce(method: string, params: JsonObject): void;
}

/** An instance, as the sessions that share it see it. */
export interface Served extends GateSetting {
  readonly upstream: Upstream;
  readonly catalogue: Catalogue;
  readonly cache: ResultCache;
  readonly saved: SavedServer;
  readonly changes: ChangeStream;
  readonly toolView: ToolView;
  readonly attendees: Set<Attendee>;
  /** Aborts when the instance is removed, or the app stops. */
  readonly closed: AbortSignal;
  attendeesChanged(): void;
  /** The person's own limit for prompts, if they set one. */
  deadlineSeconds(): number | null;
}
