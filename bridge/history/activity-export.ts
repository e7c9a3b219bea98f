import { writeFile } from 'node:fs/promises';
import type { ActivityEntry } from '../../common/activity.ts';
import { localize } from '../../common/language.ts';
import { fileMessages } from '../../common/messages/files.ts';
import { shorten, visibleText } from '../../common/plain-text.ts';
import { causeOf, UserError } from '../../common/user-error.ts';
import { lineOf } from './activity-line.ts';

const ENTRIES_PER_WRITE = 1000;
const MAX_EXCEL_CELL_LENGTH = 32_000;

/** An apostrophe keeps a spreadsheet from reading text as a formula, or rounding it as a number. */
function textCell(text: string): string {
  const visible = shorten(visibleText(text), MAX_EXCEL_CELL_LENGTH);
  const inert = /^\s*([=+\-@＝＋－＠]|\d[\d\s.,/:eE+-]*$)/.test(visible) ? `'${visible}` : visible;
  return `"${inert.replaceAll('"', '""')}"`;
}

function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

/** `daily_budget=1400`, with the records apart as in their own column. A deleted record's "before" is all of it. */
function valuesCell({ records = [] }: ActivityEntry, side: 'before' | 'after'): string {
  const values = records.map(
    ({ changes = [], whole }) =>
      (side === 'before' && whole) ||
      changes.map((change) => `${change.path.join('.')}=${change[side] ?? ''}`).join(', '),
  );
  return textCell(values.some(Boolean) ? values.join('; ') : '');
}

const COLUMNS: Record<string, (entry: ActivityEntry) => string> = {
  time: (entry) => localTime(entry.time),
  app: (entry) => textCell(entry.app),
  instance: (entry) => textCell(entry.instance),
  tool: (entry) => textCell(entry.tool),
  class: (entry) => entry.toolClass,
  arguments: (entry) => textCell(entry.arguments),
  arguments_cut: (entry) => (entry.argumentsCut ? '1' : '0'),
  decision: (entry) => entry.decision,
  outcome: (entry) => entry.outcome,
  duration_ms: (entry) => String(Math.round(entry.durationMs)),
  records: ({ records = [] }) =>
    textCell(records.map(({ kind, id, name }) => name ?? `${kind} ${id}`).join('; ')),
  before: (entry) => valuesCell(entry, 'before'),
  after: (entry) => valuesCell(entry, 'after'),
  reason: (entry) => textCell(entry.reason ?? ''),
};

const row = (cells: string[]): string => `${cells.join('\t')}\r\n`;

const FORMATS = {
  // Excel splits on commas in English and on semicolons in French, but on tabs in any language if given UTF-16.
  csv: {
    encoding: 'utf16le',
    header: `\uFEFF${row(Object.keys(COLUMNS))}`,
    line: (entry: ActivityEntry): string => row(Object.values(COLUMNS).map((cell) => cell(entry))),
  },
  jsonl: { encoding: 'utf8', header: '', line: lineOf },
} as const;

export type ExportFormat = keyof typeof FORMATS;

export function writeExport(entries: ActivityEntry[], format: ExportFormat, path: string): Promise<void> {
  const { encoding, header, line } = FORMATS[format];
  function* chunks(): Generator<string> {
    yield header;
    for (let start = 0; start < entries.length; start += ENTRIES_PER_WRITE) {
      yield entries
        .slice(start, start + ENTRIES_PER_WRITE)
        .map(line)
        .join('');
    }
  }
  return writeFile(path, chunks(), { encoding, mode: 0o600 }).catch((error: unknown) => {
    const text = localize(fileMessages, (say) => say.exportFailed(path, causeOf(error)));
    throw new UserError('export-failed', text);
  });
}
