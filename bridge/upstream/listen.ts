import { isObject, listOf, objectOf, type JsonObject } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { LIST_NAMES, LISTS, type ListName } from '../wire/protocol.ts';
import { ERROR } from '../wire/rpc.ts';
import { envelope, type Connection, type ServerDescription } from './handshake.ts';
import { mirroredHeaders } from './mirrored-headers.ts';
import type { RequestOptions } from './sender.ts';
import type { StreamEvent } from './transfer.ts';
import { checkStatus, messageIn, post } from './post.ts';
import type { Upstream } from './upstream.ts';

export interface Interests {
  lists: ListName[];
  uris: string[];
}

export interface Listening {
  wanted: Interests;
  signal: AbortSignal;
  /** The stream is up, and will carry this part of what was wanted. */
  acknowledged(honoured: Interests): void;
  onMessage(message: JsonObject): void;
  /** How long a legacy server wants us to wait before reconnecting. */
  onRetryHint(milliseconds: number): void;
}

/**
 * `ended`: the server closed the stream in good order. `unoffered`: it has no such stream. `refused`: it answered this
 * filter with an error. A failure rejects.
 */
export type StreamEnd = 'ended' | 'broken' | 'unoffered' | 'refused';

const CONTROL: RequestOptions = { silenceMs: 20_000 };

export function offersResources(server: ServerDescription | undefined): boolean {
  return objectOf(server?.capabilities['resources'])['subscribe'] === true;
}

export function offeredLists(server: ServerDescription | undefined): ListName[] {
  return LIST_NAMES.filter((name) => objectOf(server?.capabilities[name])['listChanged'] === true);
}

export function filterOf({ lists, uris }: Interests): JsonObject {
  const kinds = Object.fromEntries(lists.map((name) => [LISTS[name].filter, true]));
  return { ...kinds, resourceSubscriptions: uris.length > 0 ? uris : undefined };
}

export function interestsIn(filter: JsonObject): Interests {
  const uris = listOf(filter['resourceSubscriptions']).filter((uri) => typeof uri === 'string');
  return {
    lists: LIST_NAMES.filter((name) => filter[LISTS[name].filter] === true),
    uris: [...new Set(uris)],
  };
}

async function listenModern(
  upstream: Upstream,
  connection: Connection,
  listening: Listening,
): Promise<StreamEnd> {
  const method = 'subscriptions/listen';
  const params = { notifications: filterOf(listening.wanted), _meta: envelope({}) };
  let endAnnounced = false;
  const onMessage = (message: JsonObject): void => {
    if (message['method'] === 'notifications/subscriptions/acknowledged') {
      listening.acknowledged(interestsIn(objectOf(objectOf(message['params'])['notifications'])));
    } else if (message['method'] === 'notifications/cancelled') endAnnounced = true;
    else listening.onMessage(message);
  };
  const headers = { ...connection.headers, ...mirroredHeaders(method, params) };
  const request = { jsonrpc: '2.0', id: upstream.nextId(), method, params };
  const posted = await post(connection.http, request, {
    headers,
    silenceMs: 0,
    signal: listening.signal,
    onMessage,
  }).catch((error: unknown) => {
    if (!endAnnounced) throw error;
  });
  if (!posted || posted.reply?.result) return 'ended';
  // Perhaps it is no longer a modern server, in which case this opens a new connection and listening starts over.
  await upstream.reopen(connection);
  if (posted.reply?.error?.['code'] === ERROR.methodNotFound) return 'unoffered';
  // The server is there, so this says nothing of its health.
  return posted.reply && upstream.connection === connection ? 'refused' : 'broken';
}

/** What each legacy session has subscribed to, so that only differences are sent. */
const subscriptions = new WeakMap<Connection, Set<string>>();

/** Returns the resources that the server accepted. */
export async function subscribeLegacy(
  upstream: Upstream,
  connection: Connection,
  uris: string[],
): Promise<string[]> {
  const subscribed = subscriptions.get(connection) ?? new Set();
  subscriptions.set(connection, subscribed);
  for (const uri of new Set([...subscribed, ...uris])) {
    const wanted = uris.includes(uri);
    if (wanted && subscribed.has(uri)) continue;
    const reply = await upstream.read(
      wanted ? 'resources/subscribe' : 'resources/unsubscribe',
      { uri },
      CONTROL,
    );
    if (wanted && reply.result) subscribed.add(uri);
    else subscribed.delete(uri);
  }
  return [...subscribed];
}

async function listenLegacy(
  upstream: Upstream,
  connection: Connection,
  listening: Listening,
): Promise<StreamEnd> {
  const { http } = connection;
  const onEvent = ({ data }: StreamEvent): boolean => {
    const message = messageIn(data);
    if (isObject(message) && typeof message['method'] === 'string') listening.onMessage(parseRaw(message));
    return false;
  };
  // A server without sessions forgets subscriptions when it restarts, and a new stream is the only sign of that.
  subscriptions.delete(connection);
  const uris = await subscribeLegacy(upstream, connection, listening.wanted.uris);
  const answer = await http.send({
    method: 'GET',
    headers: { ...connection.headers, accept: 'text/event-stream' },
    silenceMs: 0,
    signal: listening.signal,
    onStreamOpen: () => listening.acknowledged({ lists: listening.wanted.lists, uris }),
    onEvent,
    onRetryHint: listening.onRetryHint,
  });
  if (answer.streamed) return 'ended';
  // A firewall may forbid the GET, or a server not implement it, while all else works.
  if (answer.status !== 403 && answer.status !== 501) checkStatus(http, answer);
  // The server has not yet noticed that our last stream is gone.
  if (answer.status === 409) return 'broken';
  // A lost session, a new era and a server with no such stream all refuse alike. A request tells them apart.
  if (answer.status >= 400) await upstream.read('ping', {}, CONTROL);
  return upstream.connection === connection ? 'unoffered' : 'broken';
}

/** Holds one stream of changes open until it ends. */
export function listen(upstream: Upstream, connection: Connection, listening: Listening): Promise<StreamEnd> {
  return (connection.server.era === 'modern' ? listenModern : listenLegacy)(upstream, connection, listening);
}
