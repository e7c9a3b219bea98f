import type { Language } from '../../common/language.ts';
import { readQuantity } from '../../common/numbers.ts';

export function numberIn(value: string): number | undefined {
  const { reading, unit } = readQuantity(value);
  if (reading.kind !== 'ambiguous') return reading.kind === 'number' ? reading.value : undefined;
  // "1,234" is a thousand, unless it is written the French way, with its unit after a space.
  const french = unit !== undefined && /\s/.test(value);
  return reading.mark === ',' && !french ? reading.thousands : reading.decimal;
}

export function figureText(number: number, language: Language): string {
  const text = String(Number(number.toPrecision(15))).replace(/^-/, '−');
  return language === 'fr' ? text.replace('.', ',') : text;
}
