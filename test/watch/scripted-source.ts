import { expect, onTestFinished } from 'vitest';
import { Alerts } from '../../bridge/watch/alerts.ts';
import { Watches } from '../../bridge/watch/watches.ts';
import { UserError } from '../../common/user-error.ts';
import { scratchFolder } from '../support/scratch.ts';
import { pass, SECOND } from './fake-clock.ts';
import { STOP_LOSS } from './other-tracker.ts';

export const CAMPAIGN = 'trackily://campaign/1';
export const DASHBOARD = 'trackily://stats/dashboard';
export const nutra = (roi) => ({ id: 1, name: 'FR Nutra', roi });

/** Stands for the upstream, so that hours can pass. through-engine.test.ts uses the real one. */
export function scriptedSource({ push = false } = {}) {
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
    /** With them, the source has a `list_campaigns`. */
    rows: undefined,
    passes: 0,
    isDown: () => source.down,
    readingTools: async () => (source.rows ? [{ name: 'list_campaigns', definition: {} }] : []),
    async readTool() {
      source.passes++;
      if (source.refusal) throw source.refusal;
      return [structuredClone(source.rows)];
    },
    canPush: () => push,
    clientSubscriptions: () => source.subscriptions,
    async read(method, { uri, cursor = '' }) {
      source.reads.push(Date.now());
      if (source.refusal) throw source.refusal;
      if (source.down) throw new UserError('unreachable', { en: 'Down', fr: 'En panne' });
      if (!uri) return source.lists[method + cursor] ?? {};
      const text = JSON.stringify(source.data[uri]);
      if (source.latency) await new Promise((resolve) => setTimeout(resolve, source.latency));
      return { contents: [{ uri, text }] };
    },
    listen(uri, listener) {
      listeners.set(listener, uri);
      if (push) listener.pushing(true);
      return () => listeners.delete(listener);
    },
    set(value, uri = CAMPAIGN) {
      source.data[uri] = value;
      if (push) source.listening(uri).forEach((listener) => listener.changed());
    },
    listening: (uri) => [...listeners.keys()].filter((listener) => listeners.get(listener) === uri),
  };
  return source;
}

export function start(source, profile = scratchFolder()) {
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
  const addLimit = async (kind, limit, label, uri = CAMPAIGN) => {
    const { path } = (await watches.fields('one', uri)).find((field) => field.label === label);
    return add({ kind, path, limit }, uri);
  };
  const addBelowZero = (uri = CAMPAIGN, label = 'roi') => addLimit('below', 0, label, uri);
  const addRule = async (where = STOP_LOSS, more = {}) => {
    const watch = await watches.add({
      instanceId: 'one',
      kind: 'campaign',
      where,
      skipPaused: false,
      intervalSeconds: 60,
      ...more,
    });
    await pass(SECOND);
    return watch;
  };
  return { watches, alerts, shown, profile, stop, add, addLimit, addBelowZero, addRule };
}
