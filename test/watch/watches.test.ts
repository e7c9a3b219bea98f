import { beforeEach, expect, test, vi } from 'vitest';
import { upstreamError } from '../../bridge/upstream/upstream-error.ts';
import { clockTime } from '../../common/approval-text.ts';
import { MINUTE, pass, SECOND, useFakeClock } from './fake-clock.ts';
import { CAMPAIGN, DASHBOARD, nutra, scriptedSource, start } from './scripted-source.ts';

beforeEach(useFakeClock);

test('with no watch and no push, nothing is read and no timer runs', async () => {
  const source = scriptedSource();
  source.subscriptions = [CAMPAIGN];
  const { watches } = start(source);
  watches.suspend();
  await pass(MINUTE);
  watches.resume();
  expect(vi.getTimerCount()).toBe(0);
  expect(source.reads).toEqual([]);
});

test('polling follows the interval with jitter, once for all the watches of a resource', async () => {
  const source = scriptedSource();
  const { add, addBelowZero, watches } = start(source);
  await add();
  await addBelowZero();
  source.reads.length = 0;
  await pass(30 * MINUTE);
  const gaps = source.reads.slice(1).map((time, index) => time - source.reads[index]);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(54 * SECOND);
  expect(Math.max(...gaps)).toBeLessThanOrEqual(66 * SECOND);
  expect(new Set(gaps).size).toBeGreaterThan(5);
  expect(watches.list()).toMatchObject([{ delivery: 'polling' }, { field: { value: '12' } }]);
});

test('polling backs off during an outage, shows why, and reports what changed meanwhile', async () => {
  const source = scriptedSource();
  const { add, watches, shown } = start(source);
  await add(undefined, CAMPAIGN, 5);
  Object.assign(source, { down: true, reads: [] });
  source.set(nutra(-4));
  await pass(30 * MINUTE);
  expect(source.reads.length).toBeLessThan(15);
  expect(watches.list()[0].problem.en).toBe('Down');
  source.down = false;
  await pass(6 * MINUTE);
  expect(shown).toEqual(['FR Nutra: Down. Last figures: 14:00.', 'FR Nutra: roi 12 → −4']);
  expect(watches.list()[0].problem).toBeUndefined();
});

test('polling waits for as long as a rate limit asks', async () => {
  const source = scriptedSource();
  await start(source).add(undefined, CAMPAIGN, 5);
  source.refusal = upstreamError('rate-limited', () => 'Slow down', { retryAfterMs: 10 * MINUTE });
  source.reads.length = 0;
  await pass(10 * MINUTE);
  expect(source.reads).toHaveLength(1);
  await pass(3 * MINUTE);
  expect(source.reads).toHaveLength(2);
});

test('a watch is read only every five minutes while the server pushes, and polled when it stops', async () => {
  const source = scriptedSource({ push: true });
  const { add, watches, shown } = start(source);
  await add();
  source.reads.length = 0;
  await pass(30 * MINUTE);
  expect(source.reads.length).toBeLessThanOrEqual(6);
  expect(watches.list()[0].delivery).toBe('push');
  source.listening(CAMPAIGN)[0].pushing(false);
  source.data[CAMPAIGN] = nutra(1);
  await pass(2 * MINUTE);
  expect(shown).toEqual(['FR Nutra: roi 12 → 1']);
});

test('a push that arrives during a read, or whose read fails, is not lost', async () => {
  const source = scriptedSource({ push: true });
  const { add, shown } = start(source);
  await add();
  await pass(MINUTE);
  source.latency = 3 * SECOND;
  source.set(nutra(1));
  await pass(SECOND);
  source.set(nutra(2));
  await pass(MINUTE);
  source.down = true;
  source.set(nutra(3));
  await pass(SECOND);
  source.down = false;
  await pass(MINUTE);
  expect(shown).toEqual(['FR Nutra: roi 12 → 1', 'FR Nutra: roi 1 → 2', 'FR Nutra: roi 2 → 3']);
});

test('a server that keeps pushing while its reads fail is not read at each push', async () => {
  const source = scriptedSource({ push: true });
  const { add } = start(source);
  await add();
  Object.assign(source, { down: true, reads: [] });
  for (let second = 0; second < 600; second++) {
    source.set(nutra(second));
    await pass(SECOND);
  }
  expect(source.reads.length).toBeLessThan(40);
});

test('a threshold fires on crossing, and a new crossing waits for the cool-down', async () => {
  const source = scriptedSource({ push: true });
  const { addBelowZero, shown } = start(source);
  await addBelowZero();
  for (const roi of [5, 0, -4, -9, 1, -1, 2, -2]) {
    source.set(nutra(roi));
    await pass(MINUTE);
  }
  expect(shown).toEqual(['FR Nutra: roi 0 → −4 (below 0)']);
  await pass(60 * MINUTE);
  expect(shown).toEqual(['FR Nutra: roi 0 → −4 (below 0)', 'FR Nutra: roi 2 → −2 (below 0)']);
});

test('a threshold follows its row into another list, but not to a list that already held it', async () => {
  const source = scriptedSource();
  source.set({ top: [nutra(12)], worst: [], yesterday: [nutra(-50)] }, DASHBOARD);
  const { addBelowZero, shown, watches } = start(source);
  await addBelowZero(DASHBOARD, 'top › FR Nutra › roi');
  source.set({ top: [], worst: [], yesterday: [nutra(-50)] }, DASHBOARD);
  await pass(5 * MINUTE);
  expect(shown).toEqual([expect.stringContaining('no longer gives a number for “top › FR Nutra › roi”')]);
  expect(shown[0]).toContain(watches.list()[0].problem.en);
  source.set({ top: [], worst: [nutra(-4)], yesterday: [nutra(-50)] }, DASHBOARD);
  await pass(5 * MINUTE);
  expect(shown.slice(1)).toEqual(['FR Nutra: roi 12 → −4 (below 0)']);
});

test('a threshold on a field that holds no number is refused', async () => {
  const { addBelowZero, watches } = start(scriptedSource());
  await expect(addBelowZero(CAMPAIGN, 'name')).rejects.toThrow('Choose another field');
  expect(watches.list()).toEqual([]);
});

test('watches survive a restart, and report once what changed while the app was closed', async () => {
  const source = scriptedSource();
  const first = start(source);
  await first.add();
  await first.addBelowZero();
  await first.stop();
  source.set(nutra(-4));
  const second = start(source, first.profile);
  await pass(5 * MINUTE);
  expect(second.shown).toEqual(['FR Nutra: roi 12 → −4', 'FR Nutra: roi 12 → −4 (below 0)']);
  await second.stop();
  const third = start(source, first.profile);
  await pass(60 * MINUTE);
  expect(third.shown).toEqual([]);
});

test('nothing is read during sleep; waking reports the gap and re-checks until the network is back', async () => {
  const source = scriptedSource();
  const { add, watches, shown } = start(source);
  await add(undefined, CAMPAIGN, 3600);
  watches.suspend();
  Object.assign(source, { down: true, reads: [] });
  source.set(nutra(-4));
  await pass(150 * MINUTE);
  expect(source.reads).toEqual([]);
  watches.resume();
  await pass(5 * SECOND);
  source.down = false;
  await pass(20 * SECOND);
  expect(shown).toEqual([expect.stringContaining('from 14:00 to 16:30'), 'FR Nutra: roi 12 → −4']);
});

test('a muted watch only fills the history, and a removed one stops reading', async () => {
  const source = scriptedSource();
  const { add, watches, alerts, shown } = start(source);
  const { id } = await add();
  expect((await add()).id).toBe(id);
  await watches.mute(id, true);
  source.set(nutra(1));
  await pass(2 * MINUTE);
  expect(shown).toEqual([]);
  expect(alerts.list()).toMatchObject([{ watchId: id, title: { en: 'trackily: FR Nutra' } }]);
  await watches.remove(id);
  source.reads.length = 0;
  await pass(10 * MINUTE);
  expect(source.reads).toEqual([]);
  expect(source.listeners.size).toBe(0);
});

test('a removed instance takes its watches with it', async () => {
  const source = scriptedSource();
  const first = start(source);
  await first.add();
  first.watches.detach('one');
  await first.stop();
  expect(start(source, first.profile).watches.list()).toEqual([]);
});

test('with no set-up, the dashboard and what clients subscribed to are shown, and never polled', async () => {
  const source = scriptedSource({ push: true });
  const { watches, shown } = start(source);
  source.subscriptions = [CAMPAIGN];
  watches.refresh('one');
  await pass(MINUTE);
  source.set(nutra(-4));
  source.set({ spend: 2 }, DASHBOARD);
  await pass(MINUTE);
  expect(shown).toEqual(['FR Nutra: roi 12 → −4', 'Dashboard: spend 1 → 2']);
  source.subscriptions = [];
  watches.refresh('one');
  expect([...source.listeners.values()]).toEqual([DASHBOARD]);
  source.listening(DASHBOARD)[0].pushing(false);
  source.reads.length = 0;
  await pass(60 * MINUTE);
  expect(source.reads).toEqual([]);
});

test('a dashboard that changes every second of an hour grows quiet, and ends on its last state', async () => {
  const source = scriptedSource({ push: true });
  const { shown, alerts } = start(source);
  for (let spend = 1; spend <= 3600; spend++) {
    await pass(SECOND);
    source.set({ spend }, DASHBOARD);
  }
  await pass(20 * MINUTE);
  expect(shown.length).toBeLessThanOrEqual(10);
  expect(alerts.list()[0].body.en).toMatch(/→ 3600$/);
  expect(source.reads.length).toBeLessThan(100);
});

test('resources come from every page, and from the dashboard where campaigns are only a template', async () => {
  const source = scriptedSource();
  source.set({ top_campaigns: [nutra(12)], top_offers: [{ id: 9, name: 'Offer' }] }, DASHBOARD);
  source.lists = {
    'resources/list': { resources: [{ uri: DASHBOARD, name: 'dashboard', title: 'Today' }], nextCursor: '2' },
    'resources/list2': { resources: [{ uri: 'trackily://settings' }], nextCursor: '2' },
    'resources/templates/list': { resourceTemplates: [{ uriTemplate: 'trackily://campaign/{id}' }] },
  };
  expect(await start(source).watches.resources('one')).toEqual([
    { uri: DASHBOARD, name: 'Today' },
    { uri: 'trackily://settings', name: 'trackily://settings' },
    { uri: CAMPAIGN, name: 'FR Nutra', kind: 'campaign' },
  ]);
});

test('a threshold that is already passed is announced at once, and only once', async () => {
  const source = scriptedSource();
  source.set(nutra(-4));
  const first = start(source);
  await first.addBelowZero();
  expect(first.shown).toEqual(['FR Nutra: roi −4 (below 0)']);
  await first.stop();
  const second = start(source, first.profile);
  await pass(60 * MINUTE);
  expect(second.shown).toEqual([]);
});

test.each([
  ['900 USD', '1,500 USD', 1000, true],
  ['900 USD', '1,234,567 USD', 1_000_000, true],
  ['900 €', '1.500 €', 1000, true],
  ['0,950', '1,050', 2, false],
  ['0,950', '1,050', 1, true],
  ['0.950 €', '1.050 €', 2, false],
  ['900,00 €', '1.500 €', 1000, true],
  [0.95, 1.234, 2, false],
  ['1', '1,500', 2000, false],
])('from %j to %j, a limit of %d is passed: %s', async (before, after, limit, fires) => {
  const source = scriptedSource();
  source.set({ amount: before });
  const { addLimit, shown } = start(source);
  await addLimit('above', limit, 'amount');
  source.set({ amount: after });
  await pass(5 * MINUTE);
  expect(shown.map((body) => body.split(' → ')[1])).toEqual(fires ? [`${after} (above ${limit})`] : []);
});

test('a decimal mark that was seen once is remembered, across a restart', async () => {
  const source = scriptedSource();
  source.set({ epc: '0,950' });
  const first = start(source);
  await first.addLimit('above', 2, 'epc');
  for (const epc of ['1,050', '1,150']) {
    source.set({ epc });
    await pass(2 * MINUTE);
  }
  await first.stop();
  source.set({ epc: '2,100' });
  const second = start(source, first.profile);
  await pass(MINUTE);
  expect([first.shown, second.shown]).toEqual([[], ['FR Nutra: epc 1,150 → 2,100 (above 2)']]);
});

test('a figure that reads two ways, on either side of the limit, is told as such, once', async () => {
  const source = scriptedSource();
  source.set({ spend: '900 €' });
  const { addLimit, shown } = start(source);
  await addLimit('above', 1000, 'spend');
  source.set({ spend: '1,500 €' });
  await pass(60 * MINUTE);
  expect(shown).toEqual([expect.stringContaining('“1,500 €” for spend, which can mean 1,500 or 1.5')]);
});

test('watches that cannot see say so in one notification, once, and keep the time of their last figures', async () => {
  const source = scriptedSource();
  const first = start(source);
  await first.addBelowZero();
  await first.add(undefined, DASHBOARD, 3600);
  await pass(10 * MINUTE);
  const lastSeen = first.watches.list()[0].checkedAt;
  expect(Date.now() - lastSeen).toBeLessThanOrEqual(66 * SECOND);
  source.refusal = upstreamError('protocol-refused', () => 'Not found');
  await pass(3 * 60 * MINUTE);
  expect(first.alerts.list()).toMatchObject([{ title: { en: 'trackily: 2 watches cannot see' } }]);
  expect(first.shown).toEqual([
    expect.stringContaining(`FR Nutra: Not found. Last figures: ${clockTime(lastSeen)}.`),
  ]);
  await first.stop();

  const second = start(source, first.profile);
  await pass(60 * MINUTE);
  expect(second.shown).toEqual([]);
  expect(second.watches.list()[0]).toMatchObject({
    blind: true,
    checkedAt: lastSeen,
    field: { value: '12' },
  });
  source.refusal = undefined;
  await pass(70 * MINUTE);
  expect(second.watches.list()[0].blind).toBeUndefined();
  source.refusal = upstreamError('protocol-refused', () => 'Not found');
  await pass(10 * MINUTE);
  expect(second.shown).toHaveLength(1);
});

test('one failed read is not announced', async () => {
  const source = scriptedSource();
  const { addBelowZero, shown } = start(source);
  await addBelowZero();
  source.refusal = upstreamError('protocol-refused', () => 'Busy');
  source.reads.length = 0;
  while (source.reads.length === 0) await pass(SECOND);
  source.refusal = undefined;
  await pass(10 * MINUTE);
  expect(shown).toEqual([]);
});

test('twelve muted watches on busy campaigns push no real alert out of the history', async () => {
  const source = scriptedSource();
  const uris = Array.from({ length: 12 }, (_, at) => `trackily://campaign/${at + 2}`);
  const { add, addBelowZero, watches, alerts } = start(source);
  for (const uri of uris) {
    source.set({ clicks: 0 }, uri);
    await watches.mute((await add(undefined, uri)).id, true);
  }
  await addBelowZero();
  source.set(nutra(-4));
  for (let clicks = 1; clicks <= 30; clicks++) {
    for (const uri of uris) source.set({ clicks }, uri);
    await pass(MINUTE);
  }
  expect(alerts.list().filter(({ quiet }) => !quiet)).toMatchObject([
    { body: { en: 'FR Nutra: roi 12 → −4 (below 0)' } },
  ]);
  expect(alerts.list()).toHaveLength(101);
});

test('the dashboard is silent about a muted watch’s change, even when it shows only in the totals', async () => {
  const source = scriptedSource({ push: true });
  const { add, watches, shown } = start(source);
  await watches.mute((await add()).id, true);
  await pass(MINUTE);
  source.set({ spend: 500 }, DASHBOARD);
  source.set(nutra(-4));
  await pass(5 * MINUTE);
  expect(shown).toEqual([]);
  source.set({ spend: 900 }, DASHBOARD);
  await pass(MINUTE);
  expect(shown).toEqual(['Dashboard: spend 500 → 900']);
});

test('a watched campaign that changed hours ago does not silence the dashboard’s totals', async () => {
  const source = scriptedSource({ push: true });
  const { addBelowZero, shown } = start(source);
  await addBelowZero();
  await pass(MINUTE);
  source.set(nutra(11));
  await pass(120 * MINUTE);
  source.set({ spend: 900 }, DASHBOARD);
  await pass(MINUTE);
  expect(shown).toEqual(['Dashboard: spend 1 → 900']);
});

test('with no set-up, a drift enters the history, and is announced once it adds up to 10 %', async () => {
  const source = scriptedSource({ push: true });
  source.set({ roi: 42.3 }, DASHBOARD);
  const { alerts, shown } = start(source);
  for (const roi of [42.3, 42.08, 41.5, 40, 39]) {
    source.set({ roi }, DASHBOARD);
    await pass(MINUTE);
  }
  expect(shown).toEqual([]);
  expect(alerts.list().at(-1)).toMatchObject({ quiet: true, body: { en: 'Dashboard: roi 42.3 → 42.08' } });
  source.set({ roi: 38 }, DASHBOARD);
  await pass(SECOND);
  expect(shown).toEqual(['Dashboard: roi 42.3 → 38']);
});

test('the notifications that need no set-up are listed, and stay muted across a restart', async () => {
  const source = scriptedSource({ push: true });
  const first = start(source);
  expect(first.watches.automatic()).toEqual([{ instanceId: 'one', muted: false }]);
  await first.watches.muteAutomatic('one', true);
  await first.stop();
  const { watches, alerts, shown } = start(source, first.profile);
  await pass(MINUTE);
  source.set({ spend: 900 }, DASHBOARD);
  await pass(MINUTE);
  expect([shown, alerts.list().length, watches.automatic()[0].muted]).toEqual([[], 1, true]);
  expect(start(scriptedSource()).watches.automatic()).toEqual([]);
});

test.each([
  ['plain', (record) => record],
  ['wrapped', (campaign) => ({ campaign })],
])('a watch takes the new name of its %s record', async (_shape, shape) => {
  const source = scriptedSource();
  source.set(shape(nutra(12)));
  const { add, watches, alerts } = start(source);
  await add();
  source.set(shape({ ...nutra(12), name: 'FR Keto' }));
  await pass(2 * MINUTE);
  expect([watches.list()[0].resource.name, alerts.list()[0].title.en]).toEqual([
    'FR Keto',
    'trackily: FR Keto',
  ]);
});

test('a removed watch can be put back in its place, and does not repeat itself', async () => {
  const source = scriptedSource();
  source.set(nutra(-4));
  const { add, addBelowZero, watches, shown } = start(source);
  const ids = [(await addBelowZero()).id, (await add()).id];
  await Promise.all([watches.remove(ids[0]), watches.remove(ids[0])]);
  expect(watches.list()).toHaveLength(1);
  await Promise.all([watches.restore(ids[0]), watches.restore(ids[0])]);
  await pass(60 * MINUTE);
  expect([watches.list().map(({ id }) => id), shown.length]).toEqual([ids, 1]);
});

test('an edited threshold keeps its id and its mute, and uses the new limit', async () => {
  const source = scriptedSource();
  const { addBelowZero, watches, alerts } = start(source);
  const { id, instanceId, resource, condition } = await addBelowZero();
  await watches.mute(id, true);
  await watches.edit(id, {
    instanceId,
    resource,
    condition: { ...condition, limit: 20 },
    intervalSeconds: 900,
  });
  await pass(SECOND);
  expect(watches.list()).toMatchObject([{ id, muted: true, intervalSeconds: 900 }]);
  expect(alerts.list()).toMatchObject([{ quiet: true, body: { en: 'FR Nutra: roi 12 (below 20)' } }]);
});
