import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** The statuses that 2026-07-28 gives to errors over HTTP. */
const STATUS = { [-32601]: 404, [-32602]: 400, [-32021]: 400, [-32022]: 400 };

/** One launcher, with what it writes sent to the HTTP response that it belongs to. */
function routed(launcher, statuses) {
  const open = new Map();
  createInterface(launcher.child.stdout).on('line', (line) => {
    const { id, method, params, error } = JSON.parse(line);
    const owner = method ? params?._meta?.['io.modelcontextprotocol/subscriptionId'] : id;
    const owners =
      owner === undefined ? [...open.values()].filter(({ listens }) => !listens) : [open.get(owner)];
    for (const { response } of owners.filter(Boolean)) {
      if (!method && !response.headersSent) {
        response.writeHead(statuses[error?.code] ?? 200, { 'content-type': 'application/json' }).end(line);
        continue;
      }
      if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
      response[method ? 'write' : 'end'](`data: ${line}\n\n`);
    }
    if (!method) open.delete(id);
  });
  return (body, response) => {
    const { id, method } = JSON.parse(body);
    launcher.child.stdin.write(`${body}\n`);
    if (id === undefined) return void response.writeHead(202).end();
    open.set(id, { response, listens: method === 'subscriptions/listen' });
    response.on('close', () => open.get(id)?.response === response && open.delete(id) && launcher.cancel(id));
  };
}

/**
 * The suite has no stdio mode, so this puts launchers behind HTTP: one for each legacy session, and one for all
 * modern requests. Messages pass unchanged. Only statuses, session ids and the header check are its own.
 */
export async function startHttpAdapter(bridge) {
  const stateless = routed(bridge.launch(), STATUS);
  const sessions = new Map();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body);
    const version = params?._meta?.['io.modelcontextprotocol/protocolVersion'];
    if (version && version !== request.headers['mcp-protocol-version']) {
      const error = { code: -32020, message: 'Header mismatch' };
      response.writeHead(400, { 'content-type': 'application/json' });
      return void response.end(JSON.stringify({ jsonrpc: '2.0', id, error }));
    }
    let session = request.headers['mcp-session-id'];
    if (method === 'initialize' && !version) {
      session = `session-${sessions.size}`;
      sessions.set(session, routed(bridge.launch(), {}));
      response.setHeader('mcp-session-id', session);
    }
    (sessions.get(session) ?? stateless)(body, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}
