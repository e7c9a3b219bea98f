import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../common/user-error.ts';
import { filesHolding } from '../operations/setting.ts';
import { startBridge } from '../support/bridge.ts';
import { approveAll, stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { addAllowing, connected, stall, startTracker } from '../support/tracker.ts';

const PAGE = '<!doctype html><html><body><h1>Bad gateway</h1></body></html>';
const status =
  (code, headers = {}) =>
  (call) =>
    call.send(PAGE, code, { 'content-type': 'text/html', ...headers });
const cutOff = (headers, start) => (call) =>
  void call.response.writeHead(200, headers).write(start, () => call.reset());

describe('a fault that may follow the work', () => {
  test.each([
    ['a reset', (call) => call.reset(), 'broke before the answer'],
    ['a 502 page', status(502), 'HTTP 502'],
    [
      'a 500 with a JSON-RPC error',
      (call) => call.fail(-32603, 'Database is locked', { status: 500, data: 'at /app/db.js:12' }),
      'HTTP 500, Database is locked',
    ],
    ['a 200 page', status(200), 'no answer that could be read'],
    ['an empty 202', (call) => void call.response.writeHead(202).end(), 'no answer that could be read'],
    [
      'half a JSON body',
      (call) => call.send('{"jsonrpc":"2.0","result":{"cont'),
      'no answer that could be read',
    ],
    [
      'a body shorter than announced',
      cutOff({ 'content-length': 999 }, '{"result":{}}'),
      'broke before the answer',
    ],
    [
      'a stream cut mid-event',
      cutOff({ 'content-type': 'text/event-stream' }, 'data: {"res'),
      'broke before the answer',
    ],
    [
      'a stream that ends with no reply',
      (call) => void call.stream().response.end(),
      'no answer that could be read',
    ],
  ])('%s: a read is tried three times, and a change is sent once', async (_name, fault, cause) => {
    const { client, server } = await connected(startBridge());
    server.answerNext(fault, fault);
    expect(textOf(await client.call('get_echo'))).toBe('{}');

    server.on['tools/call'] = fault;
    const [read, change] = await Promise.all([client.call('get_echo'), client.call('create_note')]);
    expect([outcomeOf(read), outcomeOf(change)]).toEqual(['unreachable', 'outcome-unknown']);
    expect([server.calls('get_echo').length, server.calls('create_note').length]).toEqual([6, 1]);
    expect(textOf(read)).toContain(cause);
    expect(textOf(change)).toContain('may or may not have run');
    expect(client.lines.join()).not.toMatch(/<html|db\.js/);
  });

  test('an approved call is sent once, the person is told, and a repeat says that it may have run', async () => {
    const { app, client, server } = await connected(startBridge());
    app.person.onApproval = approveAll;
    server.answerNext((call) => call.reset());
    expect(outcomeOf(await client.call('delete_note', { id: 1 }))).toBe('outcome-unknown');
    expect(server.calls('delete_note')).toHaveLength(1);
    await expect.poll(() => app.alerts.map((alert) => alert.kind)).toContain('outcome-unknown');

    await client.call('delete_note', { id: 1 });
    expect(app.person.approvals[1].calls[0].repeat.kind).toBe('may-have-run');
  });

  test('an unknown method is treated as a change, and ends with a JSON-RPC error', async () => {
    const { client, server } = await connected(startBridge(), {
      on: { 'notes/archive': (call) => call.reset() },
    });
    expect((await client.request('notes/archive')).error.data).toEqual({
      'trackily-bridge/outcome': 'outcome-unknown',
    });
    expect(server.received('notes/archive')).toHaveLength(1);
  });
});

describe('a refusal', () => {
  test.each([
    [401, {}, 'token-rejected', 'rejected the token'],
    [403, {}, 'forbidden', 'refused this request'],
    [404, {}, 'unreachable', 'not as an MCP server'],
    [413, {}, 'forbidden', 'too large'],
    [429, { 'retry-after': '120' }, 'rate-limited', 'wait 120 seconds'],
  ])(
    'HTTP %i says that nothing ran, is not retried, and does not outlast the fault',
    async (code, headers, outcome, cause) => {
      const { client, server } = await connected(startBridge());
      server.answerNext(status(code, headers));
      const reply = await client.call('create_note');

      expect([outcomeOf(reply), reply.result.isError, server.calls('create_note').length]).toEqual([
        outcome,
        true,
        1,
      ]);
      expect(textOf(reply)).toMatch(new RegExp(`${cause}.*Nothing ran`));
      expect(textOf(await client.call('create_note'))).toBe('{}');
    },
  );

  test('after a 429 even a change is sent again, but not before Retry-After', async () => {
    const { client, server } = await connected(startBridge());
    const notBefore = Math.ceil(Date.now() / 1000) * 1000 + 1000;
    const limited = status(429, { 'retry-after': new Date(notBefore).toUTCString() });
    server.on['tools/call'] = (call) => (Date.now() < notBefore - 20 ? limited(call) : server.standard(call));

    expect(textOf(await client.call('create_note'))).toBe('{}');
    expect(server.calls('create_note').length).toBeLessThanOrEqual(2);
  });

  test('a call cancelled while it waits out a 429 is not sent again', async () => {
    const { app, client, server } = await connected(startBridge());
    server.answerNext(status(429, { 'retry-after': '5' }));
    const { id } = client.call('create_note');
    await expect.poll(() => server.calls('create_note')).toHaveLength(1);
    client.cancel(id);

    await expect.poll(app.activity).toHaveLength(1);
    expect(server.calls('create_note')).toHaveLength(1);
  });

  test('the person’s no, their silence and their rule each have a code, and nothing is sent', async () => {
    const { app, client, server, instance } = await connected(startBridge());
    expect(outcomeOf(await client.call('delete_note'))).toBe('declined');
    await app.run('preferences.set', { deadlineSeconds: 1 });
    app.person.onApproval = stayAway;
    expect(outcomeOf(await client.call('delete_note'))).toBe('expired');
    await app.run('instances.setMode', { instanceId: instance.id, mode: 'read-only' });
    expect(outcomeOf(await client.call('create_note'))).toBe('blocked');
    expect(server.received('tools/call')).toEqual([]);
  });
});

describe('a server that restarts', () => {
  test('with sessions: one new handshake, and each call goes through once', async () => {
    const { client, server } = await connected(startBridge(), { sessions: true });
    const ran = [];
    server.on['tools/call'] = ({ params }) => ({ content: [], order: ran.push(params.arguments.n) });
    await client.call('create_note', { n: 0 });
    await server.stop();
    server.sessionIds.clear();
    server.requests.length = 0;
    await server.start();

    const replies = await Promise.all([1, 2, 3].map((n) => client.call('create_note', { n })));
    expect(replies.map(outcomeOf)).toEqual([undefined, undefined, undefined]);
    expect(ran.toSorted()).toEqual([0, 1, 2, 3]);
    expect(server.received('initialize')).toHaveLength(1);
  });

  test('while it is down a change provably does not run', async () => {
    const { client, server } = await connected(startBridge());
    await client.call('get_echo');
    await server.stop();
    expect(outcomeOf(await client.call('create_note'))).toBe('unreachable');
    await server.start();
    expect(textOf(await client.call('create_note'))).toBe('{}');
    expect(server.calls('create_note')).toHaveLength(1);
  });

  test('connections that died while idle cost a read a retry, and are never used for a change', async () => {
    const { client, server } = await connected(startBridge());
    server.on['tools/call'] = (call) => sleep(50, server.standard(call));
    await Promise.all(['create_note', ...Array(6).fill('get_echo')].map((name) => client.call(name)));
    await sleep(1000);
    // As behind a router that has forgotten them: they look open until something is sent.
    const stale = new Set(server.requests.map(({ response }) => response.req.socket));
    server.on['tools/call'] = (call) =>
      stale.has(call.response.req.socket) ? call.reset() : server.standard(call);

    expect(textOf(await client.call('create_note'))).toBe('{}');
    expect(textOf(await client.call('get_echo'))).toBe('{}');
    expect(server.calls('get_echo').length).toBeGreaterThan(7);
  });
});

test.each([
  ['stalls', stall, 'unreachable'],
  ['answers 401', status(401), 'token-rejected'],
  ['answers 429', status(429), 'rate-limited'],
  ['answers 502', status(502), 'unreachable'],
  ['hangs up', (call) => call.reset(), 'unreachable'],
])(
  'if Trackily %s at the start, the host still gets its handshake and tools',
  async (_name, fault, outcome) => {
    const [app, server] = [await startBridge(), await startTracker()];
    await addAllowing(app, server);
    server.on = { 'server/discover': fault, initialize: fault };
    await app.restart();
    const client = await app.connect();
    const call = client.call('create_note');
    expect((await client.request('tools/list')).result.tools.map(({ name }) => name)).toContain(
      'create_note',
    );

    if (fault === stall)
      await server
        .stop()
        .then(() => call)
        .then(server.start);
    expect(outcomeOf(await call)).toBe(outcome);
    server.on = {};
    expect(textOf(await client.call('create_note'))).toBe('{}');
    expect(server.calls('create_note')).toHaveLength(1);
  },
);

describe('a redirect', () => {
  test.each([301, 307, 308])('%i to the same address with a slash is followed', async (code) => {
    const { client, server } = await connected(startBridge());
    const slash = status(code, { location: '/mcp/' });
    server.on['tools/call'] = (call) =>
      call.response.req.url === '/mcp' ? slash(call) : server.standard(call);
    expect(textOf(await client.call('create_note'))).toBe('{}');
  });

  test('never takes the token to another origin, and never repeats a change that may have run', async () => {
    const { client, server } = await connected(startBridge());
    const elsewhere = await startTracker();
    const redirects = [
      [307, elsewhere.url, 'unreachable'],
      [301, elsewhere.url, 'unreachable'],
      [302, elsewhere.url, 'outcome-unknown'],
      [303, '/done', 'outcome-unknown'],
    ];
    for (const [n, [code, location, outcome]] of redirects.entries()) {
      server.answerNext(status(code, { location }));
      const reply = await client.call('create_note', { n });
      expect([outcomeOf(reply), textOf(reply)]).toEqual([outcome, expect.stringContaining(location)]);
    }
    expect([elsewhere.requests.length, server.calls('create_note').length]).toEqual([0, 4]);

    server.on['tools/call'] = status(307, { location: '/mcp' });
    expect(outcomeOf(await client.call('get_echo'))).toBe('unreachable');
  });
});

test('an answer that starts with a byte order mark is read, as JSON or as a stream', async () => {
  const { client, server } = await connected(startBridge());
  const reply = '{"result":{"content":[{"type":"text","text":"été 😀"}]}}';
  server.answerNext(
    (call) => call.send(`\ufeff${reply}`),
    (call) => void call.stream().response.end(`\ufeffdata: ${reply}\r\n\r\n`),
  );
  for (const n of [1, 2]) expect(textOf(await client.call('create_note', { n }))).toBe('été 😀');
});

test('a failure’s reason is its text when its structured part holds only a code', async () => {
  const { app, client, server } = await connected(startBridge());
  server.answerNext(() => ({
    isError: true,
    structuredContent: { code: 42 },
    content: [{ type: 'text', text: 'Budget too low' }],
  }));
  await client.call('create_note');
  expect((await app.activity())[0].reason).toBe('Budget too low');
});

test('a bearer token that the server echoes reaches neither the model, the person nor any file', async () => {
  const { app, client, server } = await connected(startBridge());
  const said = `bad header Bearer ${server.token}`;
  const echoes = [
    (call) => call.fail(-32000, said, { data: { said } }),
    (call) => call.fail(-32000, said, { status: 403 }),
    (call) => call.fail(-32000, `${'x'.repeat(160)} ${said}`, { status: 403 }),
    () => ({ isError: true, content: [{ type: 'text', text: said }] }),
    status(302, { location: `/login/${server.token}?token=${server.token}` }),
  ];
  server.answerNext(...echoes);
  for (const n of echoes.keys()) await client.call('create_note', { n });
  const state = await app.run('state');
  await app.engine.stop({ deliberate: true });

  const start = server.token.slice(0, 12);
  expect(client.lines.filter((line) => line.includes('[hidden]'))).toHaveLength(5);
  expect(JSON.stringify([client.lines, app.alerts, state])).not.toContain(start);
  expect(filesHolding(app.profile, start)).toEqual([]);
});

test('a keychain that is locked at login gives keychain-locked, and calls work once it is unlocked', async () => {
  const { app, client, server } = await connected(startBridge());
  const { keychain } = app.platform;
  const { get } = keychain;
  keychain.get = () =>
    Promise.reject(new UserError('keychain-locked', { en: 'Unlock it.', fr: 'Déverrouillez-le.' }));
  await app.restart();

  expect((await client.request('tools/list')).result.tools).toContainEqual(
    expect.objectContaining({ name: 'get_echo' }),
  );
  expect(outcomeOf(await client.call('create_note'))).toBe('keychain-locked');
  expect((await app.run('state')).instances[0].health).toBe('keychain-locked');
  keychain.get = get;
  expect(textOf(await client.call('create_note'))).toBe('{}');
  expect(server.calls('create_note')).toHaveLength(1);
});
