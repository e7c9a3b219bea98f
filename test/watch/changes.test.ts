import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeLines, changesBetween } from '../../bridge/watch/changes.ts';
import { fieldsOf, resourceField } from '../../bridge/watch/fields.ts';
import { readingsOf } from '../../bridge/watch/figures.ts';
import { alertMessages } from '../../common/messages/alerts.ts';

const fields = (data) =>
  fieldsOf({ contents: [{ text: typeof data === 'string' ? data : JSON.stringify(data) }] });
const said = (before, after, language = 'en') =>
  changeLines(changesBetween(fields(before), fields(after)), 'Subject', alertMessages[language], language);
const nutra = { id: 1, name: 'FR Nutra', roi: 12 };
const vpn = { id: 2, name: 'DE VPN', roi: 30 };
const ago = (minutes) => new Date(Date.now() - minutes * 60_000);

test('fields are labelled by list, row and name, and an id is exact but no quantity', () => {
  const text =
    '{"totals":{"ad_spend":"1 234,50 €"},"top_ads":[{"id":120210000000000001,"name":"A","roi":1.50}]}';
  expect(fields(text).map(resourceField)).toMatchObject([
    { label: 'totals › ad spend', value: '1 234,50 €', numeric: true },
    { label: 'top ads › A › id', value: '120210000000000001', numeric: false },
    { label: 'top ads › A › name', numeric: false },
    { label: 'top ads › A › roi', value: '1.50', numeric: true },
  ]);
});

test.each([
  ['12.50', 12.5],
  ['−4', -4],
  ['+3%', 3],
  ['12,5 %', 12.5],
  ['1\u202f234,56 €', 1234.56],
  ['1.234,56', 1234.56],
  ['$1,234.56', 1234.56],
  ['-$5', -5],
  ['1,500 USD', 1500],
  ['1,234,567 USD', 1_234_567],
  ['1.500 €', 1500],
  ['1.500', 1.5],
  ['R$ 1.234,50', 1234.5],
  ['1 500,25 $ CA', 1500.25],
  ['25 000 FCFA', 25_000],
  ['–4,5 %', -4.5],
  ['0,123', 0.123],
  ['500 EUR', 500],
  ['1e-7', 1e-7],
  ['', undefined],
  ['2026-01-02', undefined],
  ['1.2.3', undefined],
  ['1, 2', undefined],
  ['0x10', undefined],
  ['--5', undefined],
  ['120210000000000001', undefined],
])('%j is the number %s', (text, number) => {
  expect(readingsOf(text)).toEqual(number === undefined ? [] : [number]);
});

test.each(['1,234', '1,234 €', '1.234 USD', '1,234 %'])('%j alone reads two ways', (text) => {
  expect(readingsOf(text)).toEqual([1234, 1.234]);
});

test.each([
  [{ epc: '1,234 €', spend: '12,50 €' }, 1.234],
  [{ spend: '1,234 €', epc: '0.50 €' }, 1234],
  [{ clicks: '1.234', spend: '12,50 €' }, 1234],
  [{ epc: 1.234, spend: '12,50 €' }, 1.234],
  [{ clicks: '1,234' }, 1234],
])('in %j, the first figure is %d', (data, number) => {
  expect(fields(data)[0].number).toBe(number);
});

test.each([
  ['uptime_percent', 100, 12],
  ['uptime', 99.9, 12],
  ['uptime', 86_400, 12],
  ['time', 120, 900],
  ['time', '120 ms', '900 ms'],
  ['updated', 3, 40],
  ['spend', 1_500_000_000, 1_600_000_000],
  ['cookie_days', 30, 7],
  ['duree_cookie', 30, 7],
  ['authorization_rate', 95, 40],
])('%s going from %j to %j is a figure, not a clock or a secret', (key, before, after) => {
  expect(said({ response: { [key]: before } }, { response: { [key]: after } })).toEqual([
    expect.stringContaining(`${before} → ${after}`),
  ]);
});

test('two long names that differ only at the end stay distinct', () => {
  const rows = (roi) => ['A', 'B'].map((end, id) => ({ id, name: `${'FR Nutra '.repeat(40)}${end}`, roi }));
  expect(said(rows(1), rows(2))).toEqual([
    expect.stringContaining('Nutra A: roi'),
    expect.stringContaining('Nutra B: roi'),
  ]);
});

test('a long name in a map of rows is shortened, as in a list', () => {
  const long = { ...vpn, name: 'x'.repeat(10_000) };
  expect(JSON.stringify(fields({ 2: long })).length).toBeLessThan(2000);
  expect(said({ 1: nutra }, { 1: nutra, 2: long })).toEqual([expect.stringMatching(/x: now listed$/)]);
});

test.each([
  ['a field of a row', [nutra, vpn], [vpn, { ...nutra, roi: -4 }], ['FR Nutra: roi 12 → −4']],
  [
    'a field of the resource',
    { spend: 1, on: true },
    { spend: 2, on: false },
    ['Subject: spend 1 → 2 · on true → false'],
  ],
  [
    'a row that changes list',
    { top: [nutra], worst: [] },
    { top: [], worst: [{ ...nutra, roi: -4 }] },
    ['FR Nutra: roi 12 → −4'],
  ],
  ['a new row', { top: [nutra] }, { top: [nutra, vpn] }, ['DE VPN: now listed (top)']],
  ['a row that left', [nutra, vpn], [nutra], ['DE VPN: no longer listed']],
  ['a renamed row', [nutra], [{ ...nutra, name: 'B' }], ['B: name FR Nutra → B']],
  [
    'rows with no id',
    [
      { country: 'FR', n: 1 },
      { country: 'DE', n: 2 },
    ],
    [
      { country: 'DE', n: 3 },
      { country: 'FR', n: 1 },
    ],
    ['DE: n 2 → 3'],
  ],
  [
    'a row replaced by another with the same offer',
    [{ name: 'A', offer_id: 1 }],
    [{ name: 'B', offer_id: 1 }],
    ['B: now listed', 'A: no longer listed'],
  ],
  ['rows in a map', { 1: nutra }, { 1: { ...nutra, roi: 1 } }, ['FR Nutra: roi 12 → 1']],
  ['a value that becomes null', { roi: 1 }, { roi: null }, ['Subject: roi 1 → —']],
  [
    'a labelled line of prose',
    '# Stats\n- **ROI**: 12 %',
    '# Stats\n- **ROI**: 9 %',
    ['Subject: ROI 12 % → 9 %'],
  ],
  ['other prose', 'All good', 'All bad', ['Subject: The content changed.']],
  [
    'a date moved in the future',
    { ends_at: '2099-01-01 10:00' },
    { ends_at: '2099-01-02 10:00' },
    ['Subject: ends at 2099-01-01 10:00 → 2099-01-02 10:00'],
  ],
  [
    'control characters',
    [{ ...nutra, name: 'a\n\u202eb' }],
    [{ ...nutra, name: 'a\n\u202eb', roi: 1 }],
    ['a↵⟨U+202E⟩b: roi 12 → 1'],
  ],
  [
    'the last digit of a long id',
    '{"ad":120210000000000001}',
    '{"ad":120210000000000002}',
    ['Subject: ad 120210000000000001 → 120210000000000002'],
  ],
])('a change is put in words: %s', (_name, before, after, lines) => {
  expect(said(before, after)).toEqual(lines);
});

test.each([
  ['the order of rows', [nutra, vpn], [vpn, nutra]],
  ['how a number is written', '{"roi":12}', '{"roi":"12.00"}'],
  ['a time that follows the clock', { last_click: ago(9) }, { last_click: ago(1) }],
  ['such a time in seconds', { seen_at: Math.round(ago(9) / 1000) }, { seen_at: Math.round(ago(1) / 1000) }],
  [
    'bookkeeping',
    { meta: { generatedAt: '14:00', took_ms: 3 } },
    { meta: { generatedAt: '14:05', took_ms: 9 } },
  ],
  ['an uptime that counts up', { uptime: 5000, time: '14:00' }, { uptime: 5300, time: '14:05' }],
  ['the time in prose', 'Report of 2026-01-02 10:00:00', 'Report of 2026-01-02 10:05:00'],
])('this is no change: %s', (_name, before, after) => {
  expect(said(before, after)).toEqual([]);
});

test('French figures take a comma', () => {
  expect(said([nutra], [{ ...nutra, roi: -4.5 }], 'fr')).toEqual(['FR Nutra\u00a0: ROI 12 → −4,5']);
});

test('a change at the end of a long text, or past the last field kept, is still a change', () => {
  const long = 'x'.repeat(10_000);
  expect(said({ html: `${long}a` }, { html: `${long}b` })).toHaveLength(1);
  const rows = Array.from({ length: 3000 }, (_, id) => ({ id, roi: 1 }));
  expect(said(rows, rows.with(2999, { id: 2999, roi: 2 }))).toEqual(['Subject: The content changed.']);
});

test('secrets in a resource are not kept', () => {
  const data = {
    api_key: 'hunter2',
    password_days: 'hunter2',
    smtp: { password: 'hunter2' },
    postback: 'https://a.example/p?secret=hunter2&x=1',
  };
  expect(JSON.stringify(fields(data))).not.toContain('hunter2');
});

test('any JSON gives distinct fields, and few short lines with no control character', () => {
  const json = fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 });
  fc.assert(
    fc.property(json, json, (before, after) => {
      const paths = fields(JSON.stringify(after)).map(({ path }) => path);
      expect(new Set(paths).size).toBe(paths.length);
      expect(said(JSON.stringify(after), JSON.stringify(after))).toEqual([]);
      const lines = said(JSON.stringify(before), JSON.stringify(after));
      expect(lines.length).toBeLessThanOrEqual(5);
      for (const line of lines) expect(line).toMatch(/^[^\p{Cc}\p{Cf}]{1,300}$/u);
    }),
    { seed: 6, numRuns: 500 },
  );
});
