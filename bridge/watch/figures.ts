import type { Language } from '../../common/language.ts';
import { readQuantity } from '../../common/numbers.ts';
import type { Side } from '../../common/watches.ts';
import { wordsOf } from '../classify/vocabulary.ts';

export type DecimalMark = '.' | ',';

/** As a program prints a number, whatever its locale. */
const MACHINE_NUMBER = /^-?\d+\.\d+$/;
/** Currencies whose users put this mark between thousands. */
const GROUPS_WITH: Record<string, RegExp> = { ',': /^(?:[$£]|US\$|USD|GBP)$/, '.': /^(?:€|EUR)$/ };
const COUNTED = /^(?:clicks|clics|impressions|visits|visites|views|vues|leads|conversions)$/;

const otherMark = (mark: string): DecimalMark => (mark === ',' ? '.' : ',');

/** The decimal mark that one text proves: `0,950` and `1.234.567` both prove a comma. */
export function markShownBy(text: string): DecimalMark | undefined {
  const marks = text.match(/[.,]/g) as DecimalMark[] | null;
  const last = marks?.at(-1);
  if (!last || (/\.\d{3}$/.test(text) && marks?.length === 1 && !/^-?(?:0|\d{4,})\./.test(text)))
    return undefined;
  if (readQuantity(text).reading.kind !== 'number') return undefined;
  return marks?.at(-2) === last ? otherMark(last) : last;
}

/** The mark that these texts agree on. A bare `12.5` says nothing of how its neighbours are formatted. */
export function decimalMarkOf(texts: Iterable<string>): DecimalMark | undefined {
  const shown = new Set<DecimalMark | undefined>();
  for (const text of texts) if (!MACHINE_NUMBER.test(text)) shown.add(markShownBy(text));
  shown.delete(undefined);
  return shown.size === 1 ? [...shown][0] : undefined;
}

/** Within one column, a bare `12.5` does show the mark of the other values. */
export function columnMarkOf(texts: string[]): DecimalMark | undefined {
  const showsPoint = (text: string): boolean => MACHINE_NUMBER.test(text) && markShownBy(text) !== undefined;
  return decimalMarkOf(texts) ?? (texts.some(showsPoint) ? '.' : undefined);
}

/**
 * What a text can be worth: nothing, one number, or two if nothing settles `1,500`. It is settled by the tracker's
 * known decimal mark, else by a field that counts things, else by the habit of its currency.
 */
export function readingsOf(text: string, mark?: DecimalMark, field = ''): number[] {
  const { reading, unit = '' } = readQuantity(text);
  if (reading.kind === 'none') return [];
  if (reading.kind === 'number') {
    const isGrouped = mark === ',' && /^-?[1-9]\d{0,2}\.\d{3}$/.test(text);
    return [isGrouped ? Number(text.replace('.', '')) : reading.value];
  }
  const { thousands, decimal } = reading;
  if (mark) return [reading.mark === mark ? decimal : thousands];
  const isGrouped = unit ? GROUPS_WITH[reading.mark]?.test(unit) : COUNTED.test(wordsOf(field).at(-1) ?? '');
  return isGrouped ? [thousands] : [thousands, decimal];
}

/** Undefined if there is no reading, or if two fall on either side of the limit. */
export function isBeyond(side: Side, limit: number, readings: number[]): boolean | undefined {
  const [first, second = first] = readings.map((number) =>
    side === 'below' ? number < limit : number > limit,
  );
  return first === second ? first : undefined;
}

export function figureText(number: number, language: Language): string {
  const text = String(Number(number.toPrecision(15))).replace(/^-/, '−');
  return language === 'fr' ? text.replace('.', ',') : text;
}
