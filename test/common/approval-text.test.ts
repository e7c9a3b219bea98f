import fc from 'fast-check';
import { expect, test } from 'vitest';
import { approvalText, questionText } from '../../common/approval-text.ts';

const origin = { instance: 'trackily', domain: 'tracker.example.com', app: 'Claude Desktop' };
const line = (label, value, more = {}) => ({ depth: 0, label, value, ...more });
const call = {
  headline: 'Set the daily budget of “FR Nutra”',
  tool: 'update_budget',
  id: { argument: 'campaign_id', value: '120210000000000001' },
  warnings: ['Daily budget is multiplied by 10.'],
  changes: [line('Daily budget', '500', { before: '50', remark: '×10' })],
  figures: line('Now', 'spend 48'),
  notes: [],
  otherArguments: [line('Reason', 'test')],
  preview: [line('Ad sets', ''), line('Paused', '2', { depth: 1 })],
};
const english = { language: 'en', waiting: 0 };

test('the dialog leads with what happens to what, and names all that will run', () => {
  const repeat = { kind: 'ran', time: new Date(2027, 0, 2, 14, 2).getTime() };
  expect(approvalText(origin, { ...call, repeat }, { language: 'en', waiting: 2 })).toEqual({
    title: 'Trackily: approval needed',
    message: 'Set the daily budget of “FR Nutra”',
    detail: `⚠ Already ran at 14:02
⚠ Daily budget is multiplied by 10.

   Daily budget: 50 → 500  (×10)
   Now: spend 48

What Trackily will do
   Ad sets:
      Paused: 2

Requested with
   Reason: test

trackily · tracker.example.com · asked by Claude Desktop
update_budget · campaign_id 120210000000000001
2 more requests are waiting`,
    cut: false,
  });
});

test('a long preview is marked as cut, and cannot push the arguments out of sight', () => {
  const preview = Array.from({ length: 500 }, (_, at) => line('Offer', `${at}`));
  const { detail, cut } = approvalText(origin, { ...call, preview }, english);
  expect(cut).toBe(true);
  expect(detail).toMatch(/not everything is shown]\n\nRequested with\n {3}Reason: test/);
  expect(approvalText(origin, { ...call, preview }, { ...english, rows: Infinity }).detail).toContain(
    'Offer: 499',
  );
});

test('any content stays small and indented, and is either whole or marked as cut', () => {
  const value = fc.string({ unit: fc.constantFrom('x', 'xx', ' ', '🙂'), maxLength: 400, size: 'max' });
  const lines = fc.array(fc.record({ depth: fc.nat(40), label: fc.constant(''), value }), { maxLength: 4 });
  const marks = (text) => text.match(/x|🙂/gu)?.length ?? 0;
  fc.assert(
    fc.property(lines, lines, lines, (changes, preview, otherArguments) => {
      const { detail, cut } = approvalText(
        { ...origin, domain: 'a.test' },
        { ...call, changes, preview, otherArguments },
        english,
      );
      const rows = detail.split('\n');
      expect(rows.length).toBeLessThanOrEqual(29);
      expect(rows.filter((row) => [...row].length > 64 || /^(x|🙂)/u.test(row))).toEqual([]);
      expect(detail.includes('[… cut')).toBe(cut);
      expect(cut || marks(detail) === marks(JSON.stringify([changes, preview, otherArguments]))).toBe(true);
    }),
    { seed: 1 },
  );
});

test('Arabic in a label or a value is isolated, so that it cannot reverse the figures beside it', () => {
  const changes = [line('الميزانية', '800', { before: '50' })];
  expect(approvalText(origin, { ...call, changes }, english).detail).toContain(
    '\u200e\u2068الميزانية\u2069\u200e: 50 → 800',
  );
});

test('a question keeps its paragraphs and shows its direction marks', () => {
  const question = { kind: 'form', message: 'Go on?\nTotal \u202e005', fields: [] };
  const { detail } = questionText({ ...origin, subject: 'sync_costs', question }, english);
  expect(detail).toBe(
    'Go on?\nTotal ⟨U+202E⟩005\n\ntrackily · tracker.example.com · asked by Claude Desktop\nsync_costs',
  );
});
