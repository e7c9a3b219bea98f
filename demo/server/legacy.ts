import type { ServerResponse } from 'node:http';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { identity, type Instance, invalidParams, type Scopes } from './instance.ts';
import { complete, getPrompt, instructions, promptList } from './prompts.ts';
import { listResources, readResource, resourceTemplates } from './resources.ts';

export const legacyVersion = '2025-06-18';

type Params = Record<string, unknown>;
type Method = (instance: Instance, params: Params, scopes: Scopes) => object | Promise<object>;
type Chunk = string | Buffer;

const logLevels: readonly unknown[] = [
  'debug',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
];

const methods = new Map<string, Method>(
  Object.entries<Method>({
    initialize: () => ({
      protocolVersion: legacyVersion,
      capabilities: {
        resources: { subscribe: false, listChanged: false },
        tools: { listChanged: false },
        prompts: { listChanged: false },
        logging: {},
      },
      serverInfo: identity,
      instructions,
    }),
    ping: () => ({}),
    'tools/list': (instance, _params, scopes) => instance.listTools('legacy', scopes),
    'tools/call': (instance, params, scopes) => instance.callTool(scopes, params),
    'resources/list': ({ data }) => listResources(data),
    'resources/templates/list': () => resourceTemplates,
    'resources/read': ({ data }, { uri }) => {
      const result = readResource(data, uri);
      if (!result) throw new ProtocolError(-32002, `Resource not found: ${String(uri)}`);
      return result;
    },
    'prompts/list': () => promptList,
    'prompts/get': (_instance, params) => getPrompt(params),
    'completion/complete': ({ data }, params) => complete(data, params),
    // With JSON replies only, there is no stream to log on, so the level has nothing to filter.
    'logging/setLevel': (_instance, { level }) => {
      if (!logLevels.includes(level)) throw invalidParams(`Unknown log level: ${String(level)}`);
      return {};
    },
  }),
);

/** Large results that are served again, the tool list and click pages, are encoded once. */
const encoded = new WeakMap<object, Buffer>();

function encode(result: object): Chunk {
  const known = encoded.get(result);
  if (known) return known;
  const text = JSON.stringify(result);
  if (text.length < 8192) return text;
  const bytes = Buffer.from(text);
  encoded.set(result, bytes);
  return bytes;
}

export function errorReply(id: unknown, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });
}

export function sendJson(response: ServerResponse, status: number, ...chunks: Chunk[]): void {
  const length = chunks.reduce((sum, chunk) => sum + Buffer.byteLength(chunk), 0);
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': length });
  response.cork();
  for (const chunk of chunks) response.write(chunk);
  response.end();
}

async function answer(instance: Instance, scopes: Scopes, message: unknown): Promise<Chunk[]> {
  const { id, method, params } = (message ?? {}) as { id?: unknown; method?: unknown; params?: Params };
  if (typeof method !== 'string')
    return [errorReply(id ?? null, ProtocolErrorCode.InvalidRequest, 'Invalid request')];
  if (id === undefined) return [];
  const run = methods.get(method);
  if (!run) return [errorReply(id, ProtocolErrorCode.MethodNotFound, `Method not found: ${method}`)];
  try {
    const result = encode(await run(instance, params ?? {}, scopes));
    const head = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`;
    return typeof result === 'string' ? [`${head}${result}}`] : [head, result, '}'];
  } catch (error) {
    if (error instanceof ProtocolError) return [errorReply(id, error.code, error.message)];
    throw error;
  }
}

/** Trackily as its protocol page describes it: JSON replies, no session, arrays answered in order. */
export async function serveLegacy(
  instance: Instance,
  scopes: Scopes,
  body: unknown,
  response: ServerResponse,
): Promise<void> {
  const isArray = Array.isArray(body) && body.length > 0;
  const chunks: Chunk[] = [];
  for (const message of isArray ? body : [body]) {
    const reply = await answer(instance, scopes, message);
    if (chunks.length > 0 && reply.length > 0) chunks.push(',');
    chunks.push(...reply);
  }
  if (chunks.length === 0) response.writeHead(202).end();
  else sendJson(response, 200, ...(isArray ? ['[', ...chunks, ']'] : chunks));
}
