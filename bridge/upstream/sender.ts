import type { JsonObject } from '../wire/json.ts';
import { LOG_LEVELS, metaOf } from '../wire/protocol.ts';
import { notification } from '../wire/rpc.ts';
import { envelope, type Connection, type Requester } from './handshake.ts';
import { mirroredHeaders, type MirroredArgument } from './mirrored-headers.ts';
import { post, type Posted, type PostOptions } from './post.ts';
import { ServerMessages, tell, type MessageHandlers } from './server-messages.ts';
import { UpstreamError } from './upstream-error.ts';

export interface RequestOptions extends MessageHandlers {
  signal?: AbortSignal;
  silenceMs?: number;
  /** How many times a request that failed may be sent again. */
  retries?: number;
  requester?: Requester;
}

export interface AttemptOptions
  extends RequestOptions, Pick<PostOptions, 'effect' | 'finishOnceSent' | 'beforeSend'> {
  mirrored?: MirroredArgument[];
}

/** No host waits this long, and a call that is still talking is never cut. */
const SILENCE_MS = 10 * 60_000;

/** Makes one attempt at a request, in the form that the connection's era wants. */
export class Sender {
  readonly messages = new ServerMessages();
  private lastId = 0;
  private logLevel: { connection: Connection; rank: number; set: Promise<unknown> } | undefined;

  readonly nextId = (): number => ++this.lastId;

  async send(
    connection: Connection,
    method: string,
    params: JsonObject,
    options: AttemptOptions,
  ): Promise<Posted> {
    const { signal, effect = 'read', finishOnceSent, beforeSend, onProgress, requester = {} } = options;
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
          effect,
          beforeSend,
          silenceMs: options.silenceMs ?? SILENCE_MS,
          signal,
          finishOnceSent,
          onMessage: (message) => this.messages.onMessage(connection, message, options, id),
        },
      );
    } catch (error) {
      // Closing the response cancels in the modern era only. A slow change is left to finish.
      const cancels =
        error instanceof UpstreamError ? error.facts.abandoned && effect === 'read' : signal?.aborted;
      if (!modern && cancels) tell(connection, notification('notifications/cancelled', { requestId: id }));
      throw error;
    } finally {
      this.messages.end(id);
    }
  }

  /** A legacy session has one level for all clients: the lowest that any wants. The relay filters for each. */
  wantLogs(connection: Connection, level: string): Promise<unknown> | undefined {
    if (connection.server.era === 'modern' || !connection.server.capabilities['logging']) return undefined;
    const rank = LOG_LEVELS.indexOf(level);
    if (this.logLevel?.connection !== connection || rank < this.logLevel.rank) {
      const set = this.send(connection, 'logging/setLevel', { level }, { silenceMs: 5000 });
      this.logLevel = { connection, rank, set: set.catch(() => undefined) };
    }
    return this.logLevel.set;
  }
}
