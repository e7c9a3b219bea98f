import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readTool } from '../support/scripted-server.ts';
import { skipAhead, skippableClock } from '../watch/fake-clock.ts';
import { ERAS, meta, PAIRS, startRelay, toolNames } from './rig.ts';

const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';
const UPDATED = 'notifications/resources/updated';
const PROMPTS_CHANGED = 'notifications/prompts/list_changed';
const TOOLS_CHANGED = 'notifications/tools/list_changed';
const REFUSED = 'x://refused';

/** An instance that pushes changes to its tools, its prompts and every resource but one. */
async function startPushing(era, clientEra) {
  const on = {
    'resources/read': () => ({ contents: [] }),
    'resources/subscribe': (received) => (received.params.uri === REFUSED ? received.fail(-32002) : {}),
    'resources/unsubscribe': () => ({}),
    GET: (received) => received.stream(),
    'subscriptions/listen'(received) {
      const asked = received.params.notifications;
      const resourceSubscriptions = asked.resourceSubscriptions?.filter((uri) => uri !== REFUSED);
      const _meta = { [meta('subscriptionId')]: received.message.id };
      received.notify(ACKNOWLEDGED, { notifications: { ...asked, resourceSubscriptions }, _meta });
    },
  };
  const capabilities = {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { subscribe: true },
  };
  const relay = await startRelay({ era, sessions: true, capabilities, on }, clientEra);
  const attempts = () => relay.server.received(era === 'modern' ? 'subscriptions/listen' : 'GET');
  const streams = () => attempts().filter(({ aborted, response }) => !aborted && !response.writableEnded);
  const push = (method, params = {}) => {
    const stream = streams().at(-1);
    const _meta = era === 'modern' ? { [meta('subscriptionId')]: stream.message.id } : undefined;
    stream.notify(method, { ...params, _meta });
  };
  await expect.poll(streams).toHaveLength(1);
  return { ...relay, attempts, streams, push };
}

/** Returns the subscription id that the client's notifications must carry, and a way to unsubscribe. */
async function subscribe(client, uri, lists = {}) {
  if (client.era === 'legacy') {
    const { error } = await client.request('resources/subscribe', { uri });
    if (error) throw new Error(error.message);
    return { id: undefined, end: () => client.request('resources/unsubscribe', { uri }) };
  }
  const { id } = client.request('subscriptions/listen', {
    notifications: { ...lists, resourceSubscriptions: [uri] },
  });
  await expect.poll(() => heard(client, ACKNOWLEDGED)).toContainEqual([undefined, id]);
  return { id, end: () => client.cancel(id) };
}

const heard = (client, method = UPDATED) =>
  client.notifications(method).map(({ params }) => [params?.uri, params?._meta?.[meta('subscriptionId')]]);

/** Stops the engine's timers, and returns a way to run them a millisecond at a time until something happens. */
function stopTimers(aheadMs = 0) {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'], now: Date.now() + aheadMs });
  onTestFinished(() => vi.useRealTimers());
  return async (happened, stepMs = 1) => {
    const start = Date.now();
    while (!happened()) await vi.advanceTimersByTimeAsync(stepMs).then(() => sleep(1));
    return Date.now() - start;
  };
}

describe.each(PAIRS)('a %s client on a %s instance', (clientEra, era) => {
  test('hears only what it asked for, under its own id, from the one stream that all clients share', async () => {
    const { client, bridge, push, streams, server } = await startPushing(era, clientEra);
    const other = await bridge.connect(clientEra);
    const mine = await subscribe(client, 'x://a', { promptsListChanged: true });
    const theirs = await subscribe(other, 'x://b');
    await expect.poll(streams).toHaveLength(1);

    push(PROMPTS_CHANGED);
    for (const uri of ['x://ab', 'x://a/part', 'x://b']) push(UPDATED, { uri });
    await expect.poll(() => heard(other)).toEqual([['x://b', theirs.id]]);
    await expect.poll(() => heard(client)).toEqual([['x://a/part', mine.id]]);
    expect(heard(client, PROMPTS_CHANGED)).toEqual([[undefined, mine.id]]);
    expect(heard(other, PROMPTS_CHANGED)).toHaveLength(clientEra === 'legacy' ? 1 : 0);

    await mine.end();
    const withdrawn = () =>
      era === 'legacy'
        ? server.received('resources/unsubscribe').some(({ params }) => params.uri === 'x://a')
        : streams().every(({ params }) => !params.notifications.resourceSubscriptions.includes('x://a'));
    await expect.poll(withdrawn).toBe(true);
    for (const uri of ['x://a', 'x://b']) push(UPDATED, { uri });
    await expect.poll(() => heard(other)).toHaveLength(2);
    expect(heard(client)).toHaveLength(1);
  });

  test('is not promised what the instance does not announce', async () => {
    const { client } = await startPushing(era, clientEra);
    const notifications = {
      promptsListChanged: true,
      resourcesListChanged: true,
      resourceSubscriptions: ['x://a', REFUSED],
    };
    const legacy = clientEra === 'legacy';
    void client.request(
      legacy ? 'resources/subscribe' : 'subscriptions/listen',
      legacy ? { uri: REFUSED } : { notifications },
    );

    await expect.poll(() => client.messages[1]).toBeDefined();
    const { error, params } = client.messages[1];
    expect(error?.code ?? params.notifications).toEqual(
      legacy ? -32602 : { promptsListChanged: true, resourceSubscriptions: ['x://a'] },
    );
  });

  test('hears of a change to the tools only when they really differ', async () => {
    const { client, server, push } = await startPushing(era, clientEra);
    const { id } = await subscribe(client, 'x://a', { toolsListChanged: true });
    await toolNames(client);
    const listings = server.received('tools/list').length;
    push(TOOLS_CHANGED);
    await expect.poll(() => server.received('tools/list').length).toBeGreaterThan(listings);
    server.tools = [readTool('get_new')];
    push(TOOLS_CHANGED);

    await expect.poll(() => heard(client, TOOLS_CHANGED)).not.toEqual([]);
    expect(await toolNames(client)).toEqual(['get_new']);
    expect(heard(client, TOOLS_CHANGED)).toEqual([[undefined, id]]);
  });

  test('is told to read again after a cut stream, sleep or a restart of the app, and goes on hearing', async () => {
    const { client, bridge, streams, push } = await startPushing(era, clientEra);
    const { id } = await subscribe(client, 'x://a');
    const gaps = [
      () => streams().at(-1).reset(),
      async () => {
        bridge.engine.suspend();
        await expect.poll(streams).toEqual([]);
        bridge.engine.resume();
      },
      () => bridge.restart(),
      () => push(UPDATED, { uri: 'x://a' }),
    ];

    for (const [count, gap] of gaps.entries()) {
      await gap();
      await expect.poll(() => heard(client)).toEqual(Array.from({ length: count + 1 }, () => ['x://a', id]));
    }
    expect(heard(client, ACKNOWLEDGED)).toHaveLength(clientEra === 'modern' ? 1 : 0);
  });
});

describe.each(ERAS)('the stream from a %s instance', (era) => {
  const method = era === 'modern' ? 'subscriptions/listen' : 'GET';
  const endCleanly = (stream) =>
    era === 'modern' ? stream.reply({ resultType: 'complete' }) : stream.response.end();

  test('is renewed without ending a client’s subscription, even if the instance keeps closing it', async () => {
    const { client, server, streams, attempts } = await startPushing(era, 'modern');
    const { id } = await subscribe(client, 'x://a');
    const [open, before] = [server.on[method], attempts().length];
    server.on[method] = (received) => void [open(received), endCleanly(received)];
    skipAhead(60_000);
    endCleanly(streams().at(-1));
    await sleep(1000);

    await expect.poll(() => heard(client)).toContainEqual(['x://a', id]);
    expect(attempts().length - before).toBeLessThanOrEqual(5);
    expect(client.messages.filter((message) => message.id === id)).toEqual([]);
  });

  test.each([
    ['at once after a clean end', endCleanly, false],
    ['after a pause when it breaks', (stream) => stream.reset(), true],
  ])('is opened again %s', async (_, end, pauses) => {
    const { streams, attempts } = await startPushing(era, 'legacy');
    const before = attempts().length;
    const timeUntil = stopTimers(60_000);
    end(streams().at(-1));

    expect((await timeUntil(() => attempts().length > before, 2)) >= 250).toBe(pauses);
  });

  test('is retried ever more slowly while it fails, whatever clients ask for', async () => {
    const { client, server, streams, attempts } = await startPushing(era, 'modern');
    const before = attempts().length;
    server.on[method] = (received) => received.send('', 503);
    streams().at(-1).reset();
    for (let count = 0; count < 20; count++) {
      void client.request('subscriptions/listen', {
        notifications: { resourceSubscriptions: [`x://${count}`] },
      });
      await sleep(40);
    }

    await expect.poll(() => attempts().length).toBeGreaterThan(before);
    expect(attempts().length - before).toBeLessThanOrEqual(4);
  });

  test('is not asked for again once the instance has said that it has none', async () => {
    const { server, streams, attempts } = await startPushing(era, 'legacy');
    const sessions = server.received('initialize').length;
    server.on[method] = (received) => received.fail(-32601, 'Not found', { status: 404 });
    const before = attempts().length;
    streams().at(-1).reset();
    await expect.poll(attempts).toHaveLength(before + 1);
    await sleep(1200);

    expect(attempts()).toHaveLength(before + 1);
    expect(server.received('initialize')).toHaveLength(sessions);
  });

  test('follows the instance into the other era', async () => {
    const { client, server, streams } = await startPushing(era, 'legacy');
    await subscribe(client, 'x://a');
    server.era = era === 'modern' ? 'legacy' : 'modern';
    streams().at(-1).reset();
    await expect.poll(() => heard(client)).toHaveLength(1);

    server
      .received(era === 'modern' ? 'GET' : 'subscriptions/listen')
      .at(-1)
      .notify(UPDATED, { uri: 'x://a' });
    await expect.poll(() => heard(client)).toHaveLength(2);
  });

  test('is left alone when a later client has the instance checked again', async () => {
    const { bridge, server, attempts } = await startPushing(era, 'legacy');
    const [probes, before] = [server.received('server/discover').length, attempts().length];
    skipAhead(120_000);
    const later = await bridge.connect();
    await expect.poll(() => server.received('server/discover')).toHaveLength(probes + 1);
    await later.call('get_echo');
    await sleep(50);

    expect(attempts()).toHaveLength(before);
  });
});

describe('an instance that refuses a whole listen over one resource', () => {
  async function startStrict() {
    const relay = await startPushing('modern', 'modern');
    const unknown = new Set([REFUSED]);
    const accept = relay.server.on['subscriptions/listen'];
    relay.server.on['subscriptions/listen'] = (received) =>
      received.params.notifications.resourceSubscriptions?.some((uri) => unknown.has(uri))
        ? received.fail(-32602, 'Unknown resource')
        : accept(received);
    const carried = () =>
      relay
        .streams()
        .map(({ params }) =>
          params.notifications.resourceSubscriptions?.filter((uri) => uri.startsWith('x:')),
        );
    return { ...relay, unknown, accept, carried };
  }

  test('still pushes the others, also after a break, and is not asked again meanwhile', async () => {
    const { client, streams, attempts, push, carried } = await startStrict();
    const uris = ['x://a', REFUSED, 'x://z'];
    const { id } = client.request('subscriptions/listen', { notifications: { resourceSubscriptions: uris } });
    await expect.poll(carried).toEqual([['x://a', 'x://z']]);
    await expect
      .poll(() => client.notifications(ACKNOWLEDGED)[0]?.params.notifications)
      .toEqual({ resourceSubscriptions: ['x://a', 'x://z'] });

    streams()[0].reset();
    await expect.poll(() => heard(client)).toContainEqual(['x://z', id]);
    await expect.poll(carried).toEqual([['x://a', 'x://z']]);
    await sleep(200);
    const [asked, told] = [attempts().length, heard(client).length];
    push(UPDATED, { uri: 'x://a' });
    await sleep(1000);
    expect([attempts().length, heard(client).slice(told)]).toEqual([asked, [['x://a', id]]]);
  });

  test('does not have a new resource blamed for one that was deleted', async () => {
    const { client, unknown, carried } = await startStrict();
    await subscribe(client, 'x://a');
    unknown.add('x://a');
    await subscribe(client, 'x://b');
    await expect.poll(carried).toEqual([['x://b']]);
  });

  test('pushes everything again after refusing every listen for a while', async () => {
    const { client, server, streams, attempts, accept, carried } = await startStrict();
    await subscribe(client, 'x://a');
    server.on['subscriptions/listen'] = (received) => received.fail(-32603);
    streams()[0].reset();
    await expect.poll(() => attempts().at(-1).params.notifications.resourceSubscriptions).toBeUndefined();
    server.on['subscriptions/listen'] = accept;
    await expect.poll(carried).toEqual([['x://a']]);
  });
});

test('a listen that the instance never acknowledges is given up and asked for again', async () => {
  const { server, streams, attempts } = await startPushing('modern', 'legacy');
  const before = attempts().length;
  server.on['subscriptions/listen'] = (received) => received.stream();
  const timeUntil = stopTimers();
  streams().at(-1).reset();
  await timeUntil(() => attempts().length > before + 1, 100);

  expect(attempts()[before].aborted).toBe(true);
});

test.each([403, 404, 405, 501])(
  'a session whose GET gets a %i is kept, and the instance stays healthy',
  async (status) => {
    const { client, server, bridge } = await startRelay({
      sessions: true,
      on: { GET: (get) => get.send('', status) },
    });
    await expect.poll(() => server.received('ping')).toHaveLength(1);
    await client.call('get_echo');

    expect([server.received('GET').length, server.received('initialize').length]).toEqual([1, 2]);
    expect((await bridge.run('state')).instances[0].health).toBe('connected');
  },
);

test('a legacy instance that restarts gets a new session, and its subscriptions again', async () => {
  const { client, server } = await startPushing('legacy', 'legacy');
  await subscribe(client, 'x://a');
  await server.stop();
  server.sessionIds.clear();
  await server.start();

  await expect.poll(() => heard(client)).toHaveLength(1);
  const renewed = server.received('resources/subscribe').findLast(({ params }) => params.uri === 'x://a');
  expect(server.sessionIds).toContain(renewed.headers['mcp-session-id']);
});

test('on an instance that cannot push, a listen gets only the tools, and nothing is sent for it', async () => {
  const { client, server } = await startRelay({}, 'modern');
  await toolNames(client);
  const sent = server.requests.length;
  const { id } = await subscribe(client, 'x://a', { toolsListChanged: true, promptsListChanged: true });

  expect(client.notifications(ACKNOWLEDGED)[0].params).toEqual({
    notifications: { toolsListChanged: true },
    _meta: { [meta('subscriptionId')]: id },
  });
  expect(server.requests).toHaveLength(sent);
});

test('a standing stream that ends with retry: 45000 is not opened again sooner', async () => {
  const { streams, attempts } = await startPushing('legacy', 'legacy');
  const skip = skippableClock();
  streams()[0].response.end('retry: 45000\n\n');
  await sleep(100);
  await skip(40);
  expect(attempts()).toHaveLength(1);
  await skip(30);
  await expect.poll(attempts).toHaveLength(2);
});
