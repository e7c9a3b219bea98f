import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultEntry, readField, readForm } from '../../common/form.ts';

const field = (shape) => ({ name: 'x', label: 'X', required: true, ...shape });
const amount = field({ kind: 'number', integer: false });
const countries = ['FR', 'BE', 'CH'].map((value) => ({ value, label: value }));

test.each([
  ['en', '12.5', 12.5],
  ['en', '12,5', 12.5],
  ['fr', '12,5', 12.5],
  ['fr', '12.5', 12.5],
  ['fr', ' 1\u202f500,25 ', 1500.25],
  ['fr', '1.500,25', 1500.25],
  ['en', '1,500.25', 1500.25],
  ['en', '1,500,000', 1_500_000],
  ['en', '0,125', 0.125],
  ['en', '1.500', 1.5],
  ['fr', '1,500', 1.5],
  ['fr', '−4', -4],
  ['fr', ',5', 0.5],
])('in %s, "%s" is the number %d', (language, typed, value) => {
  expect(readField(amount, typed, language)).toEqual({ value });
});

test('a number that could be a thousand times larger is not guessed', () => {
  expect(readField(amount, '1,500', 'en').error).toBe('This reads two ways: write 1500 or 1.5.');
  expect(readField(amount, '1.500', 'fr').error).toContain('1500 ou 1,5');
});

test.each([
  [amount, '0x10', 'Enter a number'],
  [amount, '1,2,3', 'Enter a number'],
  [amount, '12 5', 'Enter a number'],
  [amount, '12 €', 'Enter a number'],
  [amount, '120210000000000001', 'too many digits'],
  [amount, ' ', 'Fill in'],
  [field({ kind: 'number', integer: true }), '2,5', 'whole number'],
  [{ ...amount, minimum: 0 }, '-1', '0 or more'],
  [{ ...amount, maximum: 0 }, '1', '0 or less'],
  [field({ kind: 'text', minLength: 2 }), '🙂', '2 or more'],
  [field({ kind: 'text', maxLength: 2 }), 'abc', '2 or fewer'],
  [field({ kind: 'text', format: 'email' }), 'me@home', 'email address'],
  [field({ kind: 'text', format: 'uri' }), 'example.com', 'whole address'],
  [field({ kind: 'text', format: 'date' }), '2027-02-30', 'complete date'],
  [field({ kind: 'text', format: 'date-time' }), '2027-02-03', 'date and time'],
  [field({ kind: 'choice', choices: countries }), [7], 'Choose'],
  [field({ kind: 'choices', choices: countries, minItems: 2 }), [0, 0], 'at least 2'],
  [field({ kind: 'choices', choices: countries, maxItems: 1 }), [0, 1], 'at most 1'],
])('a wrong entry is explained, and keeps the form from being sent (%#)', (shape, entry, error) => {
  expect(readField(shape, entry, 'en').error).toContain(error);
  expect(readForm([shape], [entry], 'en')).toBeUndefined();
});

test('a default that is left alone is sent as it came', () => {
  const moment = field({ kind: 'text', format: 'date-time', default: '2027-03-01T10:20:30+05:30' });
  expect(readField(moment, defaultEntry(moment, 'en'), 'en')).toEqual({ value: moment.default });
  fc.assert(
    fc.property(
      fc.double({ min: -1e15, max: 1e15, noNaN: true }),
      fc.constantFrom('en', 'fr'),
      (value, language) => {
        const number = { ...amount, default: value };
        expect(readField(number, defaultEntry(number, language), language)).toEqual({ value });
      },
    ),
    {
      seed: 1,
      examples: [
        [1.234, 'fr'],
        [1.234, 'en'],
      ],
    },
  );
});

test('an optional field left empty is not sent, unless the person cleared its default', () => {
  const fields = [
    { name: 'note', kind: 'text' },
    { name: 'cap', kind: 'number' },
    { name: 'country', kind: 'choice', choices: countries },
    { name: 'others', kind: 'choices', choices: countries },
    { name: 'suffix', kind: 'text', default: 'copy' },
    { name: 'geos', kind: 'choices', choices: countries, default: ['FR'] },
  ].map((shape) => field({ ...shape, required: false }));
  expect(readForm(fields, ['', '', [], [], '', []], 'en')).toStrictEqual({ suffix: '', geos: [] });
});
