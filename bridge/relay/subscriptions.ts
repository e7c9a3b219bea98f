import type { Change } from '../upstream/change-stream.ts';
import { filterOf, interestsIn, offeredLists, offersResources, type Interests } from '../upstream/listen.ts';
import { isObject, without, type JsonObject } from '../wire/json.ts';
import { LIST_NAMES, LISTS, META, metaOf } from '../wire/protocol.ts';
import { ERROR, errorReply, notification, type Reply, type RequestId } from '../wire/rpc.ts';
import type { Exchange } from './exchange.ts';
import { serverOf } from './opening.ts';
import type { SessionDeps } from './deps.ts';

const MAX_URIS = 1000;

/** `meta` replaces the upstream stream's subscription id, which means nothing to a client. */
function notice({ list, uri, params = {} }: Change, meta: JsonObject = {}): JsonObject {
  const _meta = { ...without(metaOf(params), (key) => key === META.subscriptionId), ...meta };
  const method = list ? LISTS[list].changed : 'notifications/resources/updated';
  return notification(method, { ...params, uri, _meta: Object.keys(_meta).length > 0 ? _meta : undefined });
}

/** A server may announce a change to something within the resource that was subscribed to. */
export function covers(subscribed: string, uri: string): boolean {
  return uri === subscribed || uri.startsWith(subscribed.endsWith('/') ? subscribed : `${subscribed}/`);
}

function concerns({ lists, uris }: Interests, { list, uri }: Change): boolean {
  return list ? lists.includes(list) : uris.some((each) => covers(each, uri));
}

/** What one client has asked to hear of, in either era, served from its instance's one stream. */
export class Subscriptions {
  private readonly legacyUris = new Map<string, () => void>();
  private readonly listens = new Set<{ interests: Interests; tell: (change: Change) => void }>();

  constructor(
    private readonly deps: SessionDeps,
    private readonly notifyLegacy: (message: JsonObject) => void,
  ) {}

  uris(): string[] {
    return [...this.legacyUris.keys(), ...[...this.listens].flatMap(({ interests }) => interests.uris)];
  }

  changed(change: Change): void {
    if (concerns({ lists: LIST_NAMES, uris: [...this.legacyUris.keys()] }, change))
      this.notifyLegacy(notice(change));
    for (const { interests, tell } of this.listens) if (concerns(interests, change)) tell(change);
  }

  async subscribe({ uri }: JsonObject, replayed: boolean): Promise<Reply> {
    const { deps } = this;
    if (typeof uri !== 'string' || this.legacyUris.size >= MAX_URIS) {
      return errorReply(ERROR.invalidParams, `Give a uri, for at most ${MAX_URIS} subscriptions.`);
    }
    if (!offersResources(serverOf(deps)))
      return errorReply(ERROR.methodNotFound, 'This instance does not offer subscriptions.');
    if (!this.legacyUris.has(uri)) this.legacyUris.set(uri, deps.changes.want(uri));
    deps.sessionsChanged();
    await deps.changes.settled();
    if (replayed) this.notifyLegacy(notice({ uri }));
    if (deps.changes.accepts(uri)) return { result: {} };
    this.unsubscribe({ uri });
    return errorReply(ERROR.invalidParams, 'This instance does not announce changes to that resource.');
  }

  unsubscribe({ uri }: JsonObject): Reply {
    this.legacyUris.get(String(uri))?.();
    this.legacyUris.delete(String(uri));
    this.deps.sessionsChanged();
    return { result: {} };
  }

  /** Stays open until the client cancels it or leaves. */
  async listen(id: RequestId, { notifications: filter }: JsonObject, exchange: Exchange): Promise<Reply> {
    const { deps } = this;
    const asked = isObject(filter) ? interestsIn(filter) : undefined;
    if (!asked || asked.uris.length > MAX_URIS) {
      return errorReply(
        ERROR.invalidParams,
        `Give a "notifications" filter with at most ${MAX_URIS} resources.`,
      );
    }
    const ended = new Promise((resolve) => exchange.signal.addEventListener('abort', resolve));
    const withdrawals = asked.uris.map((uri) => deps.changes.want(uri));
    const _meta = { [META.subscriptionId]: id };
    // Nothing may precede the acknowledgement, so what changes while the server is being asked waits for it.
    const early = new Map<string, Change>();
    const listen = {
      interests: asked,
      tell: (change: Change): void => void early.set(change.list ?? change.uri, change),
    };
    this.listens.add(listen);
    await Promise.race([deps.changes.settled(), ended]);
    const offered = offeredLists(serverOf(deps));
    const lists = asked.lists.filter((list) => list === 'tools' || offered.includes(list));
    const uris = asked.uris.filter((uri) => deps.changes.accepts(uri));
    listen.interests = { lists, uris };
    listen.tell = (change) => exchange.notify(notice(change, _meta));
    if (!exchange.replayed) {
      exchange.notify(
        notification('notifications/subscriptions/acknowledged', {
          notifications: filterOf({ lists, uris }),
          _meta,
        }),
      );
    }
    const missed = exchange.replayed
      ? [...lists.map((list) => ({ list })), ...uris.map((uri) => ({ uri }))]
      : [...early.values()].filter((change) => concerns(listen.interests, change));
    for (const change of missed) listen.tell(change);
    deps.sessionsChanged();

    await ended;
    this.listens.delete(listen);
    for (const withdraw of withdrawals) withdraw();
    deps.sessionsChanged();
    return { result: { _meta } };
  }

  close(): void {
    for (const withdraw of this.legacyUris.values()) withdraw();
    this.legacyUris.clear();
  }
}
