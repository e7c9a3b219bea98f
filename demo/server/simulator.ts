import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type Campaign, changeCampaign } from './campaigns.ts';
import type { ToolCall } from './confirmations.ts';
import { type Data, find } from './data.ts';
import { identity, Instance, type Scopes } from './instance.ts';
import { errorReply, legacyVersion, sendJson, serveLegacy } from './legacy.ts';
import { type ModernEra, modernVersion, startModernEra } from './modern.ts';
import { catalogue, type Era } from './tools/catalogue.ts';
import { connectPath } from './tools/questions.ts';

interface SimulatorOptions {
  era: Era;
  port?: number;
  token?: string;
  /** How long a confirm token lives. */
  tokenLifeSeconds?: number;
  /** False keeps `requests`, `executions` and `cancellations` empty, for long runs. */
  record?: boolean;
  tls?: { key: string | Buffer; cert: string | Buffer };
}

interface ReceivedRequest {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The parsed body; undefined when it is not JSON. */
  message: unknown;
}

export interface Simulator {
  url: string;
  port: number;
  token: string;
  readOnlyToken: string;
  requests: ReceivedRequest[];
  /** Each changing tool that really ran, without its confirm token. */
  executions: ToolCall[];
  /** Each call that stopped early because its client cancelled it. */
  cancellations: ToolCall[];
  issuedTokens: string[];
  data: Data;
  /** Changes a campaign as live traffic or another operator would, and tells listeners. */
  updateCampaign(id: number, fields: Partial<Campaign>): void;
  /** Withdraws a tool or brings it back, and tells listeners. */
  setToolEnabled(name: string, enabled: boolean): void;
  setEra(era: Era): void;
  revokeToken(token: string): void;
  /** Cuts every open event stream without a goodbye. */
  dropStreams(): void;
  stop(): Promise<void>;
}

const allScopes: Scopes = new Set([...catalogue.values()].map(({ tool }) => tool.scope));
const readScopes: Scopes = new Set([...allScopes].filter((scope) => scope.endsWith(':read')));

function newToken(): string {
  return `tly_ap_${randomBytes(24).toString('hex')}`;
}

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export async function startSimulator(options: SimulatorOptions): Promise<Simulator> {
  const { token = newToken(), tokenLifeSeconds = 300, record = true, tls } = options;
  const readOnlyToken = newToken();
  const grants = new Map([
    [token, allScopes],
    [readOnlyToken, readScopes],
  ]);
  const instance = new Instance(tokenLifeSeconds, record);
  const requests: ReceivedRequest[] = [];
  const openReplies = new Map<ServerResponse, string>();
  let modern: ModernEra | undefined;

  function dropStreams(ofToken?: string): void {
    for (const [response, owner] of openReplies) {
      if (response.headersSent && owner === (ofToken ?? owner)) response.destroy();
    }
  }

  function setEra(era: Era): void {
    dropStreams();
    void modern?.close();
    modern = era === 'modern' ? startModernEra(instance) : undefined;
    instance.onChange = modern?.announceChanges;
  }

  async function serve(request: IncomingMessage, response: ServerResponse, body: string): Promise<unknown> {
    const { method = '', url = '', headers } = request;
    const message = parsed(body);
    if (record) requests.push({ method, url, headers, body, message });
    const [path, query] = url.split('?');
    if (path === connectPath) return response.end('Simulated sign-in. You can close this page.');
    if (path !== '/mcp') return sendJson(response, 404, '{"error":"Not found"}');
    if (method === 'GET') {
      const protocolVersion = modern ? modernVersion : legacyVersion;
      return sendJson(
        response,
        200,
        JSON.stringify({ ...identity, protocolVersion, status: 'ok', docs: '/admin#autopilot' }),
      );
    }
    if (method !== 'POST') return response.writeHead(405, { allow: 'GET, POST' }).end();
    const key =
      /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1] ??
      new URLSearchParams(query).get('token') ??
      '';
    const scopes = grants.get(key);
    if (!scopes) return sendJson(response, 401, errorReply(null, -32001, 'Invalid or missing API key'));
    if (message === undefined)
      return sendJson(response, 400, errorReply(null, ProtocolErrorCode.ParseError, 'Parse error'));
    if (!modern) return serveLegacy(instance, scopes, message, response);
    openReplies.set(response, key);
    response.on('close', () => openReplies.delete(response));
    return modern.serve(request, response, message, { token: key, scopes, origin });
  }

  const server = tls ? createTlsServer(tls) : createServer();
  server.keepAliveTimeout = 600_000;
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    // Events cost less for each request than an async iterator, and the benchmark runs against this.
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => {
      serve(request, response, Buffer.concat(chunks).toString()).catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else sendJson(response, 500, errorReply(null, ProtocolErrorCode.InternalError, String(error)));
      });
    });
  });
  setEra(options.era);
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;

  return {
    url: `${origin}/mcp`,
    port,
    token,
    readOnlyToken,
    requests,
    executions: instance.executions,
    cancellations: instance.cancellations,
    issuedTokens: instance.confirmations.issued,
    data: instance.data,
    updateCampaign(id, fields) {
      changeCampaign(find(instance.data, 'campaign', id), fields);
      modern?.announceChanges();
    },
    setToolEnabled(name, enabled) {
      instance.setToolEnabled(name, enabled);
      modern?.announceTools();
    },
    setEra,
    revokeToken(revoked) {
      grants.delete(revoked);
      dropStreams(revoked);
    },
    dropStreams: () => dropStreams(),
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, modern?.close()]);
    },
  };
}
