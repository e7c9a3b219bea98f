import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { upstreamError } from '../../bridge/upstream/upstream-error.ts';
import { observeRecords } from '../../bridge/watch/records/record-observer.ts';
import { MINUTE, pass, SECOND, useFakeClock } from './fake-clock.ts';
import { STOP_LOSS } from './other-tracker.ts';
import { DASHBOARD, scriptedSource, start } from './scripted-source.ts';

beforeEach(useFakeClock);

const row = (id, roi, spend = 500, more = {}) => ({ id, name: `C${id}`, roi, spend, ...more });

function withRows(rows, options = {}) {
  const source = Object.assign(scriptedSource(options), { rows });
  return { source, ...start(source) };
}

test('what is already losing is told at once, in one notification, biggest spender first and paused ones last', async () => {
  const { addRule, alerts, shown } = withRows([
    row(1, -42.31, 592.8),
    row(2, -5, 99),
    row(3, 30),
    row(4, -0.004, 100.4),
    row(5, -60, 9000, { is_active: false }),
    row(6, -7.26, 1200),
  ]);
  await addRule();
  expect(shown).toEqual([
    'C6 (roi −7.3, spend 1,200)\nC1 (roi −42, spend 593)\nC4 (roi −0.004, spend 100.4)\nC5 (roi −60, spend 9,000, paused)',
  ]);
  expect(alerts.list()[0].title).toEqual({
    en: 'trackily: 4 campaigns are losing',
    fr: 'trackily\u00a0: 4 campagnes perdent de l’argent',
  });
  expect(alerts.list()[0].body.fr).toContain('C1 (ROI −42, dépense 593)');
});

test('a long burst names the first few in the notification, and more in the history', async () => {
  const { addRule, alerts, shown } = withRows(Array.from({ length: 14 }, (_, id) => row(id, -1)));
  await addRule();
  expect(shown[0].split('\n').slice(8)).toEqual(['and 6 more']);
  expect(alerts.list()[0].details.en.split('\n')).toHaveLength(14);
});

test('conditions that are no template are spelt out', async () => {
  const { addRule, alerts } = withRows([row(1, 3)]);
  await addRule([{ field: 'roi', side: 'below', limit: 5 }]);
  expect(alerts.list()).toMatchObject([
    { title: { en: 'trackily: 1 campaign meets your conditions' }, body: { en: 'roi below 5:\nC1 (roi 3)' } },
  ]);
});

test('each record fires and cools down by itself', async () => {
  const { source, addRule, shown } = withRows([row(1, -1), row(2, 5)]);
  await addRule();
  for (const rois of [
    [1, 5],
    [-2, -3],
    [-4, -5],
  ]) {
    source.rows = rois.map((roi, at) => row(at + 1, roi));
    await pass(2 * MINUTE);
  }
  expect(shown).toEqual(['C1 (roi −1, spend 500)', 'C2 (roi −3, spend 500)']);
  await pass(60 * MINUTE);
  expect(shown.slice(2)).toEqual(['C1 (roi −4, spend 500)']);
});

test('with paused ones left out, a loser is told again when it is resumed', async () => {
  const { source, addRule, shown } = withRows([row(1, -1, 500, { status: 'paused' })]);
  await addRule(STOP_LOSS, { skipPaused: true });
  for (const status of ['paused', 'active', 'paused', 'active']) {
    source.rows[0].status = status;
    await pass(20 * MINUTE);
  }
  expect(shown).toEqual(['C1 (roi −1, spend 500)', 'C1 (roi −1, spend 500)']);
});

test('a record that a list skips for a while is not told again, and one that was away for hours is', async () => {
  const { source, addRule, shown } = withRows([row(1, -1), row(2, 5)]);
  await addRule();
  for (const [minutes, alerts] of [
    [30, 1],
    [180, 2],
  ]) {
    source.rows = [row(2, 5)];
    await pass(minutes * MINUTE);
    source.rows = [row(1, -1), row(2, 5)];
    await pass(5 * MINUTE);
    expect(shown).toHaveLength(alerts);
  }
});

test('twenty watches cost one pass for each interval', async () => {
  const { source, addRule } = withRows([row(1, 5)]);
  for (let limit = 0; limit < 20; limit++) await addRule([{ field: 'roi', side: 'below', limit: -limit }]);
  source.passes = 0;
  await pass(60 * MINUTE);
  expect(source.passes).toBeGreaterThanOrEqual(54);
  expect(source.passes).toBeLessThanOrEqual(67);
});

test('pushes prompt a pass, at most one a minute while they keep coming, and polling goes on without them', async () => {
  const { source, addRule, shown } = withRows([row(1, 5), row(2, 5)], { push: true });
  await addRule(STOP_LOSS, { intervalSeconds: 120 });
  await pass(MINUTE);
  for (const id of [1, 2]) {
    source.rows[id - 1].roi = -1;
    source.set({}, `trackily://campaign/${id}`);
    await pass(300);
  }
  await pass(5 * SECOND);
  expect(shown).toEqual(['C1 (roi −1, spend 500)\nC2 (roi −1, spend 500)']);
  source.rows.push(row(3, -1));
  await pass(135 * SECOND);
  expect(shown).toHaveLength(2);
  source.passes = 0;
  for (let second = 0; second < 1800; second++) {
    source.set({ spend: 1 }, DASHBOARD);
    await pass(SECOND);
  }
  expect(source.passes).toBeLessThanOrEqual(40);
});

test('the dashboard is silent about a loser that a muted watch has found', async () => {
  const { source, addRule, watches, alerts, shown } = withRows([row(1, 5)], { push: true });
  await watches.mute((await addRule()).id, true);
  await pass(MINUTE);
  source.rows[0].roi = -50;
  source.set({ spend: 900 }, DASHBOARD);
  await pass(MINUTE);
  expect([shown, alerts.list().map(({ kind }) => kind)]).toEqual([[], ['resource-changed', 'watch']]);
});

test('a field that leaves every record is reported, and one that a single record lacks is not', async () => {
  const { source, addRule, shown } = withRows([row(1, 5), row(2, null)]);
  await addRule();
  await pass(5 * MINUTE);
  expect(shown).toEqual([]);
  Object.assign(source, { data: {}, rows: [row(1, undefined), row(2, undefined)] });
  await pass(60 * MINUTE);
  expect(shown).toEqual([
    expect.stringMatching(/^Every campaign: Trackily no longer gives a number for “roi”/),
  ]);
});

test('amounts as text are read by the mark that their column shows, or showed', async () => {
  const { source, addRule, shown } = withRows([row(1, -1, '1,050 €'), row(2, -1, '0,950 €')]);
  await addRule();
  source.rows[1].spend = '1,200 €';
  await pass(5 * MINUTE);
  expect(shown).toEqual([]);
});

test('an amount that nothing settles is told as unclear, and is not announced as a loss', async () => {
  const { addRule, shown } = withRows([row(1, -1, '1,050 €')]);
  await addRule();
  expect(shown).toEqual([expect.stringContaining('“1,050 €” for C1 › spend, which can mean 1,050 or 1.05')]);
});

test('records whose names look the same are told apart, and a name stays text', async () => {
  const long = 'FR Nutra '.repeat(40);
  const names = [`${long}A`, `${long}B`, 'Test', 'Test', 'a\n\u202eb'];
  const { addRule, shown } = withRows(names.map((name, id) => ({ ...row(id, -1), name })));
  await addRule();
  expect(shown[0].split('\n').map((line) => line.replace(/ \(roi.*/, '').slice(-11))).toEqual([
    ' FR Nutra A',
    ' FR Nutra B',
    'Test #2',
    'Test #3',
    'a↵⟨U+202E⟩b',
  ]);
});

test('an edit announces only the records that it adds', async () => {
  const { addRule, watches, shown } = withRows([row(1, -1, 500), row(2, -1, 60)]);
  const { id, instanceId, kind } = await addRule();
  await watches.edit(id, {
    instanceId,
    kind,
    where: STOP_LOSS.with(1, { ...STOP_LOSS[1], limit: 50 }),
    skipPaused: false,
    intervalSeconds: 60,
  });
  await pass(30 * MINUTE);
  expect(shown).toEqual(['C1 (roi −1, spend 500)', 'C2 (roi −1, spend 60)']);
  expect(watches.list()).toMatchObject([{ id, template: 'losing', counts: { count: 2, total: 2 } }]);
});

test.each([
  [[{ field: 'epc', side: 'below', limit: 1 }], 'no number for “epc”'],
  [[STOP_LOSS[0], { field: 'roi', side: 'above', limit: 10 }], 'can never be both'],
])('a watch that could never fire is refused', async (where, cause) => {
  const { addRule, watches } = withRows([row(1, 5)]);
  await expect(addRule(where)).rejects.toThrow(cause);
  expect(watches.list()).toEqual([]);
});

test('a loss that begins while polls fail, or while the app is closed, is told once', async () => {
  const first = withRows([row(1, -1), row(2, 5), row(3, 5)]);
  const { source } = first;
  await first.addRule();
  source.refusal = upstreamError('server-error', () => 'Broken');
  source.rows[1].roi = -2;
  await pass(30 * MINUTE);
  source.refusal = undefined;
  await pass(10 * MINUTE);
  await first.stop();
  source.rows[2].roi = -3;
  const second = start(source, first.profile);
  await pass(60 * MINUTE);
  expect([...first.shown, ...second.shown]).toEqual([
    'C1 (roi −1, spend 500)',
    'Every campaign: Broken. Last figures: 14:00.',
    'C2 (roi −2, spend 500)',
    'C3 (roi −3, spend 500)',
  ]);
});

test('however passes are cut and the state is stored, each loser that is seen is told exactly once', async () => {
  const passes = fc.array(fc.subarray([0, 1, 2, 3, 4, 5, 6, 7]), { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(
      passes,
      fc.array(fc.nat(12), { minLength: 8, maxLength: 8 }),
      async (seen, losesFrom) => {
        let watch = {
          kind: 'campaign',
          where: STOP_LOSS,
          skipPaused: false,
          told: [],
          cooling: [],
          absent: [],
          marks: [],
        };
        const [told, expected] = [[], new Set()];
        for (const [at, ids] of seen.entries()) {
          const rows = ids.map((id) => {
            if (at >= losesFrom[id]) expected.add(String(id));
            return {
              id: String(id),
              name: `C${id}`,
              figures: new Map([
                ['roi', at >= losesFrom[id] ? -1 : 1],
                ['spend', 500],
              ]),
            };
          });
          const gap = ids.length < 8 ? { en: 'Cut', fr: 'Coupée' } : undefined;
          told.push(...(observeRecords(watch, { rows, gap }).fresh?.records.map(({ id }) => id) ?? []));
          watch = JSON.parse(JSON.stringify(watch));
          await pass(45 * MINUTE);
        }
        expect(told.sort()).toEqual([...expected].sort());
      },
    ),
    { seed: 14, numRuns: 100 },
  );
});
