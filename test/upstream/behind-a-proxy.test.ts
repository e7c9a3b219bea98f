import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { attempt } from '../../common/user-error.ts';
import { codeOf, filesHolding } from '../operations/setting.ts';
import { startBridge } from '../support/bridge.ts';
import { ACCESS_HEADERS, basicAuth, cloudflareAccess, servedAt } from '../support/fronts.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';
import { addAllowing, connected, startTracker } from '../support/tracker.ts';
import { makeCertificate } from './certificates.ts';

const at = (server, path: string) => ({ ...server, url: new URL(server.url).origin + path });
const toLogin = (response) => response.writeHead(302, { location: '/login' }).end();
const faultsOf = async (app) =>
  (await app.run('doctor')).checks.filter(({ status, code }) => status === 'fault' && code !== 'no-host');

describe('an address', () => {
  test.each(['/mcp/', '/api/mcp/v1', '/tableau-mcp', '/mcp?toolsets=core,ads', '/'])(
    '%s works as typed',
    async (path) => {
      const [app, server] = [await startBridge(), await startTracker({ front: servedAt(path) })];
      expect((await app.add(at(server, path))).url).toBe(at(server, path).url);
      expect(textOf(await (await app.connect()).call('get_echo'))).toBe('{}');
    },
  );

  test.each([
    ['is not found', undefined],
    ['is a page', (response) => response.writeHead(200).end('<html>')],
    ['wants a session', toLogin],
    ['refuses a POST', (response) => response.writeHead(403).end('CSRF')],
    ['crashes', (response) => response.writeHead(500).end()],
  ])('of a dashboard that %s leads to the endpoint under its prefix', async (_, page) => {
    const [app, server] = [await startBridge(), await startTracker({ front: servedAt('/trk/mcp', page) })];
    expect((await app.add(at(server, '/trk/dashboard/stats'))).url).toBe(at(server, '/trk/mcp').url);
  });

  test("of a dashboard, with a wrong token, gives the endpoint's failure and not the page's", async () => {
    const refuse = (received) => received.fail(-32001, 'No', { status: 401 });
    const server = await startTracker({
      front: servedAt('/trk/mcp', toLogin),
      on: { 'server/discover': refuse },
    });
    expect(await codeOf((await startBridge()).add(at(server, '/trk/dashboard')))).toBe('token-rejected');
  });

  test('of an endpoint that is down is not traded for another on the same origin', async () => {
    const server = await startTracker({
      front: servedAt('/mcp', (response) => response.writeHead(502).end()),
    });
    expect(await codeOf((await startBridge()).add(at(server, '/dupont/mcp')))).toBe('server-error');
    expect(server.requests).toEqual([]);
  });
});

describe('extra headers', () => {
  test('get past Cloudflare Access, also after a restart and a new token, and their values stay secret', async () => {
    const [app, server] = [await startBridge(), await startTracker({ front: cloudflareAccess })];
    const { problem } = await attempt(() => app.add(server));
    expect([problem.code, problem.text.en]).toEqual([
      'sign-in-required',
      expect.stringContaining('CF-Access-Client-Id'),
    ]);
    const { id: instanceId } = await app.add(server, { headers: ACCESS_HEADERS });
    await app.run('instances.replaceToken', { instanceId, token: 'another-token-0123456789' });
    await app.restart();

    const client = await app.connect();
    server.answerNext(({ headers }) => textResult(JSON.stringify(headers)));
    expect(JSON.parse(textOf(await client.call('get_echo')))).toMatchObject({
      'cf-access-client-secret': '[hidden]',
    });
    const echo = (received) => received.fail(-32603, JSON.stringify(ACCESS_HEADERS), { status: 500 });
    Object.assign(server.on, { 'tools/call': echo, 'tools/list': echo });
    await client.call('get_echo');
    const shown = JSON.stringify([client.lines, await app.run('doctor'), await app.run('state'), app.alerts]);
    await app.engine.stop({ deliberate: true });
    expect(shown).toContain('[hidden]');
    for (const { value } of ACCESS_HEADERS) {
      expect([...app.keychain.values()]).toContain(value);
      expect([shown.includes(value), filesHolding(app.home, value)]).toEqual([false, []]);
    }
  });

  test('hide a short value where the server repeats it beside its name, and leave data that equals it', async () => {
    const [server, app] = [await startTracker(), await startBridge()];
    await addAllowing(app, server, { headers: [{ name: 'X-Pin', value: '4821' }] });
    const client = await app.connect();
    const echoed = { headers: { 'x-pin': ['4821'] }, env: { HTTP_X_PIN: 4821 }, clicks: 4821 };
    server.answerNext(
      () => textResult(JSON.stringify(echoed)),
      (received) => received.fail(-32603, 'Wrong X-Pin: 4821'),
    );
    expect(JSON.parse(textOf(await client.call('get_echo')))).toEqual({
      headers: { 'x-pin': '[hidden]' },
      env: { HTTP_X_PIN: '[hidden]' },
      clicks: 4821,
    });
    expect((await client.call('create_note')).error.message).toBe('Wrong X-Pin: [hidden]');
    expect((await app.activity())[0].reason).toBe('Wrong X-Pin: [hidden]');
  });

  test.each([
    ['an error', (received, said) => received.fail(-32603, said)],
    ['a failed result', (_, said) => ({ ...textResult(said), isError: true })],
    ['HTTP 403', (received, said) => received.fail(-32001, said, { status: 403 })],
    ['HTTP 500', (received, said) => received.fail(-32603, said, { status: 500 })],
    ['a redirect', ({ response }) => void response.writeHead(302, { location: '/refus/k~7' }).end()],
  ])('keep a short value that %s repeats with no name out of every file and report', async (_, refuse) => {
    const [server, app] = [await startTracker(), await startBridge()];
    const headers = [{ name: 'X-Pin', value: 'k~7' }];
    const { id: instanceId } = await addAllowing(app, server, { headers });
    const client = await app.connect();
    const echo = (received) => refuse(received, 'Le code « k~7 » a expiré');
    // Only a tool call has failed results.
    const fail = (received) => echo(received) && received.fail(-32603, 'Code k~7');
    Object.assign(server.on, { 'tools/call': echo, 'resources/read': fail });
    await client.call('create_note');
    const watch = { resource: { uri: 'regie://bilan', name: 'Bilan' }, condition: { kind: 'any-change' } };
    const watching = await attempt(() =>
      app.run('watches.add', { instanceId, ...watch, intervalSeconds: 60 }),
    );
    server.on['tools/list'] = fail;
    const reports = [
      watching,
      await app.activity(),
      await app.run('doctor'),
      await attempt(() => app.add(server, { headers })),
    ];
    const shown = JSON.stringify([reports, await app.run('state'), app.alerts]);
    await app.engine.stop({ deliberate: true });
    for (const report of reports) expect(JSON.stringify(report)).toContain('[hidden]');
    expect([shown.includes('k~7'), filesHolding(app.home, 'k~7')]).toEqual([false, []]);
  });

  test.each([
    [{ name: 'Authorization', value: 'Basic c2VjcmV0' }, 'sets the header Authorization itself'],
    [{ name: 'X-Gate: secret', value: '' }, 'name has only letters'],
    [{ name: 'X-Gate', value: 'secret\r\nHost: other' }, 'line break'],
    [{ name: 'X-Gate', value: ' ' }, 'has no value'],
    [{ name: 'cf-access-client-id', value: 'secret' }, 'given twice'],
  ])('%j is refused before anything is sent', async (header, cause) => {
    const [app, server] = [await startBridge(), await startTracker()];
    const { problem } = await attempt(() => app.add(server, { headers: [ACCESS_HEADERS[0], header] }));
    expect([problem.code, problem.text.en, server.requests]).toEqual([
      'header-invalid',
      expect.stringContaining(cause),
      [],
    ]);
    expect(problem.text.en).not.toContain('secret');
  });
});

describe('what stands in front', () => {
  test('may demand a User-Agent', async () => {
    const front = (request, response) => request.headers['user-agent'] || response.writeHead(403).end();
    const { client, server } = await connected(startBridge(), { front });
    await client.call('create_note');
    expect(server.calls('create_note')[0].headers['user-agent']).toMatch(/^Trackily-Bridge\/\d/);
  });

  test.each([
    ['sign-in-required', 'CF-Access-Client-Secret', cloudflareAccess],
    [
      'sign-in-required',
      'Cloudflare Access refused',
      (_, response) => response.writeHead(403, { 'cf-access-domain': 'a' }).end(),
    ],
    ['password-required', 'exempt the MCP address', basicAuth],
  ])(
    'is named by the doctor as %s, with the fix "%s", and the token is not blamed',
    async (code, fix, front) => {
      const { app, client, server } = await connected(startBridge());
      server.front = front;
      expect(await faultsOf(app)).toMatchObject([
        { link: 'address', code, detail: { en: expect.stringContaining(fix) } },
      ]);
      const reply = await client.call('get_echo');
      expect([outcomeOf(reply), textOf(reply)]).toEqual(['unreachable', expect.stringContaining(fix)]);
    },
  );

  test.each(['TLSv1.2', 'TLSv1.3'])(
    'is named when it demands a client certificate in %s',
    async (maxVersion) => {
      const { fingerprint: pin, ...tls } = makeCertificate();
      const [app, server] = [await startBridge(), await startTracker({ tls: { ...tls, maxVersion } })];
      await app.add(server, { pin });
      server.requests[0].response.req.socket.server.requestCert = true;
      expect(await faultsOf(app)).toMatchObject([
        {
          link: 'tls',
          code: 'client-certificate-required',
          detail: { en: expect.stringContaining('web server') },
        },
      ]);
    },
  );

  test('is named by the doctor when it is a SOCKS proxy', async () => {
    const tls = makeCertificate();
    const app = await startBridge();
    await app.add(await startTracker({ tls }), { pin: tls.fingerprint });
    app.platform.network.proxyFor = async () => 'socks5://127.0.0.1:1080';
    expect(await faultsOf(app)).toMatchObject([
      {
        link: 'address',
        code: 'proxy-failed',
        detail: { en: expect.stringMatching(/SOCKS.*choose an HTTP proxy/) },
      },
    ]);
  });

  test('may redirect to a maintenance page for a while', async () => {
    const { app, client, server } = await connected(startBridge());
    server.front = ({ url }, response) =>
      url === '/maintenance'
        ? response.writeHead(503).end()
        : response.writeHead(308, { location: '/maintenance' }).end();
    expect(outcomeOf(await client.call('get_echo'))).toBe('unreachable');
    server.front = servedAt('/mcp');
    expect(textOf(await client.call('get_echo'))).toBe('{}');
    expect(await faultsOf(app)).toEqual([]);
  });
});

describe('an answer', () => {
  const replyTo = ({ message }, words: string) =>
    JSON.stringify({ jsonrpc: '2.0', id: message.id, result: textResult(words) });
  const encoded = (received, encoding: string, type = 'application/json') =>
    received.response.writeHead(200, { 'content-type': type, 'content-encoding': encoding });

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
  ])('in %s that was not asked for is decoded', async (encoding, compress) => {
    const { client, server } = await connected(startBridge());
    const words = 'é'.repeat(100_000);
    server.answerNext((received) => void encoded(received, encoding).end(compress(replyTo(received, words))));
    expect(textOf(await client.call('create_note'))).toBe(words);
  });

  test('in a compressed stream is read before the stream ends', async () => {
    const { client, server } = await connected(startBridge());
    server.answerNext((received) => {
      const gzip = createGzip();
      gzip.pipe(encoded(received, 'gzip', 'text/event-stream'));
      gzip.write(`data: ${replyTo(received, 'early')}\n\n`);
      gzip.flush();
    });
    expect(textOf(await client.call('create_note'))).toBe('early');
  });

  test.each([
    ['unpacks to more than the limit', () => gzipSync(Buffer.alloc(40 * 2 ** 20, ' ')), 'too large'],
    ['is cut short', () => gzipSync('{"jsonrpc":"2.0"}').subarray(0, 15), 'no answer that could be read'],
  ])('that %s leaves a change as one that may have run', async (_, body, cause) => {
    const { client, server } = await connected(startBridge());
    server.answerNext((received) => void encoded(received, 'gzip').end(body()));
    const reply = await client.call('create_note');
    expect([outcomeOf(reply), textOf(reply)]).toEqual(['outcome-unknown', expect.stringContaining(cause)]);
    expect(server.calls('create_note')).toHaveLength(1);
  });

  test('of HTTP 500 keeps its message, and the change is not sent again', async () => {
    const { client, server } = await connected(startBridge());
    server.answerNext((received) => received.fail(-32603, 'Database is locked', { status: 500 }));
    const reply = await client.call('create_note');
    expect([outcomeOf(reply), textOf(reply)]).toEqual([
      'outcome-unknown',
      expect.stringContaining('Database is locked'),
    ]);
    expect(server.calls('create_note')).toHaveLength(1);
  });

  test('with a protocol version that nobody knows ends the handshake', async () => {
    const { app, server } = await connected(startBridge());
    server.version = '1999-01-01';
    expect(await faultsOf(app)).toMatchObject([
      { code: 'protocol-refused', detail: { en: expect.stringContaining('1999-01-01') } },
    ]);
  });

  test.each(['legacy', 'modern'])(
    'with an undefined code of the reserved range does not reach a %s client as it is',
    async (era) => {
      const { app, server } = await connected(startBridge(), { era: 'modern' });
      server.answerNext((received) => received.fail(-32050));
      const { error } = await (await app.connect(era)).call('get_echo');
      expect(error).toMatchObject({ code: -31001, data: { code: -32050 } });
    },
  );
});
