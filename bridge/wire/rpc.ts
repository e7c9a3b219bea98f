import { ExactNumber, isObject, RawJson, type Json, type JsonObject } from './json.ts';
import { ProtocolErrorCode } from './sdk-constants.ts';

export type RequestId = string | number | ExactNumber;

/** A reply without its envelope. A result's large members may still be `RawJson`. */
export type Reply = { result: JsonObject; error?: undefined } | { error: JsonObject; result?: undefined };

export const ERROR = {
  parse: ProtocolErrorCode.ParseError,
  invalidRequest: ProtocolErrorCode.InvalidRequest,
  methodNotFound: ProtocolErrorCode.MethodNotFound,
  invalidParams: ProtocolErrorCode.InvalidParams,
  internal: ProtocolErrorCode.InternalError,
  legacyResourceMissing: ProtocolErrorCode.ResourceNotFound,
  missingCapability: ProtocolErrorCode.MissingRequiredClientCapability,
  unsupportedVersion: ProtocolErrorCode.UnsupportedProtocolVersion,
  legacyUrlRequired: ProtocolErrorCode.UrlElicitationRequired,
  /** The SDK does not export this one. */
  headerMismatch: -32020,
  /** Ours lie outside the range that JSON-RPC and MCP reserve. */
  endedByBridge: -31000,
  serverSpecific: -31001,
} as const;

export function isRequestId(value: Json | undefined): value is RequestId {
  return typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber;
}

export function errorReply(code: number, message: string, data?: Json): Reply {
  return { error: { code, message, data } };
}

export function textResult(text: string, rest: JsonObject = {}): { result: JsonObject } {
  return { result: { content: [{ type: 'text', text }], ...rest } };
}

/** With no id the member is left out: clients reject `null`. */
export function replyMessage(id: RequestId | undefined, reply: Reply): JsonObject {
  return { jsonrpc: '2.0', id, ...reply };
}

export function notification(method: string, params?: JsonObject): JsonObject {
  return { jsonrpc: '2.0', method, params };
}

export function isErrorReply(reply: Reply): boolean {
  return reply.error !== undefined || reply.result['isError'] === true;
}

/** Tells an object from other values even while it is unparsed. */
export function holdsObject(value: Json | undefined): boolean {
  return value instanceof RawJson ? value.bytes[0] === 0x7b : isObject(value);
}
