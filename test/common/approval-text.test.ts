import fc from 'fast-check';
import { expect, test } from 'vitest';
import { approvalText, questionText } from '../../common/approval-text.ts';

const origin = { instance: 'trackily', domain: 'tracker.example.com', app: 'Claude Desktop' };
const line = (label, value, more = {}) => ({ depth: 0, label, value, ...more });
const call = {
  action: 'Update budget',
  tool: 'update_budget',
  toolClass: 'two-step',
  arguments: [line('Campaign id', '120210000000000001')],
  preview: [line('FR Nutra', ''), line('Daily budget', '500', { depth: 1, before: '50' })],
};
const english = { language: 'en', waiting: 0 };

test('the dialog leads with the instance and the action, and names all that will run', () => {
  const repeat = { kind: 'ran', time: new Date(2027, 0, 2, 14, 2).getTime() };
  expect(approvalText(origin, { ...call, repeat }, { language: 'en', waiting: 2 })).toEqual({
    title: 'Trackily: approval needed',
    message: 'trackily · tracker.example.com\nUpdate budget',
    detail: `⚠ Already ran at 14:02

What Trackily will do
   FR Nutra:
      Daily budget: 50 → 500

Requested with
   Campaign id: 120210000000000001

Asked by Claude Desktop · update_budget
2 more requests are waiting`,
    cut: false,
  });
});

test('a long preview is marked as cut, and cannot push the arguments out of sight', () => {
  const preview = Array.from({ length: 500 }, (_, at) => line('Offer', `${at}`));
  const { detail, cut } = approvalText(origin, { ...call, preview }, english);
  expect(cut).toBe(true);
  expect(detail).toMatch(/not everything is shown]\n\nRequested with\n {3}Campaign id: 120210000000000001/);
  expect(approvalText(origin, { ...call, preview }, { ...english, rows: Infinity }).detail).toContain(
    'Offer: 499',
  );
});

test('any content stays small and indented, and is either whole or marked as cut', () => {
  const value = fc.string({ unit: fc.constantFrom('x', 'xx', ' ', '🙂'), maxLength: 400, size: 'max' });
  const lines = fc.array(fc.record({ depth: fc.nat(40), label: fc.constant(''), value }), { maxLength: 4 });
  const marks = (text) => text.match(/x|🙂/gu)?.length ?? 0;
  fc.assert(
    fc.property(lines, lines, (preview, given) => {
      const { detail, cut } = approvalText(origin, { ...call, preview, arguments: given }, english);
      const rows = detail.split('\n');
      expect(rows.length).toBeLessThanOrEqual(24);
      expect(rows.filter((row) => [...row].length > 64 || /^(x|🙂)/u.test(row))).toEqual([]);
      expect(detail.includes('[… cut')).toBe(cut);
      expect(cut || marks(detail) === marks(JSON.stringify([preview, given]))).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a question keeps its paragraphs and shows its direction marks', () => {
  const question = { kind: 'form', message: 'Go on?\nTotal \u202e005', fields: [] };
  const { detail } = questionText({ ...origin, subject: 'sync_costs', question }, english);
  expect(detail).toBe('Go on?\nTotal ⟨U+202E⟩005\n\nAsked by Claude Desktop · sync_costs');
});
