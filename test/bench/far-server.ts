import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect, createServer, type Server, type Socket } from 'node:net';

async function listening(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: server.address().port as number, stop };
}

/** A reverse proxy with nginx's habits: idle connections stay open for 75 s, and no header says so. */
export async function startFront(url: string, { delayMs = 0, tls = undefined } = {}) {
  const agent = new http.Agent({ keepAlive: true });
  const counted = { requests: 0 };
  const relay = (request: http.IncomingMessage, response: http.ServerResponse) => {
    counted.requests++;
    const onward = http.request(
      url,
      { method: request.method, headers: { ...request.headers, host: new URL(url).host }, agent },
      (answer) => {
        const { 'keep-alive': _hint, ...headers } = answer.headers;
        setTimeout(
          () => answer.pipe(response.writeHead(answer.statusCode, { ...headers, connection: 'keep-alive' })),
          delayMs,
        );
      },
    );
    onward.on('error', () => response.destroy());
    response.on('close', () => response.writableFinished || onward.destroy());
    request.pipe(onward);
  };
  const server = tls ? https.createServer(tls, relay) : http.createServer(relay);
  server.keepAliveTimeout = 75_000;
  return Object.assign(counted, await listening(server));
}

/** A network link with this round trip, which opening a connection also costs. */
export function startLink(port: number, roundTripMs: number) {
  const carry = (from: Socket, to: Socket, openAt: number) => {
    const later = (act: () => void) =>
      setTimeout(act, Math.max(0, openAt - performance.now()) + roundTripMs / 2);
    // Chained, because timers of different lengths may fire out of order.
    let queue = Promise.resolve();
    const inOrder = (act: () => void) => {
      const due = new Promise<void>((resolve) => later(resolve));
      queue = queue.then(() => due).then(act);
    };
    from.on('data', (chunk) => inOrder(() => to.write(chunk)));
    from.on('close', () => inOrder(() => to.destroy())).on('error', () => undefined);
  };
  return listening(
    createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: '127.0.0.1', noDelay: true });
      carry(near, far, performance.now() + roundTripMs);
      carry(far, near, 0);
    }),
  );
}
