import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { attempt } from '../../common/user-error.ts';
import { startBridge } from '../support/bridge.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { addAllowing, connected, startTracker } from '../support/tracker.ts';
import { makeCertificate } from './certificates.ts';

const bridgeWith = ({ authority = undefined, proxy = undefined }) =>
  startBridge({
    network: { certificateAuthorities: () => authority && [authority.cert], proxyFor: async () => proxy },
  });
const refusal = async (app, server, more?) => (await attempt(() => app.add(server, more))).problem;

function privateAuthority() {
  const authority = makeCertificate({ isAuthority: true });
  return { authority, tls: makeCertificate({ issuer: authority }) };
}

describe('certificates', () => {
  test('a private authority works through the system store, and not without it', async () => {
    const { authority, tls } = privateAuthority();
    const { client, server } = await connected(bridgeWith({ authority }), { tls });
    expect(textOf(await client.call('create_note'))).toBe('{}');
    expect((await refusal(await startBridge(), server)).code).toBe('certificate-untrusted');
  });

  test('a self-signed one gets no request until its fingerprint is pinned, and the pin outlives a restart', async () => {
    const tls = makeCertificate();
    const [app, server] = [await startBridge(), await startTracker({ tls })];
    expect(await refusal(app, server)).toMatchObject({
      code: 'certificate-untrusted',
      fingerprint: tls.fingerprint,
    });
    for (const pin of [makeCertificate().fingerprint, ':']) {
      expect((await refusal(app, server, { pin })).code).toBe('certificate-untrusted');
    }
    expect([server.requests, app.keychain.size]).toEqual([[], 0]);

    await addAllowing(app, server, { pin: tls.fingerprint.toLowerCase().replaceAll(':', ' ') });
    await app.restart();
    expect(textOf(await (await app.connect()).call('create_note'))).toBe('{}');
  });

  test('one that replaces the pinned one gets no request, however valid, until it is pinned in turn', async () => {
    const [pinned, { authority, tls }] = [makeCertificate(), privateAuthority()];
    const [app, server] = [await bridgeWith({ authority }), await startTracker({ tls: pinned })];
    const { id } = await addAllowing(app, server, { pin: pinned.fingerprint });
    const client = await app.connect();
    await client.call('get_echo');
    const listener = server.requests[0].response.req.socket.server;
    await server.stop();
    listener.setSecureContext(tls);
    server.requests.length = 0;
    await server.start();

    const reply = await client.call('create_note');
    expect([outcomeOf(reply), textOf(reply)]).toEqual([
      'unreachable',
      expect.stringContaining('not the one you pinned'),
    ]);
    expect(server.requests).toEqual([]);
    await app.run('instances.replaceToken', { instanceId: id, token: server.token, pin: tls.fingerprint });
    expect(textOf(await client.call('create_note'))).toBe('{}');
  });

  test('one made for another name, or expired, is refused with that cause', async () => {
    const { authority } = privateAuthority();
    const app = await bridgeWith({ authority });
    const expired = await startTracker({ tls: makeCertificate({ issuer: authority, days: 0 }) });
    const misnamed = await startTracker({
      tls: makeCertificate({ issuer: authority, names: 'DNS:other.test' }),
    });

    expect((await refusal(app, misnamed)).text.en).toContain('made for another name');
    expect(misnamed.requests).toEqual([]);
    await expect.poll(async () => (await refusal(app, expired))?.text.en).toContain('has expired');
  });

  test('HTTPS to an HTTP port says so, and does not fall back', async () => {
    const server = await startTracker();
    const problem = await refusal(await startBridge(), {
      ...server,
      url: server.url.replace('http', 'https'),
    });
    expect([problem.code, server.requests]).toEqual(['not-https', []]);
  });
});

/** Tunnels to `server` alone, whatever it is asked for. */
async function startProxy(server, status = 200) {
  const proxy = { url: '', asked: [], carried: '', connections: 0 };
  const listener = createServer().on('connection', () => proxy.connections++);
  listener.on('connect', (request, socket) => {
    proxy.asked.push(request.url);
    proxy.carried += request.rawHeaders.join();
    socket.write(`HTTP/1.1 ${status} Scripted\r\n\r\n`);
    socket.on('data', (chunk) => (proxy.carried += chunk));
    pipeline(socket, connect(Number(new URL(server.url).port), '127.0.0.1'), socket, () => socket.destroy());
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  proxy.url = `http://127.0.0.1:${listener.address().port}`;
  return proxy;
}

describe('the system proxy', () => {
  test('carries HTTPS in a tunnel, sees no token, and does not excuse a certificate', async () => {
    const { authority, tls } = privateAuthority();
    const server = await startTracker({ tls });
    const proxy = await startProxy(server);
    expect((await refusal(await bridgeWith({ proxy: proxy.url }), server)).code).toBe(
      'certificate-untrusted',
    );
    const app = await bridgeWith({ authority, proxy: proxy.url });
    await addAllowing(app, server);

    expect(textOf(await (await app.connect()).call('create_note'))).toBe('{}');
    expect(new Set(proxy.asked)).toEqual(new Set([new URL(server.url).host]));
    expect(proxy.carried).not.toContain(server.token);
  });

  test('is never used for plain HTTP', async () => {
    const server = await startTracker();
    const proxy = await startProxy(server);
    await (await bridgeWith({ proxy: proxy.url })).add(server);
    expect(proxy.connections).toBe(0);
  });

  test('is named when it refuses, is down or is SOCKS, and is never gone around', async () => {
    const { authority, tls } = privateAuthority();
    const [server, down] = [await startTracker({ tls }), await startTracker()];
    const { url } = await startProxy(server, 407);
    await down.stop();
    const causes = {
      [url]: 'HTTP 407',
      [down.url]: 'ECONNREFUSED',
      [url.replace('http', 'socks5')]: 'is a SOCKS proxy',
    };
    for (const [proxy, cause] of Object.entries(causes)) {
      const { code, text } = await refusal(await bridgeWith({ authority, proxy }), server);
      expect([code, text.en]).toEqual(['proxy-failed', expect.stringContaining(cause)]);
    }
    expect(server.requests).toEqual([]);
  });
});
