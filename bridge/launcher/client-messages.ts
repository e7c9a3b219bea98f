import { limitsOfClient, type HostLimits } from '../../common/host-limits.ts';
import {
  isObject,
  listOf,
  objectOf,
  RawJson,
  stringify,
  textOf,
  type Json,
  type JsonObject,
} from '../wire/json.ts';
import { MAX_MESSAGE_BYTES, MAX_OPEN_REQUESTS, MAX_REQUEST_VALUES } from '../wire/limits.ts';
import { JsonError, JsonLimitError, parseJson, parseRaw, tryParseJson } from '../wire/parse-json.ts';
import { META, metaOf } from '../wire/protocol.ts';
import { ERROR, errorReply, holdsObject, isRequestId, type Reply, type RequestId } from '../wire/rpc.ts';

export interface ClientRequest {
  kind: 'request';
  id: RequestId;
  method: string;
  /** Parsed one level deep. */
  params: JsonObject;
  line: Buffer;
}

export type ClientMessage =
  | ClientRequest
  | { kind: 'notification'; method: string; params: JsonObject; line: Buffer }
  | { kind: 'invalid'; id: RequestId | undefined; reply: Reply }
  | { kind: 'ignored' };

function invalid(id: Json | undefined, code: number, cause: string): ClientMessage {
  const reply = errorReply(code, `The message was refused because ${cause}. Nothing ran.`);
  return { kind: 'invalid', id: isRequestId(id) ? id : undefined, reply };
}

const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const LEADING_ID = new RegExp(String.raw`^\s*\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*\s*${ID}\s*,`);
const TRAILING_ID = new RegExp(String.raw`,\s*${ID}(?:\s*,\s*"\w+"\s*:\s*"[^"\\]*")*\s*\}\s*$`);

/** Clients put the id before or after the params, so even a message that cannot be read can get its reply. */
function idAtEitherEnd(head: Buffer, tail: Buffer): Json | undefined {
  const id = (LEADING_ID.exec(head.toString()) ?? TRAILING_ID.exec(tail.toString()))?.[1];
  return id === undefined ? undefined : tryParseJson(id);
}

export function overlongMessage(head: Buffer, tail: Buffer): ClientMessage {
  return invalid(
    idAtEitherEnd(head, tail),
    ERROR.invalidRequest,
    `it is over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`,
  );
}

function classify(message: Json, line: Buffer): ClientMessage {
  if (!isObject(message)) return invalid(undefined, ERROR.invalidRequest, 'it is not a JSON object');
  const { id, method, params } = message;
  // We ask clients nothing, so a reply from one answers nothing.
  if (method === undefined && ('result' in message || 'error' in message)) return { kind: 'ignored' };
  if (typeof method !== 'string') return invalid(id, ERROR.invalidRequest, 'it names no method');
  if (params !== undefined && params !== null && !holdsObject(params)) {
    return invalid(id, ERROR.invalidParams, 'its params are not an object');
  }
  if (id === undefined) return { kind: 'notification', method, params: objectOf(params), line };
  if (!isRequestId(id)) return invalid(id, ERROR.invalidRequest, 'its id is neither a string nor a number');
  return { kind: 'request', id, method, params: objectOf(params), line };
}

/** An array is a batch, which 2025-03-26 clients may send. */
export function readClientLine(line: Buffer): ClientMessage | ClientMessage[] {
  try {
    const message = parseJson(line, { levels: 2, maxValues: MAX_REQUEST_VALUES });
    if (!Array.isArray(message)) return classify(message, line);
    if (message.length === 0 || message.length > MAX_OPEN_REQUESTS)
      return invalid(undefined, ERROR.invalidRequest, `a batch holds 1 to ${MAX_OPEN_REQUESTS} messages`);
    return listOf(parseJson(line, { levels: 1 })).map((element) => {
      const own = Buffer.from(`${stringify(element)}\n`);
      return classify(element instanceof RawJson ? parseJson(own, { levels: 2 }) : element, own);
    });
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    if (line.length < 256 && line.toString().trim() === '') return { kind: 'ignored' };
    const code = error instanceof JsonLimitError ? ERROR.invalidRequest : ERROR.parse;
    return invalid(idAtEitherEnd(line.subarray(0, 256), line.subarray(-256)), code, error.message);
  }
}

/** Undefined if the request does not say who makes it. */
export function hostOf({ params }: ClientRequest): HostLimits | undefined {
  const info = params['clientInfo'] ?? metaOf(params)[META.clientInfo];
  return info ? limitsOfClient(textOf(objectOf(parseRaw(info))['name'])) : undefined;
}
