import type { Language } from './language.ts';

/** `1,500` and `1.500` each read two ways: with `mark` between thousands, or as the decimal mark. */
export type NumberReading =
  | { kind: 'number'; value: number }
  | { kind: 'ambiguous'; mark: string; thousands: number; decimal: number }
  | { kind: 'none' };

export const DECIMAL_MARK: Record<Language, string> = { en: '.', fr: ',' };

const ONE_GROUP = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/;
const SEVERAL_GROUPS = /^[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:\1\d{3}|(?!\1)[.,]\d+)$/;
const DECIMAL = /^[-+]?(?:\d+\.?|\d*\.\d+)$/;

/** Reads digits as any locale writes them: `1 234,5`, `1,234.5`, `1.234,5`, `−4`. */
export function readNumber(text: string): NumberReading {
  const digits = text
    .trim()
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '')
    .replace(/[−–]/, '-');
  const mark = ONE_GROUP.exec(digits)?.[1];
  if (mark) {
    const [thousands, decimal] = [Number(digits.replace(mark, '')), Number(digits.replace(mark, '.'))];
    return { kind: 'ambiguous', mark, thousands, decimal };
  }
  const separator = SEVERAL_GROUPS.exec(digits)?.[1];
  const plain = (separator ? digits.replaceAll(separator, '') : digits).replace(',', '.');
  return DECIMAL.test(plain) ? { kind: 'number', value: Number(plain) } : { kind: 'none' };
}

const JSON_NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
/** Longer than a double holds: an id, not a quantity. */
const LONG_INTEGER = /^-?\d{16,}$/;
/** `€`, `EUR`, `R$`, `$ CA`. */
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}(?:\s?[A-Z]{2,3})?|[A-Z]{3}|FCFA`;
const WITH_UNIT = new RegExp(
  String.raw`^([-+−–]?)(${CURRENCY})?\s?([-+−–]?\d(?:[\d.,\s'’]*\d)?)\s?(%|${CURRENCY})?$`,
  'u',
);
const LONGEST_QUANTITY = 60;

export interface Quantity {
  reading: NumberReading;
  /** `%` or a currency, if the text has one. */
  unit?: string;
}

/** Reads a value as servers write them: `12.50`, `12,5 %`, `1 234,56 €`, `$1,234.56`. */
export function readQuantity(given: string): Quantity {
  const text = given.trim();
  if (text.length > LONGEST_QUANTITY || LONG_INTEGER.test(text)) return { reading: { kind: 'none' } };
  if (JSON_NUMBER.test(text) && Number.isFinite(Number(text)))
    return { reading: { kind: 'number', value: Number(text) } };
  const [, sign = '', before, digits = '', after] = WITH_UNIT.exec(text) ?? [];
  return { reading: readNumber(sign + digits), unit: before ?? after };
}
