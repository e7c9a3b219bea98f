import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const json = (message: unknown) => (typeof message === 'string' ? message : JSON.stringify(message));

/** One HTTP request, and the ways to answer it. Wherever a message is taken, a string is sent as it is. */
export class Received {
  /** The parsed body, or `{}` without one. */
  readonly message;
  /** Whether the bridge hung up before the answer was whole. */
  aborted = false;

  constructor(
    /** The JSON-RPC method; `GET` or `DELETE`; or `response` for a reply to the server's own request. */
    readonly method: string,
    readonly body: string,
    readonly headers: IncomingHttpHeaders,
    readonly response: ServerResponse,
  ) {
    this.message = JSON.parse(body || '{}');
    response.on('close', () => (this.aborted = !response.writableEnded));
  }

  get params() {
    return this.message.params ?? {};
  }

  /** Ends the response: as JSON, or as the last event of a stream that was begun. */
  send(message: unknown, status = 200, headers = {}) {
    if (this.response.headersSent) return void this.event(message).response.end();
    this.response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(json(message));
  }

  reply(result: unknown) {
    this.send(`{"jsonrpc":"2.0","id":${JSON.stringify(this.message.id)},"result":${json(result)}}`);
  }

  fail(code: number, message = 'Scripted failure', { status = 200, data = undefined } = {}) {
    this.send({ jsonrpc: '2.0', id: this.message.id ?? null, error: { code, message, data } }, status);
  }

  stream() {
    if (!this.response.headersSent) {
      this.response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    }
    return this;
  }

  event(message: unknown) {
    this.stream().response.write(`data: ${json(message)}\n\n`);
    return this;
  }

  notify(method: string, params = {}) {
    return this.event({ jsonrpc: '2.0', method, params });
  }

  reset() {
    this.response.destroy();
  }
}

/** What it returns is sent as the result. If it returns nothing, it answers by itself, or leaves a stall. */
type Handler = (received: Received) => unknown;

interface Script {
  /** What the server calls itself. */
  name?: string;
  era?: 'legacy' | 'modern';
  /** Legacy only: give a session id, and answer 404 to one that is not in `server.sessionIds`. */
  sessions?: boolean;
  /** Legacy only: the version that `initialize` answers. */
  version?: string;
  tools?: object[];
  capabilities?: object;
  instructions?: string;
  /** By `Received.method`, in place of the built-in answer. `server.standard(received)` gives that one. */
  on?: Record<string, Handler>;
  /** Stands before the server, as a proxy does. A request that it answers goes no further. */
  front?: (request: IncomingMessage, response: ServerResponse) => unknown;
  tls?: ServerOptions;
}

export const readTool = (name: string, more = {}) => ({
  name,
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
  ...more,
});

export const textResult = (words: string) => ({ content: [{ type: 'text', text: words }] });

/**
 * A real MCP server on loopback, fit for `bridge.add(server)`, that stops with the test. Every field of the
 * script can be changed on it while it runs. By default `tools/call` answers its arguments as JSON text.
 */
export async function startScriptedServer(script: Script = {}) {
  const listener = script.tls ? createSecureServer(script.tls) : createServer();
  const serverInfo = { name: script.name ?? 'scripted', version: '1' };
  let port = 0;

  const server = {
    era: 'legacy' as Script['era'],
    version: '2025-11-25',
    tools: [readTool('get_echo')] as object[],
    capabilities: { tools: {} } as object,
    on: {} as Record<string, Handler>,
    ...script,
    url: '',
    token: 'scripted-token-0123456789abcdef',
    sessionIds: new Set<string>(),
    requests: [] as Received[],
    received: (method: string) => server.requests.filter((each) => each.method === method),

    standard(received: Received) {
      const { method, params, response } = received;
      const { capabilities, instructions } = server;
      const modern = server.era === 'modern';
      if (method === 'GET' || method === 'DELETE') return void response.writeHead(405).end();
      if (method === 'response' || !('id' in received.message)) return void response.writeHead(202).end();
      if (method === 'server/discover' && modern) {
        const _meta = { 'io.modelcontextprotocol/serverInfo': serverInfo };
        return { supportedVersions: ['2026-07-28'], capabilities, instructions, _meta };
      }
      if (method === 'initialize' && !modern) {
        if (server.sessions) {
          const id = `session-${server.requests.length}`;
          server.sessionIds.add(id);
          response.setHeader('mcp-session-id', id);
        }
        return { protocolVersion: server.version, capabilities, instructions, serverInfo };
      }
      if (method === 'tools/list') return { tools: server.tools };
      if (method === 'tools/call') return textResult(JSON.stringify(params.arguments ?? {}));
      if (method === 'ping' && !modern) return {};
      return received.fail(-32601, 'Method not found', { status: modern ? 404 : 200 });
    },

    /** Listens again on the same port after `stop`. */
    async start() {
      await once(listener.listen(port, '127.0.0.1'), 'listening');
      port = listener.address().port;
      server.url = `${script.tls ? 'https' : 'http'}://127.0.0.1:${port}/mcp`;
    },

    async stop() {
      const closed = new Promise((resolve) => listener.close(resolve));
      listener.closeAllConnections();
      await closed;
    },
  };

  /** What a server of this era answers to a request that is not of its era or session. */
  function refuse(received: Received) {
    const { headers, method } = received;
    const version = headers['mcp-protocol-version'];
    if (server.era === 'modern' && version !== '2026-07-28') {
      const data = { supported: ['2026-07-28'], requested: version ?? received.params.protocolVersion };
      received.fail(-32022, 'Unsupported protocol version', { status: 400, data });
    } else if (server.era === 'legacy' && version === '2026-07-28' && !server.on['server/discover']) {
      received.fail(-32000, 'Bad Request: Unsupported protocol version', { status: 400 });
    } else if (server.era === 'legacy' && server.sessions && method !== 'initialize') {
      if (!server.sessionIds.has(headers['mcp-session-id'])) {
        received.fail(-32001, 'Session not found', { status: 404 });
      }
    }
    return received.response.writableEnded;
  }

  listener.on('request', async (request, response) => {
    server.front?.(request, response);
    if (response.headersSent) return;
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const method = request.method === 'POST' ? (JSON.parse(body).method ?? 'response') : request.method;
    const received = new Received(method, body, request.headers, response);
    server.requests.push(received);
    if (refuse(received)) return;
    const result = await (server.on[method] ?? server.standard)(received);
    if (result === undefined || result === received) return;
    const marked = server.era === 'modern' && typeof result === 'object';
    received.reply(marked ? { resultType: 'complete', ...result } : result);
  });

  await server.start();
  onTestFinished(server.stop);
  return server;
}
