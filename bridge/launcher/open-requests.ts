import { jsonPieces, stringify, type Json } from '../wire/json.ts';
import { MAX_MESSAGE_BYTES, MAX_OPEN_REQUESTS } from '../wire/limits.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import type { Era } from '../wire/protocol.ts';
import { ERROR, errorReply, replyMessage, type Reply, type RequestId } from '../wire/rpc.ts';
import type { Respond } from './batch.ts';
import type { ClientRequest } from './client-messages.ts';

/** Open requests are kept whole, to be sent again if the app goes away. */
const MAX_OPEN_BYTES = 4 * MAX_MESSAGE_BYTES;

/**
 * `queued`: the app has not had it. `forwarded`: the app has it, and has sent no change for it.
 * `waiting`: it is before the person. `sent`: a change has left for Trackily. `asking`: both.
 */
type Stage = 'queued' | 'forwarded' | 'waiting' | 'sent' | 'asking';

export interface OpenRequest {
  readonly number: number;
  readonly request: ClientRequest;
  readonly respond: Respond;
  stage: Stage;
  /** It has already outlived one app. */
  repeated: boolean;
  /** The client has had a notification for it, so a subscription is acknowledged. */
  notified: boolean;
}

export function replyLine(id: RequestId | undefined, reply: Reply, era: Era = 'legacy'): (string | Buffer)[] {
  const typed =
    era === 'modern' && reply.result ? { result: { ...reply.result, resultType: 'complete' } } : reply;
  return jsonPieces(replyMessage(id, typed), '\n');
}

/** The requests that still owe the client a reply. Each is settled once. */
export class OpenRequests {
  private readonly byNumber = new Map<number, OpenRequest>();
  private readonly byId = new Map<string, OpenRequest>();
  private lastNumber = 0;
  private bytes = 0;
  private emptied: (() => void) | undefined;

  get size(): number {
    return this.byNumber.size;
  }

  refusalOf({ id, method, line }: ClientRequest): Reply | undefined {
    if (this.withId(id))
      return errorReply(ERROR.invalidRequest, 'Another open request has this id. Nothing ran.');
    if (this.byNumber.size >= MAX_OPEN_REQUESTS)
      return new BridgeError('rate-limited', `${MAX_OPEN_REQUESTS} requests are already open.`).replyTo(
        method,
      );
    if (this.bytes + line.length > MAX_OPEN_BYTES)
      return new BridgeError(
        'rate-limited',
        `Open requests may total ${MAX_OPEN_BYTES / 2 ** 20} MiB.`,
      ).replyTo(method);
    return undefined;
  }

  allSettled(): Promise<void> {
    return new Promise((resolve) => (this.byNumber.size === 0 ? resolve() : (this.emptied = resolve)));
  }

  nextNumber(): number {
    return ++this.lastNumber;
  }

  add(request: ClientRequest, respond: Respond): OpenRequest {
    const open: OpenRequest = {
      number: this.nextNumber(),
      request,
      respond,
      stage: 'queued',
      repeated: false,
      notified: false,
    };
    this.bytes += request.line.length;
    this.byNumber.set(open.number, open);
    this.byId.set(stringify(request.id), open);
    return open;
  }

  numbered(number: number): OpenRequest | undefined {
    return this.byNumber.get(number);
  }

  withId(id: Json | undefined): OpenRequest | undefined {
    return id === undefined ? undefined : this.byId.get(stringify(id));
  }

  all(): OpenRequest[] {
    return [...this.byNumber.values()];
  }

  settle(open: OpenRequest, line?: (string | Buffer)[]): void {
    open.respond(line);
    this.byNumber.delete(open.number);
    this.byId.delete(stringify(open.request.id));
    this.bytes -= open.request.line.length;
    if (this.byNumber.size === 0) this.emptied?.();
  }
}
