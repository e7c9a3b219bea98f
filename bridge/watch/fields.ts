import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { ResourceField } from '../../common/watches.ts';
import { shorten } from '../../common/plain-text.ts';
import { shortName } from '../../common/watch-text.ts';
import { maskSecrets } from '../classify/secrets.ts';
import {
  ExactNumber,
  isObject,
  listOf,
  numberOf,
  objectOf,
  textOf,
  type Json,
  type JsonObject,
} from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { plain } from './alert-text.ts';
import { decimalMarkOf, readingsOf } from './figures.ts';
import { plainName } from './watch-words.ts';

const MAX_FIELDS = 5000;
const MAX_VALUE_LENGTH = 200;
const NAME_KEYS = ['name', 'title', 'label', 'nom'];
const ID_KEY = /(^|[_ -])(id|uuid)$|[a-z]Id$/;
export const CLOCK_TEXT =
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?|\b\d\d?:\d\d:\d\d\b/g;

export const decimalMark = z.enum(['.', ',']);

export const storedField = z.object({
  path: z.string(),
  /** What leads to its row: "top campaigns". */
  place: z.string(),
  /** The row that holds it ("FR Nutra"), and what tells that row from the others in its list. */
  row: z.string(),
  rowKey: z.string(),
  /** Within its row: "roi". Empty for content that has no fields. */
  name: z.string(),
  value: z.string(),
  /** The likelier reading, where the value has two. */
  number: z.number().optional(),
  /** The decimal mark, where the value or those beside it show it. */
  mark: decimalMark.optional(),
  /** Of the whole value, if that is not kept. */
  digest: z.string().optional(),
});
export type Field = z.infer<typeof storedField>;

type Position = Pick<Field, 'place' | 'row' | 'rowKey' | 'name'> & { steps: string[] };

const joined = (...parts: string[]): string => parts.filter(Boolean).join(' › ');
const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 16);

function scalarText(value: Json | undefined): string | undefined {
  return value instanceof ExactNumber || (typeof value !== 'object' && value !== undefined)
    ? String(value)
    : undefined;
}

function nameOf(row: JsonObject): string | undefined {
  const key =
    NAME_KEYS.find((name) => textOf(row[name])) ?? Object.keys(row).find((name) => /[_ ]name$/i.test(name));
  return key && scalarText(row[key]);
}

/** Rankings reorder all day, so rows are told apart by a column: an id, a name, or text such as a country. */
function keyColumns(rows: JsonObject[]): string[] {
  const [first = {}] = rows;
  const filled = Object.keys(first).filter((key) => rows.every((row) => scalarText(row[key]) !== undefined));
  const distinct = (keys: string[]): boolean =>
    new Set(rows.map((row) => keys.map((key) => scalarText(row[key])).join('\n'))).size === rows.length;
  const texts = filled.filter((key) => typeof first[key] === 'string' && readingsOf(first[key]).length === 0);
  const choices = [
    filled.filter((key) => key === 'id'),
    filled.filter((key) => NAME_KEYS.includes(key)),
    // After the name, because these may point to something else, such as the campaign's offer.
    filled.filter((key) => ID_KEY.test(key)),
    texts.slice(0, 1),
    texts,
  ];
  return choices.find((keys) => keys.length > 0 && distinct(keys)) ?? [];
}

function rowAt(at: Position, rowKey: string, name: string): Position {
  const place = joined(at.place, at.row, at.name);
  return { steps: [...at.steps, rowKey], place, row: shortName(name, MAX_VALUE_LENGTH), rowKey, name: '' };
}

function* rowFields(rows: JsonObject[], at: Position): Generator<Field> {
  const columns = keyColumns(rows);
  for (const [index, row] of rows.entries()) {
    const rowKey = shortName(columns.map((key) => scalarText(row[key])).join(' / ') || `#${index + 1}`, 200);
    yield* fieldsIn(row, rowAt(at, rowKey, nameOf(row) ?? rowKey));
  }
}

function leaf({ steps, ...at }: Position, whole: string, isJsonNumber = false): Field {
  const key = steps.at(-1) ?? '';
  const value = shortName(whole, MAX_VALUE_LENGTH);
  return {
    path: JSON.stringify(steps),
    ...at,
    value,
    number: ID_KEY.test(key) ? undefined : readingsOf(value)[0],
    mark: isJsonNumber ? '.' : undefined,
    digest: value === whole ? undefined : digestOf(whole),
  };
}

function member(at: Position, key: string): Position {
  const short = shorten(key, MAX_VALUE_LENGTH);
  return { ...at, steps: [...at.steps, short], name: joined(at.name, short.replaceAll('_', ' ')) };
}

function* fieldsIn(value: Json | undefined, at: Position): Generator<Field> {
  if (isObject(value)) {
    // A map of rows by id is a list too.
    for (const [key, inner] of Object.entries(value)) {
      const name = /^\d+$/.test(key) && isObject(inner) && nameOf(inner);
      yield* fieldsIn(inner, name ? rowAt(at, shorten(key, MAX_VALUE_LENGTH), name) : member(at, key));
    }
  } else if (!Array.isArray(value)) {
    yield leaf(at, scalarText(value) ?? '—', numberOf(value) !== undefined);
  } else if (value.every(isObject)) {
    yield* rowFields(value, at);
  } else if (value.every((item) => scalarText(item) !== undefined)) {
    yield leaf(at, value.join(', '));
  } else {
    for (const [index, item] of value.entries()) yield* fieldsIn(item, member(at, `#${index + 1}`));
  }
}

/** In prose, a line such as "ROI: 12 %" is a field, and the other lines make one more. */
function* proseFields(text: string, at: Position): Generator<Field> {
  const rest: string[] = [];
  const labels = new Set<string>();
  for (const line of text.split(/\r?\n/)) {
    const [, label = '', value = ''] = /^[\s*-]{0,8}(\p{L}[^:*]{0,59})\**:\**\s+(\S.*)$/u.exec(line) ?? [];
    if (label && !labels.has(label)) yield* fieldsIn(maskSecrets({ [label.trim()]: value.trim() }), at);
    else rest.push(line.replace(CLOCK_TEXT, ''));
    labels.add(label);
  }
  yield { ...leaf(at, ''), digest: digestOf(rest.join('\n')) };
}

function* contentFields(result: JsonObject): Generator<Field> {
  for (const [index, content] of listOf(result['contents']).map(objectOf).entries()) {
    const top = { steps: [], place: '', row: '', rowKey: '', name: '' };
    const at = index === 0 ? top : member(top, `#${index + 1}`);
    const text = textOf(content['text']).trim();
    const data = tryParseJson(text);
    if (data !== undefined) yield* fieldsIn(maskSecrets(data), at);
    else yield* proseFields(text || textOf(content['blob']), at);
  }
}

/** The fields of a `resources/read` result. Past the limit, one digest stands for all the others. */
export function fieldsOf(result: JsonObject): Field[] {
  const fields: Field[] = [];
  const others = createHash('sha256');
  for (const field of contentFields(result)) {
    if (fields.length < MAX_FIELDS) fields.push(field);
    else others.update(field.path + (field.digest ?? field.value).replace(CLOCK_TEXT, ''));
  }
  const texts = fields.filter(({ number, mark }) => number !== undefined && !mark);
  const mark = decimalMarkOf(texts.map(({ value }) => value));
  for (const field of texts)
    Object.assign(field, { mark, number: readingsOf(field.value, mark, field.name)[0] });
  if (fields.length < MAX_FIELDS) return fields;
  return [
    ...fields,
    { path: '', place: '', row: '', rowKey: '', name: '', value: '', digest: others.digest('hex') },
  ];
}

/** What a record calls itself, at the top of its data or in the one object that wraps it. */
export function ownName(fields: Field[]): string | undefined {
  const outside = fields.filter(({ row, name }) => row === '' && name.split(' › ').length <= 2);
  const named = (at: number): Field[] =>
    outside.filter(({ name }) => NAME_KEYS.includes(name.toLowerCase().split(' › ')[at] ?? ''));
  const [top, wrapped] = [named(0).filter(({ name }) => !name.includes(' › ')), named(1)];
  const isWrapper = !outside.some(({ name }) => ID_KEY.test(name) && !name.includes(' › '));
  return (top[0] ?? (isWrapper ? wrapped[0] : undefined))?.value;
}

export function resourceField({ path, place, row, name, value, number }: Field): ResourceField {
  const label = joined(...[place, row, name].map((part) => plainName(part)));
  return { path, label, value: plain(value, MAX_VALUE_LENGTH), numeric: number !== undefined };
}
