import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classOfCall } from '../../bridge/classify/call-class.ts';
import { findChallenge } from '../../bridge/classify/challenge.ts';
import { isRelabelling } from '../../bridge/classify/relabelling.ts';
import { previewLines } from '../../bridge/describe/preview-lines.ts';
import { argumentLines } from '../../bridge/describe/readable-lines.ts';
import { classOf } from '../../bridge/classify/tool-class.ts';
import { parseJson } from '../../bridge/wire/parse-json.ts';
import { HOSTILE_TEXTS, withoutHanging } from './hostile.ts';
import { SHAPES, text, WORDING } from './shapes.ts';

const RUNS = { seed: 4, numRuns: 1500 };
const KEYS =
  `id data error message preview before after from to old_x new_x field status success confirm_token
  confirmationTokenId requires_confirmation expires_in expires_at created_at toString __proto__`.split(/\s+/);
const key = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...KEYS) },
  fc.string({ unit: 'binary', maxLength: 6 }),
);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.boolean(), fc.integer(), fc.constant(null), fc.string({ unit: 'binary' })),
    fc.constantFrom('confirmation_required', 'Call again with confirm_token=abc123.', '{"a":', '[{}]'),
    fc.array(tie('json'), { maxLength: 3 }),
    fc.dictionary(key, tie('json'), { maxKeys: 5 }),
    tie('json').map((inner) => JSON.stringify(inner)),
  ),
}));
const parsed = (value) => parseJson(JSON.stringify(value));
const object = fc.dictionary(key, json, { maxKeys: 6 }).map(parsed);

const UNDECLARED = {
  isRead: false,
  announcesToken: false,
  sent: {},
  isForAnotherTool: () => false,
};
const DECLARED = { ...UNDECLARED, tokenKey: 'confirm_token', announcesToken: true };
const CONTEXTS = [UNDECLARED, DECLARED, { ...UNDECLARED, isRead: true }];
const call = { name: 'x', arguments: {} };

test('any reply gets a finding, and any definition a class', () => {
  fc.assert(
    fc.property(object, fc.constantFrom(...CONTEXTS), (value, context) => {
      for (const reply of [text(value), { result: value }, { error: { ...value, data: value } }])
        expect(findChallenge(reply, { ...context, sent: { arguments: value } }).kind).toBeTypeOf('string');
      const definition = {
        name: Object.keys(value).join('_'),
        inputSchema: { properties: value },
        annotations: value,
      };
      expect(classOfCall(classOf(definition), definition, value)).toBeTypeOf('string');
    }),
    RUNS,
  );
});

test('a token of any usual alphabet is read exactly from every shape', () => {
  const token = fc.stringMatching(/^[\w+/-]{2,20}[.:|~]?\d[\w+/=-]{1,20}$/);
  const shapes = fc.constantFrom(...Object.values(SHAPES));
  fc.assert(
    fc.property(
      token,
      shapes,
      fc.constantFrom(...Object.values(WORDING)),
      fc.boolean(),
      (value, shape, say, declared) => {
        const reply = shape.challenge(value, say, { arguments: { dry_run: true } });
        const finding = findChallenge(reply, {
          ...UNDECLARED,
          tokenKey: declared ? shape.key : undefined,
          announcesToken: declared,
        });
        expect(finding).toMatchObject({ kind: 'challenge', token: { value } });
      },
    ),
    RUNS,
  );
});

test('a declared token planted anywhere in a preview’s object is never let through', () => {
  const step = fc.oneof(fc.record({ key, others: object }), fc.constant('in a list'));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 7 }), object, (path, others) => {
      const planted = path.reduce(
        (inner, each) => (each === 'in a list' ? [inner] : { ...each.others, [each.key]: inner }),
        { ...others, confirm_token: 'cfm_planted_1' },
      );
      expect(findChallenge(text(planted), DECLARED).kind).not.toBe('none');
    }),
    RUNS,
  );
});

function leavesOf(value) {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [value];
}

test('lines hold no control character, and leave out no number', () => {
  fc.assert(
    fc.property(object, (value) => {
      const shownWhole = [argumentLines(value, 'en'), previewLines([{ changes: value }], call, 'en').lines];
      for (const lines of [...shownWhole, previewLines([value], call, 'en').lines])
        expect(lines.flatMap(Object.values).join(' ')).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u);
      for (const lines of shownWhole) {
        const shown = lines
          .flatMap((line) => [line.before, line.value])
          .join(' ')
          .replace(/,(?=\d{3})/g, '')
          .replaceAll('−', '-');
        for (const number of leavesOf(value).filter(Number.isInteger))
          expect(shown).toContain(String(number));
      }
    }),
    RUNS,
  );
});

test('a megabyte of hostile text hangs no recogniser', { timeout: 120_000 }, () => {
  for (const hostile of HOSTILE_TEXTS) {
    const results = withoutHanging(() => [
      findChallenge(text(hostile), { ...DECLARED, flagKey: 'confirm', sent: { hostile } }),
      findChallenge(
        text({ [hostile]: true, status: hostile, expires: hostile, confirm_token: 'abcd' }),
        DECLARED,
      ),
      classOf({ name: hostile, description: hostile }),
      classOfCall('change', {}, { [hostile]: hostile, action: hostile, id: 1 }),
      isRelabelling('update_offer', { id: 1, notes: hostile }),
      previewLines([hostile, { [hostile]: 1 }], call, 'en'),
    ]);
    expect(results).toHaveLength(6);
  }
});

test('nor do a hundred thousand blocks, keys or tokens', () => {
  const many = (make) => Array.from({ length: 100_000 }, (_, index) => make(index));
  const texts = many((index) => `confirm_token=tok${index}`);
  const content = texts.map((each) => ({ type: 'text', text: each }));
  const wide = Object.fromEntries(many((index) => [`${index % 2 ? 'old' : 'new'}_${index >> 1}`, { index }]));
  expect(
    withoutHanging(() => findChallenge({ result: { content } }, { ...DECLARED, sent: { wide } })).kind,
  ).toBe('unredeemable');
  expect(withoutHanging(() => findChallenge(text(wide), DECLARED)).kind).toBe('none');
  expect(withoutHanging(() => previewLines([...texts, wide], call, 'en').lines)).toHaveLength(200_000);
});
