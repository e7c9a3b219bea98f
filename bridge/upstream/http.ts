import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { Pool, type Dispatcher } from 'undici';
import { version } from '../../package.json';
import { MAX_MESSAGE_BYTES } from '../wire/limits.ts';
import { joined } from '../wire/lines.ts';
import type { Target } from './address.ts';
import { Connector } from './connector.ts';
import type { Network } from './network.ts';
import { certificateDemand, redirectError } from './front-door.ts';
import { answerTooLarge, upstreamError, UpstreamError } from './upstream-error.ts';

type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface StreamEvent {
  id: string | undefined;
  data: Buffer;
}

export interface HttpRequest {
  method: 'POST' | 'GET' | 'DELETE';
  headers: Record<string, string>;
  body?: string;
  /** A change takes a connection that was opened or used a moment ago, since it cannot be sent twice. */
  changes?: boolean;
  /** Zero waits for ever. */
  silenceMs: number;
  signal?: AbortSignal;
  /** Lets a request that has left run to its end after the signal has aborted. */
  finishOnceSent?: boolean;
  /** Runs when the connection is ready and the first byte is about to leave. If it throws, nothing is sent. */
  beforeSend?: () => void;
  onStreamOpen?: () => void;
  /** Returning true ends the wait for more events. */
  onEvent?: (event: StreamEvent) => boolean;
  onRetryHint?: (milliseconds: number) => void;
}

export interface HttpAnswer {
  status: number;
  headers: ResponseHeaders;
  /** Empty for an event stream. */
  body: Buffer;
  streamed: boolean;
}

const READ_CONNECTION_IDLE_MS = 10 * 60_000;
const CHANGE_CONNECTION_IDLE_MS = 500;
/** A stream that has given its reply normally ends at once, which frees its connection for reuse. */
const STREAM_END_GRACE_MS = 1000;
const MAX_REDIRECTS = 3;
const LARGE_BODY_BYTES = 65_536;
/** Never asked for, since a proxy that compresses holds events back. Some compress all the same. */
const DECODERS = new Map<unknown, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** One request's progress through undici, which reports exactly when the first byte is about to leave. */
class Transfer implements Dispatcher.DispatchHandler {
  private controller: Dispatcher.DispatchController | undefined;
  private answer: HttpAnswer | undefined;
  private chunks: Buffer[] = [];
  /** A large body of known length is copied in as it arrives, while the server is still sending the rest. */
  private body: Buffer | undefined;
  private size = 0;
  private feed: ((chunk: Buffer) => void) | undefined;
  private decoder: Transform | undefined;
  private grace: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: string,
    private readonly request: HttpRequest,
    private readonly resolve: (answer: HttpAnswer) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    request.signal?.addEventListener('abort', this.onAbort);
  }

  private readonly onAbort = (): void => {
    if (this.controller && this.request.finishOnceSent) return;
    this.reject(this.request.signal?.reason);
    this.controller?.abort(new Error('cancelled'));
  };

  onRequestStart(controller: Dispatcher.DispatchController): void {
    try {
      this.request.signal?.throwIfAborted();
      this.request.beforeSend?.();
      this.controller = controller;
    } catch (error) {
      this.reject(error);
      controller.abort(new Error('cancelled'));
    }
  }

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: ResponseHeaders): void {
    if (status < 200) return;
    const streamed = status === 200 && /^text\/event-stream/i.test(String(headers['content-type']));
    const answer = { status, headers, body: Buffer.alloc(0), streamed };
    this.answer = answer;
    this.decoder = DECODERS.get(headers['content-encoding']?.toString().toLowerCase())?.()
      .on('data', (chunk: Buffer) => this.take(chunk))
      .on('end', () => this.finish())
      // What could not be decoded is no reply, and the status still counts.
      .on('error', () => {
        this.finish();
        controller.abort(new Error('undecodable'));
      });
    const length = streamed || this.decoder ? 0 : Number(headers['content-length']);
    if (length > MAX_MESSAGE_BYTES) return this.refuseSize();
    if (length > LARGE_BODY_BYTES) this.body = Buffer.allocUnsafe(length);
    if (!streamed) return;
    const onEvent = ({ id, data }: EventSourceMessage): void => {
      this.size = 0;
      if (this.grace || !this.request.onEvent?.({ id, data: Buffer.from(data, 'latin1') })) return;
      this.resolve(answer);
      this.grace = setTimeout(
        () => this.controller?.abort(new Error('answered')),
        STREAM_END_GRACE_MS,
      ).unref();
    };
    const parser = createParser({ onEvent, onRetry: this.request.onRetryHint });
    // One character a byte, so that an event's bytes come back exactly and are never decoded.
    this.feed = (chunk) => parser.feed(chunk.toString('latin1'));
    this.request.onStreamOpen?.();
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.decoder) this.decoder.write(chunk);
    else this.take(chunk);
  }

  onResponseEnd(): void {
    if (this.decoder) this.decoder.end();
    else this.finish();
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: NodeJS.ErrnoException): void {
    this.release();
    const delivered = this.controller !== undefined;
    if (error instanceof UpstreamError) this.reject(error);
    else if (!delivered && this.request.signal?.aborted) this.reject(this.request.signal.reason);
    else if (/TIMEOUT/.test(error.code ?? ''))
      this.reject(
        upstreamError('no-answer', (say) => say.silent(this.host), { delivered, abandoned: delivered }),
      );
    else
      this.reject(
        certificateDemand(this.host, error.code) ??
          upstreamError('connection-lost', (say) => say.connectionLost(this.host), {
            delivered,
            retryable: true,
          }),
      );
  }

  private take(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > MAX_MESSAGE_BYTES) this.refuseSize();
    else if (this.feed) this.feed(chunk);
    else if (this.body) chunk.copy(this.body, this.size - chunk.length);
    else this.chunks.push(chunk);
  }

  private finish(): void {
    this.release();
    if (this.answer)
      this.resolve({ ...this.answer, body: this.body?.subarray(0, this.size) ?? joined(this.chunks) });
  }

  /** A compressed body may have arrived whole by now, and then there is nothing left to abort. */
  private refuseSize(): void {
    const error = answerTooLarge(this.host);
    this.release();
    this.reject(error);
    this.controller?.abort(error);
  }

  private release(): void {
    this.decoder?.destroy();
    clearTimeout(this.grace);
    this.request.signal?.removeEventListener('abort', this.onAbort);
  }
}

/** HTTP to one instance with one token. It never repeats a request that the server may have acted on. */
export class HttpClient {
  readonly host: string;
  private readonly url: URL;
  private readonly headers: Record<string, string>;
  private readonly connector: Connector;
  private pools: { reads: Pool; changes: Pool };
  /** Replaced pools whose last requests are still under way. */
  private readonly retired = new Set<Pool>();

  constructor(target: Target, network: Network) {
    this.url = new URL(target.url);
    this.host = this.url.host;
    const extra = Object.entries(target.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    this.headers = {
      // Firewalls refuse a request that has none.
      'user-agent': `Trackily-Bridge/${version}`,
      ...Object.fromEntries(extra),
      authorization: `Bearer ${target.token}`,
    };
    this.connector = new Connector(target, network);
    this.pools = this.newPools();
  }

  /** A redirect is never remembered, even a permanent one: a maintenance page may be lifted. */
  async send(request: HttpRequest): Promise<HttpAnswer> {
    let url = this.url;
    for (let hops = 0; ; hops++) {
      const answer = await this.dispatch(url, request);
      const { status, headers } = answer;
      if (status < 300 || status >= 400) return answer;
      const next = URL.parse(String(headers['location'] ?? ''), url.href) ?? url;
      // 307 and 308 promise that the request was not acted on. So does a web server's 301 that adds a slash.
      const unrun = status === 307 || status === 308 || (status === 301 && next.href === `${url.href}/`);
      if (next.origin !== url.origin || !unrun || hops === MAX_REDIRECTS)
        throw redirectError(this.host, status, next);
      url = next;
    }
  }

  /** Later requests take new connections; those under way finish. After sleep, idle ones are often dead. */
  dropIdleConnections(): void {
    if (this.pools.reads.destroyed) return;
    for (const pool of Object.values(this.pools)) {
      this.retired.add(pool);
      pool.close(() => this.retired.delete(pool));
    }
    this.pools = this.newPools();
  }

  async destroy(): Promise<void> {
    await Promise.all([...Object.values(this.pools), ...this.retired].map((pool) => pool.destroy()));
  }

  private newPools(): { reads: Pool; changes: Pool } {
    const pool = (idleMs: number): Pool =>
      new Pool(this.url.origin, {
        connect: this.connector.connect,
        keepAliveTimeout: idleMs,
        keepAliveMaxTimeout: idleMs,
      });
    return { reads: pool(READ_CONNECTION_IDLE_MS), changes: pool(CHANGE_CONNECTION_IDLE_MS) };
  }

  private dispatch(url: URL, request: HttpRequest): Promise<HttpAnswer> {
    return new Promise((resolve, reject) => {
      request.signal?.throwIfAborted();
      const { method, body, silenceMs } = request;
      const headers = { ...request.headers, ...this.headers };
      (request.changes ? this.pools.changes : this.pools.reads).dispatch(
        {
          path: url.pathname + url.search,
          method,
          headers,
          body,
          headersTimeout: silenceMs,
          bodyTimeout: silenceMs,
          idempotent: false,
        },
        new Transfer(this.host, request, resolve, reject),
      );
    });
  }
}
