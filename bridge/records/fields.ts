import { singular } from '../../common/nouns.ts';
import { readQuantity } from '../../common/numbers.ts';
import { bareKey, isIdKey, keyTest, oneOf, wordsOf } from '../classify/vocabulary.ts';
import { ExactNumber, isObject, textOf, type Json, type JsonObject } from '../wire/json.ts';

/** One value of a record. Nested objects are opened; a list is one value. */
export interface Field {
  path: string[];
  value: Json;
}

const DEEPEST = 4;
const isWrapperKey = keyTest('data|result|resultat|record|item|attributes|payload|response|donnees');
const isNameKey = keyTest('name|title|label|nom|titre|libelle|displayname');
const MOVES_BY_ITSELF = oneOf(
  '(?:click|conversion|impression|visit|lead|sale|revenu|depense|clic|benefice|stat|metric|total|cost|cout)s?',
  'spend|spent|revenue|profit|margin|marge|roi|roas|epc|ctr|cr|rate|taux|today|remaining|statistics|performance',
  'updated|modified|last|generated|fetched|timestamp|etag|revision',
);
const SET_BY_HAND = oneOf('limit|cap|max|min|model|target|goal|plafond|id');

export const keyOfField = ({ path }: Pick<Field, 'path'>): string => path.at(-1) ?? '';
export const pathOf = ({ path }: Pick<Field, 'path'>): string => path.map(bareKey).join('.');

/** The record itself, out of whatever wraps it: `{"data": {"campaign": {…}}}`, or a list of one. */
export function unwrap(value: Json | undefined, kind: string, depth = 0): JsonObject | undefined {
  if (depth > DEEPEST) return undefined;
  if (Array.isArray(value)) return value.length === 1 ? unwrap(value[0], kind, depth + 1) : undefined;
  if (!isObject(value)) return undefined;
  const keys = Object.keys(value);
  const wraps = (key: string): boolean =>
    isWrapperKey(key) || wordsOf(key).map(singular).join(' ') === kind || keys.length === 1;
  const wrapper = keys.some(isNameKey)
    ? undefined
    : keys.find((key) => wraps(key) && (isObject(value[key]) || Array.isArray(value[key])));
  if (wrapper === undefined) return value;
  const inner = unwrap(value[wrapper], kind, depth + 1);
  // Its figures or its currency may stand beside it.
  const beside = keys.filter(
    (key) =>
      key !== wrapper &&
      (key === 'id' || key === 'currency' || (isObject(value[key]) && isLive({ path: [key] }))),
  );
  return inner && { ...Object.fromEntries(beside.map((key) => [key, value[key]])), ...inner };
}

export function fieldsOf(record: JsonObject, path: string[] = []): Field[] {
  return Object.entries(record).flatMap(([key, value = null]) =>
    isObject(value) && path.length < DEEPEST && Object.keys(value).length > 0
      ? fieldsOf(value, [...path, key])
      : [{ path: [...path, key], value }],
  );
}

export function nameOf(record: JsonObject, kind: string): string | undefined {
  const isName = (key: string): boolean => isNameKey(key) || bareKey(key) === bareKey(`${kind} name`);
  return Object.keys(record)
    .filter(isName)
    .map((key) => textOf(record[key]))
    .find((name) => name.trim() !== '');
}

/** A figure or a clock that moves without any call, such as clicks or spend. */
export function isLive({ path }: Pick<Field, 'path'>): boolean {
  const words = path.flatMap(wordsOf);
  // A stamp such as `paused_at` follows the change, and cannot be put back.
  if (words.join(' ').endsWith('ed at')) return true;
  return words.some((word) => MOVES_BY_ITSELF.test(word)) && !words.some((word) => SET_BY_HAND.test(word));
}

/** Undefined for an id, and for text that reads two ways. */
export function amountOf(key: string, value: Json | undefined): { value: number; unit?: string } | undefined {
  const isScalar = typeof value === 'number' || typeof value === 'string' || value instanceof ExactNumber;
  if (!isScalar || isIdKey(key)) return undefined;
  const { reading, unit } = readQuantity(String(value));
  return reading.kind === 'number' ? { value: reading.value, unit } : undefined;
}

const CURRENCY_CODES: Record<string, string> = { '€': 'EUR', '£': 'GBP', $: 'USD' };

/** An amount with no unit is taken to be in the other's. */
export function isSameUnit(one: string | undefined, other: string | undefined): boolean {
  return !one || !other || (CURRENCY_CODES[one] ?? one) === (CURRENCY_CODES[other] ?? other);
}

/** `1400` and `"1 400,00 €"` are the same value, and the order of an object's keys does not count. */
export function isSameValue(key: string, one: Json | undefined, other: Json | undefined): boolean {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((each, at) => isSameValue(key, each, other[at]));
  if (isObject(one) && isObject(other)) {
    const names = Object.keys(one);
    return (
      names.length === Object.keys(other).length &&
      names.every((name) => Object.hasOwn(other, name) && isSameValue(name, one[name], other[name]))
    );
  }
  if ([one, other].some((value) => Array.isArray(value) || isObject(value))) return false;
  if (typeof one === 'boolean' || typeof other === 'boolean') return one === other;
  const [was, is] = [one, other].map((value) => (isNameKey(key) ? undefined : amountOf(key, value)));
  if (was && is) return was.value === is.value && isSameUnit(was.unit, is.unit);
  return String(one ?? '') === String(other ?? '');
}

/** A side is undefined where the field did not exist. */
export interface Difference {
  path: string[];
  before: Json | undefined;
  after: Json | undefined;
}

export function isChanged(difference: Difference): boolean {
  return !isSameValue(keyOfField(difference), difference.before, difference.after);
}

export function valueAt(fields: Field[], path: string[]): Json | undefined {
  return fields.find(
    (field) => field.path.length === path.length && field.path.every((step, at) => step === path[at]),
  )?.value;
}

export function differences(before: Field[], after: Field[]): Difference[] {
  const byPath = (fields: Field[]): Map<string, Field> =>
    new Map(fields.map((field) => [JSON.stringify(field.path), field]));
  const [was, is] = [byPath(before), byPath(after)];
  return [...new Map([...was, ...is])]
    .map(([key, { path }]) => ({ path, before: was.get(key)?.value, after: is.get(key)?.value }))
    .filter(isChanged);
}

const isStateKey = keyTest('(?:is|est)?(?:active|actif|enabled)|status|statut|state|etat');

/** Whether the record is running, if it says so in a way that we know. */
export function isActive(fields: Field[]): boolean | undefined {
  const value = fields.find((field) => field.path.length === 1 && isStateKey(keyOfField(field)))?.value;
  if (/^(?:true|1|active|actif|enabled|running|live|on)$/i.test(String(value))) return true;
  return /^(?:false|0|paused|en[ _]pause|inacti(?:ve|f)|disabled|stopped|off)$/i.test(String(value))
    ? false
    : undefined;
}
