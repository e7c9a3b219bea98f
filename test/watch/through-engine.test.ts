import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as realSleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { connected } from '../support/tracker.ts';
import { skippableClock } from './fake-clock.ts';

const resource = { uri: 'trackily://campaign/1', name: 'FR Nutra', kind: 'campaign' };

/** Stands between the bridge and the simulator, and can hold back all that the listen stream carries. */
async function startProxy(port) {
  const links = [];
  const server = createServer((near) => {
    const link = { near, far: connect(port, '127.0.0.1'), listening: false };
    links.push(link);
    near.on('data', (bytes) => (link.listening ||= bytes.includes('subscriptions/listen')));
    for (const [from, to] of [
      [near, link.far],
      [link.far, near],
    ]) {
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const { near, far } of links) for (const socket of [near, far]) socket.destroy();
  });
  const streams = () => links.filter(({ listening }) => listening);
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    stall: () => streams().forEach(({ near, far }) => far.unpipe(near)),
    flow: () => streams().forEach(({ near, far }) => far.pipe(near)),
  };
}

async function start(era, { proxied = false } = {}) {
  const simulator = await simulatedTrackily({ era });
  simulator.updateCampaign(1, { roi: 12 });
  const proxy = proxied ? await startProxy(simulator.port) : undefined;
  const bridge = await startBridge();
  const { id: instanceId } = await bridge.add({ ...simulator, url: proxy?.url ?? simulator.url });
  const state = async () => (await bridge.run('watches.list'))[0];
  return {
    bridge,
    simulator,
    proxy,
    instanceId,
    said: (kind = 'watch') => bridge.alerts.filter((alert) => alert.kind === kind).map(({ body }) => body.en),
    /** Resolves once the watch is in place and its first reads are over. */
    async watch(intervalSeconds, condition = { kind: 'any-change' }) {
      await bridge.run('watches.add', { instanceId, resource, condition, intervalSeconds });
      const delivery = era === 'modern' ? 'push' : 'polling';
      await expect.poll(state).toMatchObject({ delivery, checkedAt: expect.any(Number) });
      if (era === 'modern') await realSleep(700);
      simulator.requests.length = 0;
    },
  };
}

test.each([
  ['push', 'modern', 3600],
  ['polling', 'legacy', 1],
])('a threshold chosen from the real lists fires by %s', async (_delivery, era, interval) => {
  const { bridge, simulator, instanceId, watch, said } = await start(era);
  expect(await bridge.run('watches.resources', { instanceId })).toContainEqual(resource);
  const fields = await bridge.run('watches.fields', { instanceId, uri: resource.uri });
  await watch(interval, { kind: 'below', path: fields.find(({ label }) => label === 'roi').path, limit: 0 });
  simulator.updateCampaign(1, { roi: -4 });
  await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4 (below 0)']);
});

test.each(['legacy', 'modern'])('what a %s client subscribed to is shown with no set-up', async (era) => {
  const { bridge, simulator, said } = await start('modern');
  const client = await bridge.connect(era);
  if (era === 'legacy') await client.request('resources/subscribe', { uri: resource.uri });
  else client.request('subscriptions/listen', { notifications: { resourceSubscriptions: [resource.uri] } });
  await expect
    .poll(() => simulator.requests.some(({ message }) => message?.params?.uri === resource.uri))
    .toBe(true);
  await realSleep(200);
  simulator.updateCampaign(1, { daily_budget: 999, roi: 12 });
  await expect
    .poll(() => said('resource-changed'))
    .toEqual([expect.stringMatching(/^FR Nutra: daily budget \d+ → 999$/)]);
});

test('a change to a watched campaign is shown once, though the dashboard lists it too', async () => {
  const skip = skippableClock();
  const { bridge, simulator, watch, said } = await start('modern');
  await watch(3600);
  simulator.updateCampaign(1, { roi: -4 });
  await expect.poll(() => bridge.run('alerts.list')).toHaveLength(2);
  expect(bridge.alerts.map(({ body }) => body.en)).toEqual(['FR Nutra: roi 12 → −4']);

  simulator.updateCampaign(2, { roi: 777 });
  await skip(10);
  await expect.poll(() => said('resource-changed')).toEqual([expect.stringContaining('→ 777')]);
});

test('1,000 updates in a second give a handful of notifications and reads, ending on the last state', async () => {
  const skip = skippableClock();
  const { bridge, simulator, watch } = await start('modern');
  await watch(3600);
  for (let update = 1; update <= 1000; update++) {
    simulator.updateCampaign(1, { roi: -update });
    await vi.advanceTimersByTimeAsync(1);
  }
  await skip(60);
  expect(bridge.alerts.at(-1).body.en).toMatch(/ → −1000$/m);
  expect((await bridge.run('alerts.list')).find(({ kind }) => kind === 'watch').body.en).toMatch(/ → −1000$/);
  expect(bridge.alerts.length).toBeLessThanOrEqual(7);
  expect(simulator.requests.length).toBeLessThanOrEqual(14);
});

test('a change made while the stream is cut is reported', async () => {
  const { simulator, watch, said } = await start('modern');
  await watch(3600);
  simulator.dropStreams();
  simulator.updateCampaign(1, { roi: -4 });
  await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4']);
  expect(simulator.requests.length).toBeLessThanOrEqual(8);
});

test.each([
  ['modern', 3600],
  ['legacy', 30],
])(
  'a change made while a %s server is down for two minutes is reported, with the outage',
  async (era, interval) => {
    const skip = skippableClock();
    const { bridge, simulator, watch, said } = await start(era);
    await watch(interval);
    await simulator.stop();
    let attempts = 0;
    const broken = createServer((socket) => {
      attempts++;
      socket
        .on('error', () => {})
        .end('HTTP/1.1 502 Bad Gateway\r\nconnection: close\r\ncontent-length: 0\r\n\r\n');
    });
    await once(broken.listen(simulator.port, '127.0.0.1'), 'listening');
    await skip(35);
    await expect.poll(async () => (await bridge.run('state')).instances[0].health).toBe('unreachable');
    await skip(85);
    broken.close();
    const restarted = await simulatedTrackily({ era, port: simulator.port, token: simulator.token });
    restarted.updateCampaign(1, { roi: -4 });
    await skip(200);
    await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4']);
    const health = bridge.alerts.map(({ kind }) => kind).filter((kind) => kind.includes('reachable'));
    expect(health).toEqual(['unreachable', 'reachable-again']);
    expect(said('watch-trouble')).toEqual([]);
    expect(attempts).toBeLessThanOrEqual(30);
    expect(restarted.requests.length).toBeLessThanOrEqual(15);
  },
);

test('a stream that is silent for six minutes is kept, and still delivers', async () => {
  const skip = skippableClock();
  const { simulator, proxy, watch, said } = await start('modern', { proxied: true });
  await watch(60);
  proxy.stall();
  await skip(360);
  expect(simulator.requests.map(({ message }) => message.method)).not.toContain('subscriptions/listen');
  expect(simulator.requests.length).toBeLessThanOrEqual(3);
  proxy.flow();
  simulator.updateCampaign(1, { roi: -4 });
  await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4']);
});

test('a change that a stalled stream never delivers is reported within six minutes', async () => {
  const skip = skippableClock();
  const { simulator, proxy, watch, said } = await start('modern', { proxied: true });
  await watch(60);
  proxy.stall();
  simulator.updateCampaign(1, { roi: -4 });
  await skip(200);
  expect(said()).toEqual([]);
  await skip(160);
  await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4']);
  expect(simulator.requests.length).toBeLessThanOrEqual(3);
});

test('a change made during sleep is reported on waking, after the gap', async () => {
  const skip = skippableClock();
  const { bridge, simulator, watch, said } = await start('modern');
  await watch(60);
  bridge.engine.suspend();
  simulator.updateCampaign(1, { roi: -4 });
  await skip(120);
  expect(simulator.requests).toEqual([]);
  bridge.engine.resume();
  await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4']);
  expect(bridge.alerts[0].kind).toBe('sleep-gap');
});

test('a change of tools is announced once, across a restart', async () => {
  const { bridge, simulator, said } = await start('modern');
  await expect
    .poll(() => simulator.requests.some(({ message }) => message?.method === 'resources/read'))
    .toBe(true);
  simulator.setToolEnabled('list_offers', false);
  await expect.poll(() => said('tools-changed')).toEqual([expect.stringContaining('Removed: list_offers')]);
  await bridge.restart();
  await (await bridge.connect()).request('tools/list');
  expect(said('tools-changed')).toHaveLength(1);
});

test('a watch outlives the app, and reports what changed while it was closed', async () => {
  const { bridge, simulator, watch, said } = await start('legacy');
  await watch(3600);
  simulator.updateCampaign(1, { roi: -4 });
  await bridge.restart();
  await expect.poll(said).toEqual(['FR Nutra: roi 12 → −4']);
});

test('with no watch and no push on offer, an idle app sends nothing, across a restart and a sleep', async () => {
  const skip = skippableClock();
  const { bridge, simulator } = await start('legacy');
  await skip(5);
  simulator.requests.length = 0;
  await vi.advanceTimersByTimeAsync(3_600_000);
  await bridge.restart();
  bridge.engine.suspend();
  bridge.engine.resume();
  await vi.advanceTimersByTimeAsync(3_600_000);
  await skip(30);
  expect(simulator.requests).toEqual([]);
});

const healthOf = async (app) => (await app.run('state')).instances[0].health;

test.each(['legacy', 'modern'])(
  'a %s server that is back within the minute after one failed call is not announced as unreachable',
  async (era) => {
    const skip = skippableClock();
    const { app, server, client } = await connected(startBridge(), { era });
    await client.call('get_echo');
    await server.stop();
    await client.call('get_echo');
    await skip(30);
    expect(await healthOf(app)).toBe('unreachable');
    await server.start();
    server.requests.length = 0;
    await skip(120);

    expect([await healthOf(app), app.alerts, server.requests.length]).toEqual(['connected', [], 1]);
  },
);

/** Answers everything as a gateway does when the server behind it is down. */
function breakDown(server) {
  server.sessions = false;
  server.on = new Proxy({}, { get: () => (received) => received.send('', 502) });
}

test('a server that stays down is tried three times, announced, and then left alone', async () => {
  const skip = skippableClock();
  const { app, server, client } = await connected(startBridge());
  await client.call('get_echo');
  breakDown(server);
  await client.call('get_echo');
  server.requests.length = 0;
  await skip(300);

  expect([app.alerts.map(({ kind }) => kind), server.requests.length]).toEqual([['unreachable'], 3]);
});

test('a client that connects during an outage does not have it announced as over', async () => {
  const skip = skippableClock();
  const { app, server, client } = await connected(startBridge(), { sessions: true });
  await client.call('get_echo');
  await expect.poll(() => server.received('ping')).toHaveLength(1);
  breakDown(server);
  await client.call('get_echo');
  await skip(70);
  await (await app.connect()).call('get_echo');

  expect(app.alerts.map(({ kind }) => kind)).toEqual(['unreachable']);
});

test('a server that fails only its stream is asked ever more slowly, with no probes in between', async () => {
  const skip = skippableClock();
  const { server } = await connected(startBridge(), {
    era: 'modern',
    capabilities: { tools: { listChanged: true } },
    on: { 'subscriptions/listen': (received) => received.send('', 503) },
  });
  await skip(150);
  server.requests.length = 0;
  await skip(150);

  expect(server.requests.length).toBeGreaterThan(0);
  expect(server.requests.length).toBeLessThanOrEqual(6);
});

test('a muted watch on a campaign that the dashboard does not list is not announced by its totals', async () => {
  const skip = skippableClock();
  const { bridge, simulator, instanceId } = await start('modern');
  const unlisted = { uri: 'trackily://campaign/21', name: 'BE Rencontres' };
  const { id } = await bridge.run('watches.add', {
    instanceId,
    resource: unlisted,
    condition: { kind: 'any-change' },
    intervalSeconds: 300,
  });
  await bridge.run('watches.mute', { watchId: id, muted: true });
  await expect.poll(() => bridge.run('watches.list')).toMatchObject([{ delivery: 'push' }]);
  await skip(10);
  simulator.updateCampaign(21, { clicks: 90_000 });
  await skip(30);
  await expect.poll(() => bridge.run('alerts.list')).toHaveLength(2);
  expect(bridge.alerts).toEqual([]);
});

test('a watched campaign that is deleted gives one notification', async () => {
  const skip = skippableClock();
  const { bridge, simulator, watch, said } = await start('legacy');
  await watch(60);
  simulator.data.campaigns.shift();
  await skip(400);
  expect(said('watch-trouble')).toEqual([
    expect.stringMatching(/^FR Nutra: Trackily refused .* Last figures: \d/),
  ]);
  expect(bridge.alerts).toHaveLength(1);
});
