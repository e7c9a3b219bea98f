import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withMember, withoutMember } from '../../bridge/hosts/json-edits.ts';

const gap = fc.constantFrom(
  '',
  ' ',
  '\n',
  '\r\n\t',
  '\n    ',
  ' // note, {\n',
  '/* "note", } */',
  '\n// note\r\n',
);

/** An object's text, with spaces, comments and a trailing comma wherever JSONC allows them. */
const object = (members) =>
  fc.tuple(fc.infiniteStream(gap), fc.boolean()).map(([gaps, trailing]) => {
    const next = () => gaps.next().value;
    const listed = members.map(([key, value]) => `${next()}"${key}": ${value}${next()}`).join(',');
    return `{${listed}${trailing && members.length > 0 ? ',' : ''}${next()}}`;
  });

const config = fc
  .shuffledSubarray([
    ['a', '{"id": 120211234567890123}'],
    ['b', '[1,\n2]'],
    ['ours', '{"old": 1}'],
  ])
  .chain(object)
  .chain((servers) =>
    fc.shuffledSubarray([
      ['servers', servers],
      ['theme', '"a // b"'],
    ]),
  )
  .chain(object);

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}
const kept = (text) => text.match(/note|120211234567890123|\[1,\n2\]/g);

test('setting or removing our entry keeps every other value and comment, however the file is laid out', () => {
  fc.assert(
    fc.property(config, (text) => {
      const before = read(text);
      const set = withMember(text, ['servers', 'ours'], { args: ['x'] });
      expect(read(set)).toEqual({ ...before, servers: { ...before.servers, ours: { args: ['x'] } } });
      expect(kept(set)).toEqual(kept(text));

      const removed = withoutMember(text, ['servers', 'ours']);
      delete before.servers?.ours;
      expect(read(removed)).toEqual(before);
      expect(kept(removed)).toEqual(kept(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('strict JSON stays strict, in its own layout, and comes back the same once our entry is removed', () => {
  const servers = fc.dictionary(fc.stringMatching(/^[a-z]{1,3}$/), fc.jsonValue({ maxDepth: 2 }));
  const layout = fc.tuple(fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('\n', '\r\n'));
  fc.assert(
    fc.property(servers, layout, (others, [indentation, newline]) => {
      const print = (all) =>
        JSON.stringify({ servers: all, z: 1 }, null, indentation).replaceAll('\n', newline);
      const set = withMember(print(others), ['servers', 'ours'], { args: ['x'] });
      expect(set).toBe(print({ ...others, ours: { args: ['x'] } }));
      expect(withoutMember(set, ['servers', 'ours'])).toBe(print(others));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a comment stays on the line that it describes', () => {
  const text = '{\n  "s": {\n    "a": {"b": 1} // about a\n  }\n}';
  const set = withMember(text, ['s', 'ours'], 1);
  expect(set).toBe('{\n  "s": {\n    "a": {"b": 1}, // about a\n    "ours": 1\n  }\n}');
  expect(withoutMember(set, ['s', 'ours'])).toBe(text);
});
