import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RawJson, stringify } from '../../bridge/wire/json.ts';
import { maskNamedSecrets, Secrets } from '../../bridge/wire/secrets.ts';
import { HOSTILE_TEXTS, withoutHanging } from '../gate/hostile.ts';

function keeping(...values) {
  const secrets = new Secrets();
  for (const value of values) secrets.keep(value);
  return secrets;
}

const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Every string that a reader could get by parsing the value, and any JSON inside it, again and again. */
function readings(value) {
  if (typeof value === 'object' && value !== null) return Object.entries(value).flat().flatMap(readings);
  if (typeof value !== 'string' || !/^["[{]/.test(value)) return [String(value)];
  return [value, ...readings(JSON.parse(value))];
}

test('a planted secret never survives, however it is escaped or nested, and JSON stays JSON', () => {
  const secret = fc.stringMatching(/^[\w+/=.:|~é-]{4,60}$/).filter((each) => !'[hidden]'.includes(each));
  const layer = fc.constantFrom(
    (json) => `[1,${json}]`,
    (json) => `{"a":${json}}`,
    (json) => JSON.stringify(json),
    (json) => JSON.stringify(json).replaceAll('/', '\\/'),
  );
  const around = fc.constantFrom(' ', '\\n', '=', '\\"');
  fc.assert(
    fc.property(
      secret,
      fc.array(fc.boolean()),
      around,
      fc.array(layer, { maxLength: 4 }),
      (value, escaped, gap, layers) => {
        const spelt = [...value]
          .map((character, at) => (escaped[at] ? escape(character) : character))
          .join('');
        const json = layers.reduce((inner, wrap) => wrap(inner), `"x${gap}${spelt}${gap}x"`);
        const scrubbed = stringify(keeping(value).scrub(new RawJson(Buffer.from(json))));
        const innermost = readings(JSON.parse(scrubbed)).at(-1);
        expect(innermost).toBe(JSON.parse(`"x${gap}[hidden]${gap}x"`));
      },
    ),
    { seed: 4, numRuns: 3000 },
  );
});

test('a value with no secret is returned as it is, unparsed', () => {
  const value = {
    content: new RawJson(Buffer.from(String.raw`["\u0041 {\"a\":\"\\u0041\"}", 1.0, "K7QXY"]`)),
  };
  expect(keeping('tly_ap_0123456789', 'K7QX').scrub(value)).toBe(value);
});

test('a secret is hidden in keys, addresses and numbers', () => {
  expect(
    keeping('ab+cd/ef==', '482113').scrub({ 'ab+cd/ef==': '?t=ab%2Bcd%2Fef%3D%3D', code: 482_113 }),
  ).toEqual({
    '[hidden]': '?t=[hidden]',
    code: '[hidden]',
  });
});

test('a long token stays hidden for fifteen minutes after its last call, and a short one only during it', () => {
  onTestFinished(() => vi.useRealTimers());
  const secrets = keeping('cfm_0123456789', '4821', '4821');
  const seen = () => secrets.scrub('cfm_0123456789 4821');
  secrets.release('cfm_0123456789');
  secrets.release('4821');
  expect(seen()).toBe('[hidden] [hidden]');
  secrets.release('4821');
  expect(seen()).toBe('[hidden] 4821');
  vi.setSystemTime(Date.now() + 15 * 60_000);
  expect(seen()).toBe('cfm_0123456789 4821');
});

test('a flood of confirm tokens never pushes out the bearer token', () => {
  const secrets = keeping('tly_ap_0123456789');
  for (let count = 0; count < 3000; count++) {
    secrets.keep(`cfm_000000${count}`);
    secrets.release(`cfm_000000${count}`);
  }
  expect(secrets.scrub('tly_ap_0123456789 cfm_0000002999')).toBe('[hidden] [hidden]');
});

test('a megabyte of hostile text, as data or as a secret, hangs nothing', { timeout: 120_000 }, () => {
  for (const hostile of HOSTILE_TEXTS) {
    const data = `${hostile} cfm_0123456789`;
    expect(withoutHanging(() => keeping('cfm_0123456789', 'K7QX').scrub(data)).slice(-9)).toBe(' [hidden]');
    expect(withoutHanging(() => keeping(hostile).scrub(hostile)).length).toBe('[hidden]'.length);
    expect(withoutHanging(() => maskNamedSecrets({ [hostile]: hostile }))).toBeTypeOf('object');
  }
});
