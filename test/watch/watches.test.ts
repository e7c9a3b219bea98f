import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { upstreamError } from '../../bridge/upstream/upstream-error.ts';
import { Alerts } from '../../bridge/watch/alerts.ts';
import { Watches } from '../../bridge/watch/watches.ts';
import { UserError } from '../../common/user-error.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MINUTE, pass, SECOND, useFakeClock } from './fake-clock.ts';

const CAMPAIGN = 'trackily://campaign/1';
const DASHBOARD = 'trackily://stats/dashboard';
const nutra = (roi) => ({ id: 1, name: 'FR Nutra', roi });

beforeEach(useFakeClock);

/** Stands for the upstream, so that hours can pass. through-engine.test.ts uses the real one. */
function scriptedSource({ push = false } = {}) {
  const listeners = new Map();
  const source = {
    id: 'one',
    name: 'trackily',
    data: { [CAMPAIGN]: nutra(12), [DASHBOARD]: { spend: 1 } },
    lists: {},
    subscriptions: [],
    reads: [],
    down: false,
    listeners,
    canPush: () => push,
    clientSubscriptions: () => source.subscriptions,
    async read(method, { uri, cursor = '' }) {
      source.reads.push(Date.now());
      if (source.refusal) throw source.refusal;
      if (source.down) throw new UserError('unreachable', { en: 'Down', fr: 'En panne' });
      if (!uri) return source.lists[method + cursor];
      const text = JSON.stringify(source.data[uri]);
      if (source.latency) await new Promise((resolve) => setTimeout(resolve, source.latency));
      return { contents: [{ uri, text }] };
    },
    listen(uri, listener) {
      listeners.set(uri, listener);
      if (push) listener.pushing(true);
      return () => listeners.delete(uri);
    },
    set(value, uri = CAMPAIGN) {
      source.data[uri] = value;
      if (push) listeners.get(uri)?.changed();
    },
  };
  return source;
}

function start(source, profile = scratchFolder()) {
  const shown = [];
  const shared = { profile, changed: () => {}, onDamage: () => expect.unreachable() };
  const alerts = new Alerts({ ...shared, notifier: { notify: ({ body }) => shown.push(body.en) } });
  const watches = new Watches({ ...shared, alerts });
  const stop = () => Promise.all([watches.stop(), alerts.stop()]);
  onTestFinished(stop);
  watches.attach(source);
  const add = async (condition = { kind: 'any-change' }, uri = CAMPAIGN, intervalSeconds = 60) => {
    const resource = { uri, name: 'FR Nutra' };
    const watch = await watches.add({ instanceId: 'one', resource, condition, intervalSeconds });
    await pass(SECOND);
    return watch;
  };
  const addBelowZero = async (uri = CAMPAIGN, label = 'roi') => {
    const { path } = (await watches.fields('one', uri)).find((field) => field.label === label);
    return add({ kind: 'below', path, limit: 0 }, uri);
  };
  return { watches, alerts, shown, profile, stop, add, addBelowZero };
}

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
  expect(shown).toEqual(['FR Nutra: roi 12 → −4']);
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
  source.listeners.get(CAMPAIGN).pushing(false);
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
  expect(watches.list()[0].problem.en).toBe(shown[0]);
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
  expect([...source.listeners.keys()]).toEqual([DASHBOARD]);
  source.listeners.get(DASHBOARD).pushing(false);
  source.reads.length = 0;
  await pass(60 * MINUTE);
  expect(source.reads).toEqual([]);
});

test('a dashboard that changes every second of an hour grows quiet, and ends on its last state', async () => {
  const source = scriptedSource({ push: true });
  const { shown } = start(source);
  for (let spend = 1; spend <= 3600; spend++) {
    await pass(SECOND);
    source.set({ spend }, DASHBOARD);
  }
  await pass(20 * MINUTE);
  expect(shown.length).toBeLessThanOrEqual(10);
  expect(shown.at(-1)).toMatch(/→ 3600$/);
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
    { uri: CAMPAIGN, name: 'FR Nutra' },
  ]);
});
