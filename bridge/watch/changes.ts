import type { Language } from '../../common/language.ts';
import { pathLabel } from '../../common/watch-text.ts';
import { HIDDEN } from '../wire/redactor.ts';
import { firstOf, plain, type Words } from './alert-text.ts';
import { CLOCK_TEXT, type Field } from './fields.ts';
import { figureText } from './figures.ts';
import { plainName } from './watch-words.ts';

const MAX_LINES = 4;
const LINE_LENGTH = 160;
const CLOCK_SKEW_MS = 5 * 60_000;
const DRIFT = 0.1;
/** Fields about the answer itself rather than about the account. */
const BOOKKEEPING = /(^|› )((took|elapsed|query ?time)( ?ms)?|request ?id|uptime ?(ms|s|secs?|seconds))$/i;
/** These name a clock or a figure, such as a response time: the value tells which. */
const MAY_BE_CLOCK =
  /(^|› )((last ?)?(generated|updated|refreshed|cached|fetched|computed)( ?(at|on))?|as ?of|now|(server ?)?time(stamp)?|ts)$/i;

/** One side is missing when a field has appeared or disappeared. Both are the same for a figure that is only stated. */
export interface Change {
  field: Field;
  before?: Field;
  after?: Field;
}

function timeIn({ name, value, number }: Field): number {
  if (number === undefined) return value.search(CLOCK_TEXT) === 0 ? Date.parse(value) : NaN;
  if (!/(At|[Tt]ime|Date|\b(at|date|from|to|since|start|end))$/.test(name) || number < 1e9) return NaN;
  return number < 1e11 ? number * 1000 : number;
}

function isBookkeeping(before: Field, { name, value, number }: Field): boolean {
  // An uptime counts up, unless it is a percentage.
  if (/(^|› )uptime$/i.test(name)) return number === undefined || number > Math.max(100, before.number ?? 0);
  const isFigure = number === undefined ? /^[\d.,]+ ?m?s$/.test(value) : number < 1e9;
  return BOOKKEEPING.test(name) || (MAY_BE_CLOCK.test(name) && !isFigure);
}

/** A time that only follows the clock is no news. A date moved in the future, such as a campaign's end, is. */
function differs(before: Field, after: Field): boolean {
  if ((before.digest ?? before.value) === (after.digest ?? after.value)) return false;
  // An earlier release may have masked what is now shown.
  if (isBookkeeping(before, after) || before.value === HIDDEN) return false;
  if (timeIn(before) <= timeIn(after) && timeIn(after) <= Date.now() + CLOCK_SKEW_MS) return false;
  return after.number === undefined || before.number !== after.number;
}

/** Equal for one field of one row, whichever list holds the row. */
export function identityOf({ row, rowKey, name, path }: Field): string {
  return rowKey === '' || rowKey.startsWith('#') ? path : JSON.stringify([rowKey, row, name]);
}

export function absentFrom(fields: Field[], others: Field[]): Field[] {
  const paths = new Set(others.map(({ path }) => path));
  return fields.filter(({ path }) => !paths.has(path));
}

/** A row that leaves one list for another, as from the best campaigns to the worst, is still the same row. */
export function changesBetween(earlier: Field[], later: Field[]): Change[] {
  const byPath = new Map(earlier.map((field) => [field.path, field]));
  const left = new Map(absentFrom(earlier, later).map((field) => [identityOf(field), field]));
  const changes: Change[] = [];
  for (const after of later) {
    const stayed = byPath.get(after.path);
    const before = stayed ?? left.get(identityOf(after));
    if (!stayed) left.delete(identityOf(after));
    if (!before || differs(before, after)) changes.push({ field: after, before, after });
  }
  return [...changes, ...[...left.values()].map((before) => ({ field: before, before }))];
}

/** Live figures move a little all day. */
export function isDrift({ before, after }: Change): boolean {
  const [from = NaN, to = NaN] = [before?.number, after?.number];
  return Math.abs(to - from) < DRIFT * Math.abs(from);
}

function valueText(field: Field | undefined, language: Language): string {
  if (!field) return '—';
  const bare = Number(field.value) === field.number;
  return bare ? figureText(Number(field.value), language) : plainName(field.value, 40);
}

function changeText({ field, before, after }: Change, words: Words, language: Language): string {
  if (field.name === '' && field.value === '') return words.contentChanged;
  const [from, to] = [valueText(before, language), valueText(after, language)];
  const history = before === after ? '' : `${from === to ? '…' : from} → `;
  return `${plain(pathLabel(field.name, language))} ${history}${to}`.trim();
}

/** One line a row: "FR Nutra: roi 12 → −4". `subject` names the fields that belong to no row. */
export function changeLines(changes: Change[], subject: string, words: Words, language: Language): string[] {
  const rows = new Map<string, Change[]>();
  for (const change of changes) {
    const key = JSON.stringify([change.field.place, change.field.rowKey]);
    const row = rows.get(key) ?? [];
    rows.set(key, row);
    row.push(change);
  }
  const lines = [...rows.values()].map((row) => {
    const { place, row: name } = (row[0] as Change).field;
    // If the field that names the row came or went, so did the whole row.
    const whole = row.find(({ field, before, after }) => !(before && after) && field.value === name);
    if (whole && name) {
      const text = `${whole.after ? words.appeared : words.disappeared}${place && ` (${plain(place)})`}`;
      return { rank: 2, text: words.labelled(plainName(name), text) };
    }
    const texts = row.map((change) => changeText(change, words, language));
    let length = 0;
    const fitting = texts.filter((text) => (length += text.length + 3) <= LINE_LENGTH).length;
    const text = words.labelled(plainName(name || subject), firstOf(texts, fitting, words).join(' · '));
    return { rank: name ? 0 : 1, text };
  });
  const ranked = new Set(lines.sort((a, b) => a.rank - b.rank).map(({ text }) => text));
  return firstOf([...ranked], MAX_LINES, words);
}
