import type { Localized } from '../../../common/language.ts';
import { nounOf } from '../../../common/watch-text.ts';
import { sentence } from '../watch-words.ts';
import { columnMarkOf, decimalMarkOf, type DecimalMark } from '../figures.ts';
import type { Row } from './rows.ts';

export const MAX_RECORDS = 10_000;

/** One pass over the records of a kind. */
export interface RecordList {
  rows: Row[];
  /** Why some records are missing from it. */
  gap?: Localized;
  /** The error that ended the pass early. */
  failure?: unknown;
}

/** A list that ends early: at our own limit, or where the tracker gives no way to go on. */
export interface Cut {
  by: 'limit' | 'tracker';
  total?: number;
}

export function gapText({ by, total = 0 }: Cut, read: number, kind: string): Localized {
  return sentence((words, language) => {
    const noun = nounOf(kind, language);
    if (by === 'limit') return words.overLimit(read, noun);
    return total > read ? words.cut(read, total, noun) : words.mayBeCut(read, noun);
  });
}

/** What a list's rows show together. */
interface Columns {
  /** Each field that holds a figure in some row, with the decimal mark that its own values show. */
  fields: Map<string, DecimalMark | undefined>;
  /** The decimal mark of the whole list. */
  mark: DecimalMark | undefined;
}

const known = new WeakMap<Row[], Columns>();

export function columnsOf({ rows }: RecordList): Columns {
  const kept = known.get(rows);
  if (kept) return kept;
  const texts = new Map<string, string[]>();
  for (const { figures } of rows) {
    for (const [field, value] of figures) {
      if (!texts.has(field)) texts.set(field, []);
      if (typeof value === 'string') texts.get(field)?.push(value);
    }
  }
  const columns = {
    fields: new Map([...texts].map(([field, values]) => [field, columnMarkOf(values)])),
    mark: decimalMarkOf([...texts.values()].flat()),
  };
  known.set(rows, columns);
  return columns;
}

export function fieldsIn(list: RecordList): string[] {
  return [...columnsOf(list).fields.keys()];
}
