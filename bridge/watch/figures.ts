import type { Language } from '../../common/language.ts';

const PLAIN = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
const WITH_UNIT = /^([+-]?)([$€£]?)([+-]?)(\d[\d.,]*)(%|[$€£]|[A-Z]{3})?$/;
/** Longer than a double holds: an id, not a quantity. */
const LONG_INTEGER = /^-?\d{16,}$/;

/** The quantity in a value as servers write them: `12.50`, `12,5 %`, `1 234,56 €`, `$1,234.56`. */
export function numberIn(value: string): number | undefined {
  const compact = value.replace(/(?<![.,])\s/g, '').replace('−', '-');
  if (LONG_INTEGER.test(compact)) return undefined;
  if (PLAIN.test(compact)) return Number.isFinite(Number(compact)) ? Number(compact) : undefined;
  const [, sign = '', , innerSign = '', digits = '', unit = ''] = WITH_UNIT.exec(compact) ?? [];
  // "1,234" is a thousand, unless it is written the French way, with its unit after a space.
  const french = unit !== '' && /\s/.test(value) && !digits.includes('.');
  const english = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits) && !french;
  const plain = english ? digits.replaceAll(',', '') : digits.replace(/\.(?=.*,)/g, '').replace(',', '.');
  const signed = (sign + innerSign).replace(/^\+$/, '') + plain;
  return PLAIN.test(signed) ? Number(signed) : undefined;
}

export function figureText(number: number, language: Language): string {
  const text = String(Number(number.toPrecision(15))).replace(/^-/, '−');
  return language === 'fr' ? text.replace('.', ',') : text;
}
