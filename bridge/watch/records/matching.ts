import type { Language, Localized } from '../../../common/language.ts';
import { fieldLabel, numberText } from '../../../common/watch-text.ts';
import type { Matches, RecordCondition, RecordRule } from '../../../common/watches.ts';
import { isBeyond, readingsOf, type DecimalMark } from '../figures.ts';
import { missingField, unclearFigure, type Trouble } from '../troubles.ts';
import { plainName, sentence } from '../watch-words.ts';
import { columnsOf, type RecordList } from './record-list.ts';
import { pausedLast, type Row } from './rows.ts';

const MAX_DESCRIBED = 200;

/** A record that is in neither group lacks a figure, or has one that reads two ways. */
export interface Judgement {
  /** Running records first, then the furthest past the last limit. */
  matching: Row[];
  notMatching: Row[];
  /** The decimal mark of each condition's field, kept for a later list whose values do not show it. */
  marks: (DecimalMark | null)[];
  trouble?: Trouble;
}

export function judge(rule: RecordRule, list: RecordList, earlierMarks: Judgement['marks'] = []): Judgement {
  const columns = columnsOf(list);
  const marks = rule.where.map(
    ({ field }, at) => columns.fields.get(field) ?? earlierMarks[at] ?? columns.mark ?? null,
  );
  const matching: { row: Row; distance: number }[] = [];
  const notMatching: Row[] = [];
  let trouble: Trouble | undefined;
  for (const row of list.rows) {
    const checks = rule.where.map((condition, at) => {
      const value = row.figures.get(condition.field);
      const readings =
        typeof value === 'number'
          ? [value]
          : readingsOf(value ?? '', marks[at] ?? undefined, condition.field);
      return { condition, value, readings, holds: isBeyond(condition.side, condition.limit, readings) };
    });
    const open = checks.find(({ holds }) => holds === undefined);
    if ((rule.skipPaused && row.paused) || checks.some(({ holds }) => holds === false)) {
      notMatching.push(row);
    } else if (!open) {
      const last = checks.at(-1);
      matching.push({ row, distance: Math.abs((last?.readings[0] ?? 0) - (last?.condition.limit ?? 0)) });
    } else if (open.readings.length > 1) {
      trouble ??= unclearFigure(
        `${plainName(row.name)} › ${plainName(leafOf(open.condition.field))}`,
        String(open.value),
        open.readings,
      );
    } else if (!columns.fields.has(open.condition.field)) {
      trouble ??= missingField((language) => fieldLabel(open.condition.field, language));
    }
  }
  matching.sort((a, b) => pausedLast(a.row, b.row) || b.distance - a.distance);
  if (list.gap && trouble?.sort !== 'field')
    trouble = { sort: list.failure ? 'unread' : 'partial', text: list.gap };
  return { matching: matching.map(({ row }) => row), notMatching, marks, trouble };
}

/** Short, as in "roi −42", but never so short that it seems to be within the limit. */
function roundedText(value: number, where: RecordCondition[], language: Language): string {
  const size = Math.abs(value);
  const rounded = size >= 10 ? Math.sign(value) * Math.round(size) : Number(value.toPrecision(2));
  const stillHolds = where.every(({ side, limit }) => isBeyond(side, limit, [rounded]));
  return numberText(stillHolds ? rounded : value, language);
}

function figuresText({ figures }: Row, where: RecordCondition[]): Localized {
  return sentence((_words, language) =>
    [...new Set(where.map(({ field }) => field))]
      .map((field) => {
        const value = figures.get(field) ?? '';
        const its = where.filter((condition) => condition.field === field);
        const text = typeof value === 'number' ? roundedText(value, its, language) : plainName(value);
        const isShared = where.some(
          (other) => other.field !== field && leafOf(other.field) === leafOf(field),
        );
        return `${fieldLabel(isShared ? field : leafOf(field), language)} ${text}`;
      })
      .join(', '),
  );
}

/** `stats.roi` is just "roi" in a notification, but `spend.amount` needs its first level. */
function leafOf(field: string): string {
  return field.replace(/\.(?:amount|value|total)$/, '').replace(/^.*\./, '');
}

/** Records that would read the same get their id. */
export function describeMatches(rows: Row[], list: RecordList, where: RecordCondition[]): Matches {
  const uses = new Map<string, number>();
  for (const name of list.rows.map((row) => plainName(row.name))) uses.set(name, (uses.get(name) ?? 0) + 1);
  const records = rows.slice(0, MAX_DESCRIBED).map((row) => {
    const name = plainName(row.name);
    return {
      id: row.id,
      name: uses.get(name) === 1 ? name : `${name} #${plainName(row.id, 40)}`,
      paused: row.paused ?? false,
      figures: figuresText(row, where),
    };
  });
  return { total: list.rows.length, count: rows.length, records };
}
