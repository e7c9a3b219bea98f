import fc from 'fast-check';

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength });
const number = fc.oneof(
  fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }).map(String),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
  fc.tuple(fc.integer(), digits(1, 25)).map((parts) => parts.join('.')),
  fc.constantFrom('-0', '1.0', '1E3', '1e400', '9007199254740993'),
);
const string = fc
  .oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('é€😀', '\ud800', '\u2028', '"\\\n', 'data: x', '__proto__'),
  )
  .map((text) => JSON.stringify(text));
/** JavaScript puts keys that are whole numbers first, which changes the text and not the value. */
const key = string.filter((text) => !/^"\d+"$/.test(text));

/** Compact JSON as text, with numbers that a double cannot hold. */
export const { value: jsonText } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(number, string, fc.constantFrom('true', 'false', 'null')),
    fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items.join(',')}]`),
    fc
      .uniqueArray(fc.tuple(key, tie('value')), { maxLength: 4, selector: ([name]) => name })
      .map((members) => `{${members.map((member) => member.join(':')).join(',')}}`),
  ),
}));
