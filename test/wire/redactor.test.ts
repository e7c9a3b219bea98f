import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { maskSecrets } from '../../bridge/classify/secrets.ts';
import { RawJson, stringify } from '../../bridge/wire/json.ts';
import { Redactor } from '../../bridge/wire/redactor.ts';
import { HOSTILE_TEXTS, withoutHanging } from '../gate/hostile.ts';

function keeping(...values) {
  const redactor = new Redactor();
  for (const value of values) redactor.keep(value);
  return redactor;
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
        const redacted = stringify(keeping(value).redact(new RawJson(Buffer.from(json))));
        const innermost = readings(JSON.parse(redacted)).at(-1);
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
  expect(keeping('tly_ap_0123456789', 'K7QX').redact(value)).toBe(value);
});

test('a secret is hidden in keys and addresses, and as a number only under a token’s name', () => {
  expect(keeping('482113').redact({ confirm_token: 482_113, id: 482_113 })).toEqual({
    confirm_token: '[hidden]',
    id: 482_113,
  });
  expect(keeping('ab+cd/ef1==').redact({ 'ab+cd/ef1==': '?t=ab%2Bcd%2Fef1%3D%3D' })).toEqual({
    '[hidden]': '?t=[hidden]',
  });
});

test('hiding a token that looks like data leaves JSON valid, and its figures alone', () => {
  const text = '{"id":4821,"spend":4821.75,"on":true,"note":"code 4821, cost 4821.75","token":4821}';
  expect(JSON.parse(keeping('4821', 'true').redact(text))).toEqual({
    id: 4821,
    spend: 4821.75,
    on: true,
    note: 'code [hidden], cost 4821.75',
    token: '[hidden]',
  });
});

test('a confirm token is hidden until its time, and the bearer token for good', () => {
  onTestFinished(() => vi.useRealTimers());
  const redactor = keeping('tly_ap_0123456789');
  redactor.keep('cfm_0123456789', Date.now() + 60_000);
  const seen = () => redactor.redact('tly_ap_0123456789 cfm_0123456789');
  expect(seen()).toBe('[hidden] [hidden]');
  vi.setSystemTime(Date.now() + 60_000);
  expect(seen()).toBe('[hidden] cfm_0123456789');
});

test('a flood of confirm tokens never pushes out the bearer token', () => {
  const redactor = keeping('tly_ap_0123456789');
  for (let count = 0; count < 3000; count++) redactor.keep(`cfm_000000${count}`, Date.now() + 60_000);
  expect(redactor.redact('tly_ap_0123456789 cfm_0000002999')).toBe('[hidden] [hidden]');
});

test('a megabyte of hostile text, as data or as a secret, hangs nothing', { timeout: 120_000 }, () => {
  for (const hostile of HOSTILE_TEXTS) {
    const data = `${hostile} cfm_0123456789`;
    expect(withoutHanging(() => keeping('cfm_0123456789', 'K7QX').redact(data)).slice(-9)).toBe(' [hidden]');
    expect(withoutHanging(() => keeping(hostile).redact(hostile)).length).toBe('[hidden]'.length);
    expect(withoutHanging(() => maskSecrets({ [hostile]: hostile }))).toBeTypeOf('object');
  }
});

test('a secret that is kept again for less time stays hidden', () => {
  const redactor = keeping('bearer-0123456789');
  redactor.keep('bearer-0123456789', Date.now() - 1);
  expect(redactor.redact('bearer-0123456789')).toBe('[hidden]');
});

test('an object with its own toString, under a token’s key, is only data', () => {
  const reply = { token: { toString: 1 }, echo: 'bearer-0123456789' };
  expect(keeping('bearer-0123456789').redact(reply)).toEqual({ ...reply, echo: '[hidden]' });
});
