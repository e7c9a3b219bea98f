import type { Language } from '../../common/language.ts';
import { firstOf, plain, type Words } from './alert-text.ts';
import { CLOCK_TEXT, type Field } from './fields.ts';
import { figureText } from './figures.ts';

const MAX_LINES = 4;
const LINE_LENGTH = 160;
const CLOCK_SKEW_MS = 5 * 60_000;
/** Fields about the answer itself rather than about the account. */
const BOOKKEEPING =
  /(^|› )((last ?)?(generated|updated|refreshed|cached|fetched|computed)( ?(at|on))?|as ?of|now|(server ?)?time(stamp)?|ts|uptime.*|(took|elapsed|query ?time)( ?ms)?|request ?id)$/i;

/** One side is missing when a field has appeared or disappeared. */
export interface Change {
  field: Field;
  before?: Field;
  after?: Field;
}

function timeIn({ name, value, number }: Field): number {
  if (number === undefined) return value.search(CLOCK_TEXT) === 0 ? Date.parse(value) : NaN;
  if (!/( at|At|[Tt]ime|[Dd]ate|from|to|since|start|end)$/.test(name) || number < 1e9) return NaN;
  return number < 1e11 ? number * 1000 : number;
}

/** A time that only follows the clock is no news. A date moved in the future, such as a campaign's end, is. */
function differs(before: Field, after: Field): boolean {
  if (BOOKKEEPING.test(after.name)) return false;
  if (timeIn(before) <= timeIn(after) && timeIn(after) <= Date.now() + CLOCK_SKEW_MS) return false;
  if (before.number !== undefined && after.number !== undefined) return before.number !== after.number;
  return before.value !== after.value || before.digest !== after.digest;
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

/** Whether these rows account for the changes. Totals, and other rows' places in a ranking, follow from them. */
export function stemFrom(rows: string[], changes: Change[]): boolean {
  const ofRows = changes.filter(({ field }) => field.row !== '');
  const others = ofRows.filter(({ field }) => !rows.includes(field.row));
  return others.length < ofRows.length && !others.some(({ before, after }) => before && after);
}

function valueText(field: Field | undefined, language: Language): string {
  if (!field) return '—';
  const bare = field.number !== undefined && /^-?[\d.]+$/.test(field.value);
  return bare ? figureText(Number(field.value), language) : plain(field.value, 40);
}

function changeText({ field, before, after }: Change, words: Words, language: Language): string {
  if (field.name === '' && field.value === '') return words.contentChanged;
  const [from, to] = [valueText(before, language), valueText(after, language)];
  return `${plain(field.name)} ${from === to ? `… → ${to}` : `${from} → ${to}`}`.trim();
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
    // Only a whole row brings or takes the column that identifies it.
    const whole = row.find(({ field, before, after }) => !(before && after) && field.value === name);
    if (whole && name) {
      const text = `${whole.after ? words.appeared : words.disappeared}${place && ` (${plain(place)})`}`;
      return { rank: 2, text: words.labelled(plain(name), text) };
    }
    const texts = row.map((change) => changeText(change, words, language));
    let length = 0;
    const fitting = texts.filter((text) => (length += text.length + 3) <= LINE_LENGTH).length;
    const text = words.labelled(plain(name || subject), firstOf(texts, fitting, words).join(' · '));
    return { rank: name ? 0 : 1, text };
  });
  const ranked = new Set(lines.sort((a, b) => a.rank - b.rank).map(({ text }) => text));
  return firstOf([...ranked], MAX_LINES, words);
}
