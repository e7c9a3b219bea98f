import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { MAX_MESSAGE_BYTES } from '../wire/limits.ts';
import { joined } from '../wire/lines.ts';
import type { Effect } from './connection-pool.ts';
import { certificateDemand } from './proxy-refusals.ts';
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
  /** A read, unless given. It decides which connections will do. */
  effect?: Effect;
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

/** A stream that has given its reply normally ends at once, which frees its connection for reuse. */
const STREAM_END_GRACE_MS = 1000;

const LARGE_BODY_BYTES = 65_536;
/** Never asked for, since a proxy that compresses holds events back. Some compress all the same. */
const DECODERS = new Map<unknown, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** One request's progress through undici, which reports exactly when the first byte is about to leave. */
export class Transfer implements Dispatcher.DispatchHandler {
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
    /** The connection has finished with the request. */
    private readonly ended: () => void,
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
    this.ended();
    if (this.decoder) this.decoder.end();
    else this.finish();
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: NodeJS.ErrnoException): void {
    this.ended();
    this.cleanUp();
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
    this.cleanUp();
    if (this.answer)
      this.resolve({ ...this.answer, body: this.body?.subarray(0, this.size) ?? joined(this.chunks) });
  }

  /** A compressed body may have arrived whole by now, and then there is nothing left to abort. */
  private refuseSize(): void {
    const error = answerTooLarge(this.host);
    this.cleanUp();
    this.reject(error);
    this.controller?.abort(error);
  }

  private cleanUp(): void {
    this.decoder?.destroy();
    clearTimeout(this.grace);
    this.request.signal?.removeEventListener('abort', this.onAbort);
  }
}
