import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { MINUTE, pass, useFakeClock } from './fake-clock.ts';
import { DASHBOARD, scriptedSource, start } from './scripted-source.ts';

beforeEach(useFakeClock);

const FORMAT_1 = 'test/operations/profile-v1';
const field = (name, value, more = {}) => ({
  path: `["${name}"]`,
  place: '',
  row: '',
  rowKey: '',
  name,
  value,
  ...more,
});

/** The watches of the format 1 profile, which are a threshold and an any-change on the dashboard. */
function openFormat1(dashboard, edit = () => {}) {
  const profile = scratchFolder();
  const stored = JSON.parse(readFileSync(join(FORMAT_1, 'watches.json'), 'utf8'));
  edit(...stored.watches);
  writeFileSync(join(profile, 'watches.json'), JSON.stringify(stored));
  copyFileSync(join(FORMAT_1, 'alerts.json'), join(profile, 'alerts.json'));
  const source = Object.assign(scriptedSource(), { id: '00000000000000a1' });
  source.set(dashboard, DASHBOARD);
  return { source, ...start(source, profile) };
}

test('watches of format 1 carry on from what they last saw, and are saved in format 2 beside the old alerts', async () => {
  const { shown, alerts, profile, stop } = openFormat1({ roi: -4, spend: 340 });
  await pass(MINUTE);
  expect(shown).toEqual(['Dashboard: roi 12 → −4 (below 0)', 'Dashboard: roi 12 → −4']);
  expect(alerts.list().map(({ kind }) => kind)).toEqual([
    'watch',
    'watch',
    'outcome-unknown',
    'approval-waiting',
  ]);
  await stop();
  expect(JSON.parse(readFileSync(join(profile, 'watches.json'), 'utf8'))).toMatchObject({
    version: 2,
    watches: [{ id: '38e055cb-6b66-4b39-941f-3ffb16d24b1d' }, { id: '21f193ae-30f7-4020-bc84-42366e34f644' }],
  });
});

test('what format 1 misread, masked or had already reported is no news after the upgrade', async () => {
  const { shown } = openFormat1({ spend: '1,500 USD', days: 30 }, (threshold, anyChange) => {
    Object.assign(threshold.threshold, { missing: true, missedAt: 1 });
    anyChange.seen = [field('spend', '1,500 USD', { number: 1.5 }), field('days', '[hidden]')];
  });
  await pass(120 * MINUTE);
  expect(shown).toEqual([]);
});

test('a file of format 2 opens whole, and remembers which records were announced', async () => {
  const profile = scratchFolder();
  // Every later release must open it: never edit or regenerate it.
  copyFileSync('test/watch/format-2/watches.json', join(profile, 'watches.json'));
  const source = scriptedSource({ push: true });
  source.rows = [1, 2].map((id) => ({ id, name: `C${id}`, roi: -5, spend: 500 }));
  const { watches, shown } = start(source, profile);
  await pass(MINUTE);
  expect(shown).toEqual(['C2 (roi −5, spend 500)']);
  expect(watches.list()).toMatchObject([
    { kind: 'campaign', skipPaused: true },
    { muted: true, field: { value: '12' } },
  ]);
  expect(watches.automatic()).toEqual([{ instanceId: 'one', muted: true }]);
});
