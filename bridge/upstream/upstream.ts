import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { backoff } from '../wire/backoff.ts';
import { type JsonObject } from '../wire/json.ts';
import { type ReadMethod } from '../wire/protocol.ts';
import { ERROR, type Reply } from '../wire/rpc.ts';
import type { Target } from './address.ts';
import type { Network } from './network.ts';
import { Sender, type AttemptOptions, type RequestOptions } from './sender.ts';
import { suggestsStaleConnection, lostSession } from './session-expiry.ts';
import { upstreamError, UpstreamError } from './upstream-error.ts';
import { handshake, type Connection } from './handshake.ts';
import { HttpClient } from './http.ts';
import { type Posted } from './post.ts';
import { tell } from './server-messages.ts';

export interface SendOptions extends AttemptOptions {
  /** Consulted before every further attempt. `delivered`: the server may have acted on the last one. */
  mayResend(delivered: boolean): boolean;
}

export type Answered = Posted & { reply: Reply };

/** Sends `tools/call`. Only the gate is given one. */
export type ToolCaller = (params: JsonObject, options: SendOptions) => Promise<Answered>;

/** A lax server could read another spelling as `tools/call`, around the gate. Tasks are not offered. */
const NEVER_FORWARDED = /^(?:tools?\b|tools?_|call_?tool|tasks\/|notifications\/)|[^\x21-\x7e]|^\W/i;

/** A method that we do not know, and that cannot be taken for `tools/call`. */
export type OtherMethod = string & { readonly checked: unique symbol };

export function isForwardable(method: string): method is OtherMethod {
  return !NEVER_FORWARDED.test(method);
}

interface UpstreamEvents {
  /** A handshake has given a new connection. */
  opened: [connection: Connection];
  /** After each request: nothing if the server answered. */
  contact: [failure?: UpstreamError];
}

const RETRIES = 2;
const FIRST_RETRY_MS = 150;
const LONGEST_RETRY_WAIT_MS = 10_000;
const RECHECK_AFTER_MS = 60_000;
const PROBE_SILENCE_MS = 8000;
const PROOF_MS = 1000;
const KEEP_OPEN_MS = 2000;
const PINGS = { legacy: 'ping', modern: 'server/discover' } as const;

/** One instance's MCP connection, in whichever era it speaks. Every client shares it. */
export class Upstream extends EventEmitter<UpstreamEvents> {
  /** Undefined until a handshake has succeeded. */
  connection: Connection | undefined;
  private readonly sender = new Sender();
  readonly messages = this.sender.messages;
  readonly nextId = this.sender.nextId;
  private http: Promise<HttpClient> | undefined;
  private opening: Promise<Connection> | undefined;
  private checkedAt = 0;

  /** Returns the connection, which can read, and apart from it the only way to call a tool. */
  static create(
    target: () => Promise<Target>,
    network: Network,
  ): { upstream: Upstream; callTool: ToolCaller } {
    const upstream = new Upstream(target, network);
    return { upstream, callTool: (params, options) => upstream.request('tools/call', params, options) };
  }

  constructor(
    private readonly target: () => Promise<Target>,
    private readonly network: Network,
  ) {
    super();
    this.setMaxListeners(0);
  }

  async open(): Promise<Connection> {
    return this.connection ?? this.reopen();
  }

  /** Joins a handshake under way. `keep` stays in use if the server turns out to be as it was. */
  reopen(keep?: Connection): Promise<Connection> {
    if (this.opening) return this.opening;
    const client = (this.http ??= this.target().then((target) => new HttpClient(target, this.network)));
    client.catch(() => this.http === client && (this.http = undefined));
    const opening: Promise<Connection> = client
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
    await this.read(PINGS[this.connection.server.era], {}, { silenceMs: PROBE_SILENCE_MS, retries: 0 });
  }

  /** So that `count` requests can leave together, without waiting for a handshake. */
  openAhead(count: number): void {
    if (this.connection) this.connection.http.pool.openAhead(count);
    else
      this.opening?.then(
        ({ http }) => http.pool.openAhead(count),
        () => undefined,
      );
  }

  /** Keeps a connection open until `wait` is over, whenever the server closes it. */
  keepOpenDuring<Value>(wait: Promise<Value>): Promise<Value> {
    const timer = setInterval(() => this.openAhead(1), KEEP_OPEN_MS).unref();
    return wait.finally(() => clearInterval(timer));
  }

  /** Before a change, which leaves only on a connection that has just answered or just opened. */
  async proveConnection(): Promise<void> {
    const { connection } = this;
    if (!connection?.http.pool.isWorthProving) return;
    await this.sender
      .send(connection, PINGS[connection.server.era], {}, { signal: AbortSignal.timeout(PROOF_MS) })
      .catch(() => undefined);
  }

  /** Rejects with an `UpstreamError`, or with the signal's reason. */
  async read(method: ReadMethod, params: JsonObject, options: RequestOptions): Promise<Reply> {
    return (await this.request(method, params, { ...options, mayResend: () => true })).reply;
  }

  /** It may change something, so it is sent again only on proof that it did not run. */
  async forward(method: OtherMethod, params: JsonObject, options: AttemptOptions): Promise<Reply> {
    return (
      await this.request(method, params, {
        ...options,
        effect: 'change',
        mayResend: (delivered) => !delivered,
      })
    ).reply;
  }

  private async request(method: string, params: JsonObject, options: SendOptions): Promise<Answered> {
    for (let attempt = 0; ; attempt++) {
      try {
        const answered = await this.sendOnLiveConnection(method, params, options);
        this.emit('contact');
        return answered;
      } catch (error) {
        if (!(error instanceof UpstreamError)) throw error;
        // One dead connection suggests that its idle neighbours are dead too.
        if (error.report.code === 'connection-lost') this.connection?.http.pool.dropIdle();
        const { retryable, delivered = false, retryAfterMs = 0 } = error.facts;
        const hasHope =
          retryable && attempt < (options.retries ?? RETRIES) && retryAfterMs <= LONGEST_RETRY_WAIT_MS;
        if (!hasHope || !options.mayResend(delivered)) {
          this.emit('contact', error);
          throw error;
        }
        const wait = Math.max(backoff(attempt, FIRST_RETRY_MS, LONGEST_RETRY_WAIT_MS), retryAfterMs);
        await sleep(wait, undefined, { signal: options.signal });
      }
    }
  }

  /** Connects again, once, if the server has changed era or forgotten our session. */
  private async sendOnLiveConnection(
    method: string,
    params: JsonObject,
    options: SendOptions,
  ): Promise<Answered> {
    let used = this.connection ?? (await this.reopen());
    let posted = await this.sender.send(used, method, params, options);
    if (suggestsStaleConnection(used, posted)) {
      const fresh = await this.replacementFor(used, posted, options);
      if (fresh) [used, posted] = [fresh, await this.sender.send(fresh, method, params, options)];
    }
    const { reply, status } = posted;
    if (!reply) throw upstreamError('not-trackily', (say) => say.notTrackily(used.http.host, status));
    if (used.server.era === 'modern' && reply.result && !('resultType' in reply.result)) this.recheckIfOld();
    return { reply, status };
  }

  /** The connection on which to repeat the request, if that is both useful and safe. */
  private async replacementFor(
    used: Connection,
    posted: Posted,
    { mayResend }: SendOptions,
  ): Promise<Connection | undefined> {
    const { status, reply } = posted;
    const sessionLost = lostSession(used, posted);
    const checking = this.connection === used ? this.reopen(sessionLost ? undefined : used) : this.open();
    const refused = status >= 400 || reply?.error?.['code'] === ERROR.unsupportedVersion;
    // A change that was not refused may have run, so its answer stands whatever becomes of the check.
    if (!mayResend(!refused)) return void checking.catch(() => undefined);
    const current = await checking;
    return sessionLost || current.server.protocolVersion !== used.server.protocolVersion
      ? current
      : undefined;
  }

  /** A client's notification that we do not know. A modern server takes none. */
  pass(message: JsonObject): void {
    if (this.connection?.server.era === 'legacy') tell(this.connection, message);
  }

  wantLogs(level: string): void {
    if (this.connection) void this.sender.wantLogs(this.connection, level);
  }

  /** Forgets the token and the connection, so that the next request asks for the target again. */
  reset(): void {
    this.connection?.http.pool.dropIdle();
    [this.connection, this.http, this.opening] = [undefined, undefined, undefined];
  }

  async close(): Promise<void> {
    const { connection, http } = this;
    if (connection && 'mcp-session-id' in connection.headers) {
      const endSession = {
        method: 'DELETE',
        headers: connection.headers,
        silenceMs: 0,
        signal: AbortSignal.timeout(500),
      } as const;
      await connection.http.send(endSession).catch(() => undefined);
    }
    // Not awaited: a locked keychain may never give the token.
    http?.then((client) => client.pool.destroy()).catch(() => undefined);
  }
}
