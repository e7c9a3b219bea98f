import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from '../../bridge/wire/json.ts';
import { parseRaw, parseJson, tryParseJson } from '../../bridge/wire/parse-json.ts';
import { jsonText } from './json-text.ts';

const levels = fc.constantFrom(0, 1, 2, Infinity);
const seeded = { seed: 20_260_728, numRuns: 2000 };

/** The reader also skips a leading byte order mark. */
function builtIn(text) {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
}

const debris = fc.constantFrom(
  ...'{}[],:"\\ \t\n\r-+.0123eEu/tfn\u0000\u001f\u007f\u00a0\ufeff',
  '',
  '\\u00e9',
  '\\u12',
  'null',
);
const damaged = fc
  .tuple(jsonText, fc.array(fc.tuple(fc.nat(), fc.nat(2), debris), { maxLength: 2 }))
  .map(([text, edits]) => {
    const characters = [...text];
    for (const [at, removed, added] of edits) characters.splice(at % (characters.length + 1), removed, added);
    return characters.join('');
  });

test('what is read is written back byte for byte, however deep it was parsed', () => {
  fc.assert(
    fc.property(jsonText, levels, (text, depth) => {
      const value = parseJson(text, { levels: depth, refuseDuplicates: true });
      expect([stringify(value), stringify(parseRaw(value))]).toEqual([text, text]);
    }),
    seeded,
  );
});

test('the reader agrees with JSON.parse on what is valid and what it means, and writes one line', () => {
  const anyText = fc.oneof(damaged, fc.string({ unit: debris, maxLength: 6 }));
  let valid = 0;
  fc.assert(
    fc.property(anyText, levels, (text, depth) => {
      const value = tryParseJson(text, { levels: depth });
      const written = value === undefined ? '' : stringify(value);
      expect(value === undefined).toBe(builtIn(text) === undefined);
      expect(builtIn(written)).toEqual(builtIn(text));
      expect(written).not.toMatch(/[\r\n]/);
      if (value !== undefined) valid++;
    }),
    { ...seeded, numRuns: 6000 },
  );
  expect(valid).toBeGreaterThan(1000);
  expect(valid).toBeLessThan(5000);
});

test('a repeated key is refused on request, however it is spelt', () => {
  expect(() => parseJson('{"a":{"id":1,"\\u0069d":2}}', { refuseDuplicates: true })).toThrow(
    '"id" appears twice',
  );
});

test('nesting is refused beyond 256 levels, parsed or not', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

  expect(stringify(parseJson(nested(256)))).toBe(nested(256));
  for (const depth of [1, Infinity])
    expect(() => parseJson(nested(257), { levels: depth })).toThrow('256 levels');
});

test('a long string is judged as JSON.parse judges it, wherever an escape or a fault falls in a word', () => {
  const piece = fc.constantFrom(
    'a',
    'abc',
    'é',
    '\\"',
    '\\"\\"',
    '\\\\',
    '\\n',
    '\\u00e9',
    '!',
    '#',
    '[',
    ']',
  );
  const fault = fc.constantFrom('', '', '"', '\\', '\n', '\u001f', '\\x', '\\\\"');
  const run = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(
      fc.nat(40),
      run,
      fault,
      run,
      fc.constantFrom('"]', '"', '', '","b"]'),
      levels,
      (pad, before, odd, after, end, depth) => {
        const text = `["${'x'.repeat(240 + pad)}${before}${odd}${after}${end}`;
        const value = tryParseJson(text, { levels: depth });
        expect(value && JSON.parse(stringify(value))).toEqual(builtIn(text));
      },
    ),
    { ...seeded, numRuns: 20_000 },
  );
});

test('unparsed JSON is searched across the joins of its windows', () => {
  for (let pad = 32_750; pad < 32_780; pad++) {
    const rawWith = (word) => parseJson(`["${'x'.repeat(pad)}${word}${'x'.repeat(200)}"]`, { levels: 0 });
    expect(['needle', 'n\\u0065edle', 'noodle'].map((word) => rawWith(word).mayHold(/needle/))).toEqual([
      true,
      true,
      false,
    ]);
  }
});
