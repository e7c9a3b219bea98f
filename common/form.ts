import type { Language } from './language.ts';
import { fieldMessages } from './messages/prompts.ts';
import { DECIMAL_MARK, readNumber } from './numbers.ts';
import type { FormField, FormValue } from './prompts.ts';

/** What a control holds: its text, its tick, or the positions of the chosen options. */
export type Entry = string | boolean | number[];

/** With neither a value nor an error, the field was left empty and is not sent. */
export interface Reading {
  value?: FormValue;
  error?: string;
}

type Field<Kind> = Extract<FormField, { kind: Kind }>;

function isDate(text: string): boolean {
  // Date turns 30 February into a day of March, which the round trip reveals.
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

const FORMATS: Record<NonNullable<Field<'text'>['format']>, (text: string) => string | false> = {
  email: (text) => /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(text) && text,
  uri: (text) => !/\s/.test(text) && URL.canParse(text) && text,
  date: (text) => isDate(text) && text,
  'date-time': (text) => isDate(text.slice(0, 10)) && text[10] === 'T' && (new Date(text).toJSON() ?? false),
};

function numberText(value: number, language: Language): string {
  return value.toLocaleString(language, { useGrouping: false, maximumSignificantDigits: 21 });
}

/** A moment as a date-and-time control shows it: in local time, with no zone. */
function localDateTime(moment: string): string {
  const date = new Date(moment);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? '';
}

export function defaultEntry(field: FormField, language: Language): Entry {
  switch (field.kind) {
    case 'text':
      return field.format === 'date-time' ? localDateTime(field.default ?? '') : (field.default ?? '');
    case 'number':
      return field.default === undefined ? '' : numberText(field.default, language);
    case 'boolean':
      return field.default ?? false;
    case 'choice':
    case 'choices':
      return field.choices.flatMap(({ value }, at) => ([field.default].flat().includes(value) ? [at] : []));
  }
}

function readText(field: Field<'text'>, text: string, language: Language): Reading {
  const words = fieldMessages[language];
  if (field.format) {
    const value = FORMATS[field.format](text.trim());
    if (value === false) return { error: words[field.format] };
    // The control drops a default's seconds and zone; left alone, it goes back as it came.
    text = text === defaultEntry(field, language) ? (field.default ?? value) : value;
  }
  const { length } = Array.from(text);
  if (length < (field.minLength ?? 0)) return { error: words.minLength(field.minLength ?? 0) };
  if (field.maxLength !== undefined && length > field.maxLength)
    return { error: words.maxLength(field.maxLength) };
  return { value: text };
}

function readNumberField(field: Field<'number'>, text: string, language: Language): Reading {
  const words = fieldMessages[language];
  const read = readNumber(text);
  if (read.kind === 'none') return { error: field.integer ? words.integer : words.number };
  // In English, 1,500 may be a budget of 1500 or a payout of 1.5. Guessing could cost money.
  if (read.kind === 'ambiguous' && read.mark !== DECIMAL_MARK[language])
    return { error: words.ambiguous(String(read.thousands), numberText(read.decimal, language)) };

  const value = read.kind === 'number' ? read.value : read.decimal;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return { error: words.tooManyDigits };
  if (field.integer && !Number.isInteger(value)) return { error: words.integer };
  const { minimum = -Infinity, maximum = Infinity } = field;
  if (value < minimum) return { error: words.minimum(numberText(minimum, language)) };
  if (value > maximum) return { error: words.maximum(numberText(maximum, language)) };
  return { value };
}

function readChoices(field: Field<'choice' | 'choices'>, ticked: number[], language: Language): Reading {
  const words = fieldMessages[language];
  const values = field.choices.filter((_, at) => ticked.includes(at)).map(({ value }) => value);
  if (field.kind === 'choice') {
    return values.length === 0 && field.required ? { error: words.chooseOne } : { value: values[0] };
  }
  // A default that the person cleared is sent as empty: left out, the server would apply it again.
  if (values.length === 0 && !field.required && !field.default?.length) return {};
  const { minItems = 0, maxItems = Infinity } = field;
  if (values.length < minItems) return { error: words.minItems(minItems) };
  if (values.length > maxItems) return { error: words.maxItems(maxItems) };
  return { value: values };
}

export function readField(field: FormField, entry: Entry | undefined, language: Language): Reading {
  if (field.kind === 'boolean') return { value: entry === true };
  if (field.kind === 'choice' || field.kind === 'choices') {
    return readChoices(field, Array.isArray(entry) ? entry : [], language);
  }
  const text = typeof entry === 'string' ? entry : '';
  if (text.trim() === '') {
    if (field.required) return { error: fieldMessages[language].required };
    const clearedDefault = field.kind === 'text' && field.default && !field.format;
    if (!clearedDefault) return {};
  }
  return field.kind === 'text' ? readText(field, text, language) : readNumberField(field, text, language);
}

/** The typed values to send, or undefined while any field has an error. */
export function readForm(
  fields: FormField[],
  entries: Entry[],
  language: Language,
): Record<string, FormValue> | undefined {
  const content: [string, FormValue][] = [];
  for (const [at, field] of fields.entries()) {
    const { value, error } = readField(field, entries[at], language);
    if (error) return undefined;
    if (value !== undefined) content.push([field.name, value]);
  }
  return Object.fromEntries(content);
}
