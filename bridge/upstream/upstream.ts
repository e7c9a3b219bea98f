import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Network } from '../platform.ts';
import { textOf, type JsonObject } from '../wire/json.ts';
import { LOG_LEVELS, metaOf } from '../wire/protocol.ts';
import { ERROR, notification, type Reply } from '../wire/rpc.ts';
import type { Target } from './address.ts';
import { suggestsStaleConnection, lostSession } from './session-expiry.ts';
import { upstreamError, UpstreamError } from './upstream-error.ts';
import { envelope, handshake, type Connection, type Requester } from './handshake.ts';
import { HttpClient } from './http.ts';
import { mirroredHeaders, type MirroredArgument } from './mirrored-headers.ts';
import { post, type Posted } from './post.ts';
import { ServerMessages, tell, type MessageHandlers } from './server-messages.ts';

/** A `read` may be repeated freely. A `change` is repeated only on proof that it did not run. */
export type Effect = 'read' | 'change';

export interface RequestOptions extends MessageHandlers {
  effect: Effect;
  signal?: AbortSignal;
  /** Once it has left, the request runs to its end whatever the signal says. */
  finishOnceSent?: boolean;
  silenceMs?: number;
  /** The wait before each further try. */
  retryDelaysMs?: number[];
  requester?: Requester;
  mirrored?: MirroredArgument[];
}

interface UpstreamEvents {
  /** A handshake has given a new connection. */
  opened: [connection: Connection];
  /** After each request: nothing if the server answered. */
  contact: [failure?: UpstreamError];
}

/** No host waits this long, and a call that is still talking is never cut. */
const SILENCE_MS = 10 * 60_000;
const RETRY_DELAYS_MS = [100, 400];
const LONGEST_RETRY_WAIT_MS = 10_000;
const RECHECK_AFTER_MS = 60_000;
const PROBE_SILENCE_MS = 8000;

/** One instance's MCP connection, in whichever era it speaks. Every client shares it. */
export class Upstream extends EventEmitter<UpstreamEvents> {
  /** Undefined until a handshake has succeeded. */
  connection: Connection | undefined;
  readonly messages = new ServerMessages();
  private http: Promise<HttpClient> | undefined;
  private opening: Promise<Connection> | undefined;
  private checkedAt = 0;
  private lastId = 0;
  private logLevel: { connection: Connection; rank: number; set: Promise<unknown> } | undefined;

  constructor(
    private readonly target: () => Promise<Target>,
    private readonly network: Network,
    /** Lists the tools again after a header mismatch. Undefined means that the call must not be repeated. */
    private readonly relearnHeaders?: (tool: string) => Promise<MirroredArgument[] | undefined>,
  ) {
    super();
    this.setMaxListeners(0);
  }

  readonly nextId = (): number => ++this.lastId;

  async open(): Promise<Connection> {
    return this.connection ?? this.reopen();
  }

  /** Joins a handshake under way. `keep` stays in use if the server turns out to be as it was. */
  reopen(keep?: Connection): Promise<Connection> {
    if (this.opening) return this.opening;
    const leg = (this.http ??= this.target().then((target) => new HttpClient(target, this.network)));
    leg.catch(() => this.http === leg && (this.http = undefined));
    const opening: Promise<Connection> = leg
      .then((http) => handshake(http, this.nextId, keep))
      .then(
        (connection) => (this.opening === opening ? this.adopt(connection) : this.open()),
        (error: unknown) => {
          if (this.opening !== opening) return this.open();
          this.opening = undefined;
          if (!(error instanceof UpstreamError)) throw error;
          this.emit('contact', error);
          throw error.undelivered();
        },
      );
    this.opening = opening;
    return opening;
  }

  private adopt(connection: Connection): Connection {
    const isNew = connection !== this.connection;
    [this.connection, this.opening, this.checkedAt] = [connection, undefined, Date.now()];
    this.emit('contact');
    if (isNew) this.emit('opened', connection);
    return connection;
  }

  /** An upgraded server may still serve the old era, so no error would ever tell us. */
  recheckIfOld(): void {
    if (!this.connection || Date.now() - this.checkedAt < RECHECK_AFTER_MS) return;
    this.checkedAt = Date.now();
    this.reopen(this.connection).catch(() => undefined);
  }

  /** One harmless exchange, for the `contact` event that it brings. */
  async probe(): Promise<void> {
    if (!this.connection) return void (await this.reopen());
    const method = this.connection.server.era === 'modern' ? 'server/discover' : 'ping';
    await this.request(method, {}, { effect: 'read', silenceMs: PROBE_SILENCE_MS, retryDelaysMs: [] });
  }

  /** Rejects with a `UpstreamError`, or with the signal's reason. */
  async request(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    for (let attempt = 0; ; attempt++) {
      try {
        const reply = await this.followingServer(method, params, options);
        this.emit('contact');
        return reply;
      } catch (error) {
        if (!(error instanceof UpstreamError)) throw error;
        const { retryable, delivered, retryAfterMs } = error.facts;
        const backoff = (options.retryDelaysMs ?? RETRY_DELAYS_MS)[attempt];
        const wait = Math.max(backoff ?? Infinity, retryAfterMs ?? 0);
        if (!retryable || (delivered && options.effect === 'change') || wait > LONGEST_RETRY_WAIT_MS) {
          this.emit('contact', error);
          throw error;
        }
        // One dead kept-alive connection suggests that its neighbours are too.
        if (error.report.code === 'connection-lost' && attempt > 0)
          this.connection?.http.dropIdleConnections();
        await sleep(wait, undefined, { signal: options.signal });
      }
    }
  }

  private async followingServer(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    let used = this.connection ?? (await this.reopen());
    let posted = await this.send(used, method, params, options);
    if (suggestsStaleConnection(used, posted)) {
      const moved = await this.movedFrom(used, posted, options.effect);
      if (moved) [used, posted] = [moved, await this.send(moved, method, params, options)];
    }
    if (used.server.era === 'modern') {
      const { result, error } = posted.reply ?? {};
      if (result && !('resultType' in result)) this.recheckIfOld();
      if (method === 'tools/call' && posted.status === 400 && error?.['code'] === ERROR.headerMismatch) {
        const mirrored = await this.relearnHeaders?.(textOf(params['name']));
        if (mirrored) posted = await this.send(used, method, params, { ...options, mirrored });
      }
    }
    if (posted.reply) return posted.reply;
    throw upstreamError('not-trackily', (say) => say.notTrackily(used.http.host, posted.status));
  }

  /** After a doubtful answer: the connection on which to repeat the request, if that is both useful and safe. */
  private async movedFrom(used: Connection, posted: Posted, effect: Effect): Promise<Connection | undefined> {
    const { status, reply } = posted;
    const sessionLost = lostSession(used, posted);
    const checking = this.connection === used ? this.reopen(sessionLost ? undefined : used) : this.open();
    const refused = status >= 400 || reply?.error?.['code'] === ERROR.unsupportedVersion;
    // A change that was not refused may have run, so its answer stands whatever becomes of the check.
    if (!refused && effect === 'change') return void checking.catch(() => undefined);
    const current = await checking;
    return sessionLost || current.server.protocolVersion !== used.server.protocolVersion
      ? current
      : undefined;
  }

  private async send(
    connection: Connection,
    method: string,
    params: JsonObject,
    options: RequestOptions,
  ): Promise<Posted> {
    const { signal, finishOnceSent, onProgress, requester = {} } = options;
    const modern = connection.server.era === 'modern';
    if (!modern && requester.logLevel) await this.wantLogs(connection, requester.logLevel);
    const id = this.nextId();
    // Our id doubles as the progress token: those of several clients could collide.
    const added = { ...(modern && envelope(requester)), ...(onProgress && { progressToken: id }) };
    const sent = modern || onProgress ? { ...params, _meta: { ...metaOf(params), ...added } } : params;
    this.messages.begin(id, options);
    try {
      return await post(
        connection.http,
        { jsonrpc: '2.0', id, method, params: sent },
        {
          headers: modern
            ? { ...connection.headers, ...mirroredHeaders(method, params, options.mirrored) }
            : connection.headers,
          resumeWith: modern ? undefined : connection.headers,
          changes: options.effect === 'change',
          silenceMs: options.silenceMs ?? SILENCE_MS,
          signal,
          finishOnceSent,
          onMessage: (message) => this.messages.onMessage(connection, message, options, id),
        },
      );
    } catch (error) {
      // Closing the response cancels in the modern era only. A slow change is left to finish.
      const cancels =
        error instanceof UpstreamError ? error.facts.abandoned && options.effect === 'read' : signal?.aborted;
      if (!modern && cancels) tell(connection, notification('notifications/cancelled', { requestId: id }));
      throw error;
    } finally {
      this.messages.end(id);
    }
  }

  /** A client's notification that we do not know. A modern server takes none. */
  pass(message: JsonObject): void {
    if (this.connection?.server.era === 'legacy') tell(this.connection, message);
  }

  /** A legacy session has one level for all clients: the lowest that any wants. The relay filters for each. */
  wantLogs(connection: Connection, level: string): Promise<unknown> | undefined {
    if (connection.server.era === 'modern' || !connection.server.capabilities['logging']) return undefined;
    const rank = LOG_LEVELS.indexOf(level);
    if (this.logLevel?.connection !== connection || rank < this.logLevel.rank) {
      const set = this.send(connection, 'logging/setLevel', { level }, { effect: 'read', silenceMs: 5000 });
      this.logLevel = { connection, rank, set: set.catch(() => undefined) };
    }
    return this.logLevel.set;
  }

  /** Forgets the token and the connection, so that the next request asks for the target again. */
  reset(): void {
    this.connection?.http.dropIdleConnections();
    [this.connection, this.http, this.opening] = [undefined, undefined, undefined];
  }

  async close(): Promise<void> {
    const { connection, http } = this;
    if (connection && 'mcp-session-id' in connection.headers) {
      const farewell = {
        method: 'DELETE',
        headers: connection.headers,
        silenceMs: 0,
        signal: AbortSignal.timeout(500),
      } as const;
      await connection.http.send(farewell).catch(() => undefined);
    }
    // Not awaited: a locked keychain may never give the token.
    http?.then((leg) => leg.destroy()).catch(() => undefined);
  }
}
