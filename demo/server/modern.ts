import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  type CallToolRequest,
  type CallToolResult,
  createMcpHandler,
  createRequestStateCodec,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  McpServer,
  ResourceNotFoundError,
  type ServerContext,
  type ServerNotifier,
  type ServerOptions,
} from '@modelcontextprotocol/server';
import type { ToolCall } from './confirmations.ts';
import { identity, type Instance, invalidParams, type Scopes } from './instance.ts';
import { complete, getPrompt, instructions, promptList } from './prompts.ts';
import { listResources, readResource, resourcesOf, resourceTemplates } from './resources.ts';
import { catalogue } from './tools/catalogue.ts';
import { type Call, textResult } from './tools/tool.ts';

export const modernVersion = '2026-07-28';

const states = createRequestStateCodec<ToolCall>({ key: randomBytes(32) });

const options: ServerOptions = {
  instructions,
  capabilities: {
    tools: { listChanged: true },
    resources: { subscribe: true, listChanged: true },
    prompts: { listChanged: false },
    completions: {},
    logging: {},
  },
  cacheHints: {
    'server/discover': { ttlMs: 60_000, cacheScope: 'public' },
    'tools/list': { ttlMs: 60_000, cacheScope: 'private' },
    'prompts/list': { ttlMs: 60_000, cacheScope: 'public' },
    'resources/templates/list': { ttlMs: 60_000, cacheScope: 'public' },
    'resources/list': { ttlMs: 5000, cacheScope: 'private' },
    'resources/read': { ttlMs: 0, cacheScope: 'private' },
  },
  requestState: { verify: (state, context) => states.verify(state, context) },
};

/** The SDK checks Mcp-Param headers against this, so 181 tools need not be registered for each request. */
class CatalogueServer extends McpServer {
  override toolInputSchemaJson(name: string): Record<string, unknown> | undefined {
    return catalogue.get(name)?.listed.modern.inputSchema;
  }
}

async function callTool(
  instance: Instance,
  scopes: Scopes,
  params: CallToolRequest['params'],
  { mcpReq: request, http }: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const asked: ToolCall = { tool: params.name, arguments: params.arguments ?? {} };
  const progressToken = request._meta?.progressToken;
  const call: Call = {
    signal: request.signal,
    async report(progress, total, message) {
      await request.log('info', message, 'reports');
      if (progressToken === undefined) return;
      await request.notify({
        method: 'notifications/progress',
        params: { progressToken, progress, total, message },
      });
    },
  };
  const state = request.requestState<ToolCall>();
  if (state && !isDeepStrictEqual(state, asked))
    throw invalidParams('This requestState belongs to another call');
  const response = inputResponse(request.inputResponses, 'operator');
  if (state && response.kind === 'elicit') {
    if (response.action === 'accept')
      return instance.callTool(scopes, params, { ...call, answer: response.content ?? {} });
    return textResult(JSON.stringify({ success: false, operator_answer: response.action }));
  }
  return instance.callTool(scopes, params, call, {
    origin: String(http?.authInfo?.extra?.origin),
    ask: async (question) =>
      inputRequired({
        inputRequests: { operator: question },
        requestState: await states.mint(asked),
      }),
  });
}

function serverFor(instance: Instance, scopes: Scopes): McpServer {
  const { data } = instance;
  const product = new CatalogueServer(identity, options);
  const { server } = product;
  server.setRequestHandler('tools/list', () => instance.listTools('modern', scopes));
  server.setRequestHandler('tools/call', ({ params }, context) =>
    callTool(instance, scopes, params, context),
  );
  server.setRequestHandler('resources/list', () => listResources(data));
  server.setRequestHandler('resources/templates/list', () => resourceTemplates);
  server.setRequestHandler('resources/read', ({ params }) => {
    const result = readResource(data, params.uri);
    if (!result) throw new ResourceNotFoundError(params.uri);
    return result;
  });
  server.setRequestHandler('prompts/list', () => promptList);
  server.setRequestHandler('prompts/get', ({ params }) => getPrompt(params));
  server.setRequestHandler('completion/complete', ({ params }) => complete(data, params));
  return product;
}

/** Returns a function that announces the resources that differ since it was last called. */
function changeAnnouncer({ data }: Instance, notify: ServerNotifier): () => void {
  const snapshot = (): Map<string, string> =>
    new Map(resourcesOf(data).map(({ uri, value }) => [uri, JSON.stringify(value())]));
  let last = { texts: snapshot(), list: listResources(data) };
  return () => {
    const now = { texts: snapshot(), list: listResources(data) };
    for (const uri of new Set([...last.texts.keys(), ...now.texts.keys()])) {
      if (last.texts.get(uri) !== now.texts.get(uri)) notify.resourceUpdated(uri);
    }
    if (!isDeepStrictEqual(last.list, now.list)) notify.resourcesChanged();
    last = now;
  };
}

export interface ModernEra {
  serve(
    request: IncomingMessage,
    response: ServerResponse,
    body: unknown,
    caller: { token: string; scopes: Scopes; origin: string },
  ): Promise<void>;
  announceChanges(): void;
  announceTools(): void;
  close(): Promise<void>;
}

/** A stateless Trackily on the official SDK. It refuses clients of the legacy era. */
export function startModernEra(instance: Instance): ModernEra {
  const handler = createMcpHandler(({ authInfo }) => serverFor(instance, authInfo?.extra?.scopes as Scopes), {
    legacy: 'reject',
  });
  const serve = toNodeHandler(handler);
  return {
    serve(request, response, body, { token, scopes, origin }) {
      const auth = { token, clientId: 'autopilot', scopes: [...scopes], extra: { scopes, origin } };
      return serve(Object.assign(request, { auth }), response, body);
    },
    announceChanges: changeAnnouncer(instance, handler.notify),
    announceTools: () => handler.notify.toolsChanged(),
    close: () => handler.close(),
  };
}
