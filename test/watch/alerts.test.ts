import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Alerts } from '../../bridge/watch/alerts.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MINUTE, pass, SECOND, useFakeClock } from './fake-clock.ts';

const about = { instanceId: 'one', instance: 'trackily' };
const said = (text) => ({ en: text, fr: text });
const added = { instance: 'trackily', actions: [said('Pause A')] };
const change = (text) => ({ kind: 'watch', title: { en: 'T', fr: 'T' }, body: { en: text, fr: text } });

beforeEach(useFakeClock);

function start(profile = scratchFolder()) {
  const shown = [];
  const changed = vi.fn();
  const alerts = new Alerts({
    profile,
    notifier: { notify: (alert) => shown.push(alert) },
    changed,
    onDamage: (path, keptAt) => alerts.report({ kind: 'file-set-aside', path, keptAt }),
  });
  onTestFinished(() => alerts.stop());
  const health = (state) => alerts.report({ kind: 'health', ...about, health: state });
  return { alerts, shown, profile, changed, health, kinds: () => shown.map(({ kind }) => kind) };
}

test('a queue of prompts is announced once, and again after it has emptied', () => {
  const { alerts, kinds } = start();
  for (const waiting of [1, 2, 3, 2, 1, 0, 1]) alerts.report({ kind: 'prompts', waiting, added });
  expect(kinds()).toEqual(['approval-waiting', 'approval-waiting']);
  expect(alerts.list()).toHaveLength(1);
});

test('a prompt that was answered while its notification was held back is not announced', async () => {
  const { alerts, shown } = start();
  for (let round = 0; round < 10; round++) {
    for (const waiting of [1, 0]) alerts.report({ kind: 'prompts', waiting, added });
  }
  await pass(MINUTE);
  expect(shown).toHaveLength(3);
});

test('requests that expire together make one list of what was not done', async () => {
  const { alerts, shown } = start();
  alerts.report({ kind: 'expired', ...about, actions: ['Pause A', 'Pause B'].map(said) });
  alerts.report({ kind: 'expired', ...about, actions: [said('Delete C')] });
  await pass(SECOND);
  expect(shown).toHaveLength(1);
  expect(shown[0].title).toEqual({ en: 'trackily: request expired', fr: 'trackily\u00a0: demande expirée' });
  expect(shown[0].body.en.split('\n').slice(1)).toEqual(['• Pause A', '• Pause B', '• Delete C']);
});

test('calls that ran and calls that failed after a cancellation are not listed together', async () => {
  const { alerts, shown } = start();
  alerts.report({ kind: 'finished-after-cancel', ...about, action: said('A'), succeeded: true });
  alerts.report({ kind: 'finished-after-cancel', ...about, action: said('B'), succeeded: false });
  await pass(SECOND);
  expect(shown.map(({ body }) => body.en)).toEqual([
    expect.stringMatching(/it ran:\n• A$/),
    expect.stringMatching(/error:\n• B$/),
  ]);
});

test('an outage shorter than a minute is not announced, nor is its end', async () => {
  const { health, shown } = start();
  health('unreachable');
  await pass(59 * SECOND);
  health('connected');
  await pass(5 * MINUTE);
  expect(shown).toEqual([]);
});

test('a longer outage is announced once, and so is its end', async () => {
  const { health, kinds } = start();
  for (let round = 0; round < 10; round++) {
    health('unreachable');
    await pass(30 * SECOND);
  }
  health('connected');
  health('connected');
  expect(kinds()).toEqual(['unreachable', 'reachable-again']);
});

test('a rejected token is announced once until a token works', async () => {
  const { health, kinds } = start();
  for (const state of ['token-rejected', 'unreachable', 'token-rejected', 'connected', 'token-rejected'])
    health(state);
  await pass(5 * MINUTE);
  expect(kinds()).toEqual(['token-rejected', 'token-rejected']);
});

test('changed tools are named, those now marked as safer first', () => {
  const changes = { added: ['a', 'b', 'c', 'd', 'e', 'f'], removed: [], changed: [], weakened: ['wipe'] };
  const { alerts, shown } = start();
  alerts.report({ kind: 'tools-changed', ...about, changes });
  expect(shown[0].body.en).toContain('Now marked as safer: wipe\nNew: a, b, c, d, and 2 more\n');
});

test('a burst gives a few notifications, and the last one leads with the last alert', async () => {
  const { alerts, shown } = start();
  for (let index = 1; index <= 1000; index++) alerts.raise(change(`value ${index}`));
  await pass(MINUTE);
  expect(shown).toHaveLength(4);
  expect(shown[3]).toMatchObject({ id: alerts.list()[0].id, title: { en: '997 more alerts' } });
  expect(shown[3].body.en).toMatch(/^T — value 1000\n/);
});

test('alerts that were being held back are shown on quitting', async () => {
  const { alerts, shown } = start();
  for (let index = 1; index <= 4; index++) alerts.raise(change(`value ${index}`));
  await alerts.stop();
  expect(shown.at(-1).body.en).toBe('value 4');
});

test('a flood of changes neither delays a safety alert nor pushes it out of the history', () => {
  const { alerts, health, kinds } = start();
  for (let index = 0; index < 10; index++) alerts.raise(change('x'));
  health('token-rejected');
  for (let index = 0; index < 500; index++) alerts.raise(change('x'));
  expect(kinds()).toContain('token-rejected');
  expect(alerts.list()).toHaveLength(101);
  expect(alerts.list().at(-1).kind).toBe('token-rejected');
});

test('muting silences changes for an hour, but not safety alerts nor the history', async () => {
  const { alerts, kinds, changed } = start();
  alerts.mute(true);
  alerts.raise(change('quiet'));
  alerts.report({ kind: 'outcome-unknown', ...about, action: said('Delete') });
  await pass(59 * MINUTE);
  expect(kinds()).toEqual(['outcome-unknown']);
  expect(alerts.list()).toHaveLength(2);
  changed.mockClear();
  await pass(MINUTE);
  expect(changed).toHaveBeenCalled();
  expect(alerts.mutedUntil()).toBeNull();
  alerts.raise(change('loud'));
  expect(kinds()).toEqual(['outcome-unknown', 'watch']);
});

test('the history and the mute survive a restart, with an alert raised while quitting', async () => {
  const first = start();
  first.alerts.mute(true);
  first.alerts.report({ kind: 'outcome-unknown', ...about, action: said('Delete') });
  await first.alerts.stop();
  const { alerts } = start(first.profile);
  expect(alerts.list()).toMatchObject([{ kind: 'outcome-unknown' }]);
  expect(alerts.mutedUntil()).toBe(Date.now() + 60 * MINUTE);
});

test('a removed instance leaves no alert, past or to come', async () => {
  const { alerts, health, kinds } = start();
  health('keychain-locked');
  health('unreachable');
  alerts.forget('one');
  await pass(5 * MINUTE);
  expect(kinds()).toEqual(['keychain-locked']);
  expect(alerts.list()).toEqual([]);
});

test('a damaged history is kept aside, and that is the first alert', async () => {
  const profile = scratchFolder();
  writeFileSync(join(profile, 'alerts.json'), '{"hist');
  const { shown } = start(profile);
  await pass(0);
  expect(readFileSync(shown[0].body.en.split('kept as ')[1], 'utf8')).toBe('{"hist');
});
