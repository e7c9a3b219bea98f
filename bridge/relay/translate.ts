import type { ServerDescription } from '../upstream/handshake.ts';
import { ttlOf } from '../upstream/result-cache.ts';
import {
  jsonBytes,
  listOf,
  objectOf,
  stringify,
  textOf,
  without,
  type Json,
  type JsonObject,
} from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { LIST_METHODS, META, metaOf, type Era } from '../wire/protocol.ts';
import { ERROR, isErrorReply, holdsObject, textResult, type Reply } from '../wire/rpc.ts';
import type { Client } from './client.ts';

const MODERN_ONLY = new Set(['resultType', 'ttlMs', 'cacheScope']);
const ALL_CONTENT_SINCE = '2025-06-18';
/** The protocol version that brought each kind of content. */
const CONTENT_SINCE = new Map([
  ['audio', '2025-03-26'],
  ['resource_link', ALL_CONTENT_SINCE],
]);

export function isCacheable(method: string): boolean {
  return LIST_METHODS.has(method) || method === 'resources/read' || method === 'server/discover';
}

function errorFor(era: Era, serverEra: Era | undefined, method: string, error: JsonObject): JsonObject {
  const code = Number(error['code']);
  if (era === 'modern' && code === ERROR.legacyResourceMissing) {
    return { ...error, code: method.startsWith('resources/') ? ERROR.invalidParams : ERROR.serverSpecific };
  }
  // These codes have fixed meanings since 2026-07-28. From upstream they are either private, or about our own leg.
  const reserved = code <= -32020 && code >= -32099;
  const meansTheSame = serverEra === 'modern' ? code === ERROR.missingCapability : era === 'legacy';
  if (!reserved || meansTheSame) return error;
  return { ...error, code: ERROR.serverSpecific, data: { code, data: error['data'] } };
}

function contentFor(version: string, block: Json): Json {
  const { type, uri, name } = objectOf(block);
  if (version >= (CONTENT_SINCE.get(textOf(type)) ?? '')) return block;
  const text =
    type === 'audio' ? '(Audio, which this app cannot receive.)' : `${textOf(name)}: ${textOf(uri)}`;
  return { type: 'text', text };
}

function legacyToolResult(result: JsonObject, version: string): JsonObject {
  const { structuredContent, ...rest } = result;
  const bare = structuredContent !== undefined && !holdsObject(structuredContent);
  if (!bare && version >= ALL_CONTENT_SINCE) return result;
  const content = listOf(parseRaw(result['content'])).map((block) => contentFor(version, block));
  if (!bare) return { ...result, content };
  // A legacy client rejects structured content that is not an object, so it gets the same as text.
  const hasText = content.some((block) => objectOf(block)['type'] === 'text');
  return {
    ...rest,
    content: hasText ? content : [...content, { type: 'text', text: stringify(structuredContent) }],
  };
}

function legacyPrompt(result: JsonObject, version: string): JsonObject {
  if (version >= ALL_CONTENT_SINCE) return result;
  const messages = listOf(parseRaw(result['messages']))
    .map(objectOf)
    .map((message) => ({ ...message, content: contentFor(version, message['content'] ?? null) }));
  return { ...result, messages };
}

export function resultFor(
  { era, version }: Pick<Client, 'era' | 'version'>,
  server: ServerDescription,
  method: string,
  result: JsonObject,
): JsonObject {
  if (era === 'modern') {
    const hints = isCacheable(method) && {
      ttlMs: ttlOf(result),
      cacheScope: result['cacheScope'] === 'public' ? 'public' : 'private',
    };
    return {
      ...result,
      resultType: 'complete',
      ...hints,
      _meta: { [META.serverInfo]: server.serverInfo, ...metaOf(result) },
    };
  }
  let legacy = result;
  if ('resultType' in result || server.era === 'modern') {
    const meta = without(metaOf(result), (key) => key === META.serverInfo);
    legacy = {
      ...without(result, (key) => MODERN_ONLY.has(key)),
      _meta: Object.keys(meta).length > 0 ? meta : undefined,
    };
  }
  if (method === 'prompts/get') return legacyPrompt(legacy, version);
  return method === 'tools/call' ? legacyToolResult(legacy, version) : legacy;
}

/** The call has run, so the model must hear that rather than meet the host's opaque failure and try again. */
function limitSize(client: Client, reply: Reply): Reply {
  if (client.maxResultBytes === Infinity || !reply.result) return reply;
  const bytes = jsonBytes(reply.result);
  if (bytes <= client.maxResultBytes) return reply;
  const sizeText = (size: number): string =>
    size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
  const text = `The call ${isErrorReply(reply) ? 'failed' : 'ran'}, but its result (${sizeText(bytes)}) is over the ${sizeText(client.maxResultBytes)} that ${client.app} accepts. If it changed something, do not repeat it. If it was a read, ask for less: a smaller limit, a shorter period, or one campaign at a time.`;
  return textResult(text, { isError: true });
}

/** A server's reply, or ours, as this client's era and habits need it. */
export function replyFor(client: Client, server: ServerDescription, method: string, reply: Reply): Reply {
  const { result, error } = method === 'tools/call' ? limitSize(client, reply) : reply;
  return result
    ? { result: resultFor(client, server, method, result) }
    : { error: errorFor(client.era, server.era, method, error) };
}
