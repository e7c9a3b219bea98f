import type { ActionResult, ActivityEntry, CallOutcome } from '../../common/activity.ts';
import { lineText } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import { historyMessages, type UndoStatus as Status } from '../../common/messages/history.ts';
import { subjectsText } from '../describe/headline.ts';
import { valueText } from '../describe/values.ts';
import { capitalised, labelFor } from '../describe/words.ts';
import {
  isChanged,
  isSameValue,
  keyOfField,
  valueAt,
  type Difference,
  type Field,
} from '../records/fields.ts';
import type { RecordReader } from '../records/record-reader.ts';
import { keyOf, recordsNamedBy } from '../records/references.ts';
import type { Tool } from '../upstream/catalogue.ts';
import { objectOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import type { ActivityLog } from './activity-log.ts';
import { differenceIn } from './record-changes.ts';
import { undoCallFor, type Reversal, type UndoCall } from './undo-plan.ts';

export interface UndoDeps {
  readonly id: string;
  readonly log: Pick<ActivityLog, 'changesWithId' | 'record'>;
  readonly records: RecordReader;
  readonly laterReadings: Set<Promise<unknown>>;
  /** Those that the rules do not block. */
  usableTools(): Tool[];
  paused(): boolean;
}

/** Sends the calls through the gate, which always asks. */
type Ask = (
  calls: (UndoCall & { undoes: { id: string; changes: Difference[] } })[],
) => Promise<{ outcome: CallOutcome }[]>;

const READ_MS = 5000;

const isSame = (field: Difference, one: Difference['before'], other: Difference['before']): boolean =>
  isSameValue(keyOfField(field), one, other);

function isUndoable({ outcome, undone }: ActivityEntry): boolean {
  return (outcome === 'ok' || outcome === 'outcome-unknown') && !undone;
}

function reversalsOf(entry: ActivityEntry): Reversal[] {
  return (entry.records ?? []).map((record) => ({
    entry,
    record,
    changes: (record.changes ?? []).map(differenceIn),
  }));
}

/** Whether the log has the earlier values of all that the call named. A look-up can fail, and it keeps only so many. */
function isFullyKept({ tool, arguments: args, records = [] }: ActivityEntry): boolean {
  const named = recordsNamedBy(
    tool,
    objectOf(tryParseJson(args)),
    records.map(({ kind }) => kind),
  );
  return (
    records.length >= Math.max(1, named.filter(({ isSubject }) => isSubject).length) &&
    records.every(
      ({ changes, changesCut, whole }) => (changes !== undefined && !changesCut) || whole !== undefined,
    )
  );
}

export function canUndo(entry: ActivityEntry, tools: Tool[]): boolean {
  return (
    isUndoable(entry) && reversalsOf(entry).some((reversal) => undoCallFor(reversal, tools) !== undefined)
  );
}

/** By record, oldest first. Where a batch took a field from A to B and then to C, only C back to A is left. */
function reversalsByRecord(entries: ActivityEntry[]): Reversal[][] {
  const byRecord = new Map<string, Reversal[]>();
  for (const reversal of entries.flatMap(reversalsOf).filter(({ changes }) => changes.length > 0)) {
    const earlier = byRecord.get(keyOf(reversal.record)) ?? [];
    reversal.changes = reversal.changes.filter((change) => {
      const last = earlier
        .flatMap(({ changes }) => changes)
        .findLast(({ path }) => path.join() === change.path.join());
      if (!last || !isSame(change, last.after, change.before)) return true;
      last.after = change.after;
      return false;
    });
    byRecord.set(keyOf(reversal.record), [...earlier, reversal]);
  }
  return [...byRecord.values()];
}

/** For each field, the value from before the first of these changes. */
function earliest(reversals: Reversal[]): Difference[] {
  return [
    ...new Map(
      reversals
        .flatMap(({ changes }) => changes)
        .toReversed()
        .map((change) => [change.path.join(), change]),
    ).values(),
  ];
}

function isBack(reversals: Reversal[], fields: Field[] | undefined): boolean {
  return (
    fields !== undefined &&
    earliest(reversals).every((change) => isSame(change, change.before, valueAt(fields, change.path)))
  );
}

function sentences(byStatus: Map<Status, Reversal[][]>, language: Language): string[] {
  const words = historyMessages[language];
  return [...byStatus].flatMap(([status, records]) => {
    const subjects = records.flatMap(([first]) => first?.record ?? []);
    if (status === 'restored' || status === 'already' || status === 'notDone') {
      const areAlike = subjects.every(({ kind }) => kind === subjects[0]?.kind);
      return (areAlike ? [subjects] : subjects.map((each) => [each])).map((some) =>
        capitalised(words.undo[status](subjectsText(some, language), some.length)),
      );
    }
    return records.map((reversals, at) => {
      const values = earliest(reversals).map(({ path, before }) => {
        const key = keyOfField({ path });
        return lineText(
          { depth: 0, label: labelFor(key, language), value: valueText(key, before, language) },
          language,
        );
      });
      return `${words.undo[status](subjectsText(subjects.slice(at, at + 1), language), 1)} ${words.earlier(values.join(' · '))}`;
    });
  });
}

/** `id` is a change's, or a batch's. Only what is read back afterwards is reported as undone. */
export async function undo(deps: UndoDeps, id: string, ask: Ask, language: Language): Promise<ActionResult> {
  const words = historyMessages[language];
  await Promise.all(deps.laterReadings);
  const found = await deps.log.changesWithId(deps.id, id);
  const entries = found.filter(isUndoable);
  const deleted = entries.some(({ records }) => records?.some(({ whole }) => whole !== undefined))
    ? [words.deleted]
    : [];
  const records = reversalsByRecord(entries).filter(([first]) => first?.record.whole === undefined);
  if (records.length === 0)
    return {
      status: 'not-done',
      text: found.length === 0 ? words.unknownChange : (deleted[0] ?? words.nothingToUndo),
    };

  const read = async ([first]: Reversal[]): Promise<Field[] | undefined> => {
    if (!first || deps.paused()) return undefined;
    const reading = await deps.records.read(first.record, AbortSignal.timeout(READ_MS));
    return reading.kind === 'found' ? reading.fields : undefined;
  };
  const before = await Promise.all(records.map(read));
  const tools = deps.usableTools();
  const steps = records
    .flatMap((reversals, at) =>
      isBack(reversals, before[at])
        ? []
        : reversals.map((reversal) => ({ ...reversal, current: before[at], reversals })),
    )
    .map((step) => ({
      ...step,
      changes: step.changes.filter(isChanged),
    }))
    .filter(({ changes }) => changes.length > 0)
    .map((step) => ({ ...step, call: undoCallFor(step, tools) }))
    .sort((one, other) => entries.indexOf(other.entry) - entries.indexOf(one.entry));
  const possible = steps.flatMap(({ call, entry, changes, reversals }) =>
    call ? [{ reversals, call: { ...call, undoes: { id: entry.id, changes } } }] : [],
  );
  const results = possible.length > 0 ? await ask(possible.map(({ call }) => call)) : [];

  const statusOf = async (reversals: Reversal[], at: number): Promise<Status> => {
    if (isBack(reversals, before[at])) return 'already';
    const outcomes = results
      .filter((_, position) => possible[position]?.reversals === reversals)
      .map(({ outcome }) => outcome);
    if (outcomes.length === 0) return 'impossible';
    if (!outcomes.includes('ok') && !outcomes.includes('outcome-unknown')) return 'notDone';
    const after = await read(reversals);
    return after ? (isBack(reversals, after) ? 'restored' : 'different') : 'unverified';
  };
  const statuses = await Promise.all(records.map(statusOf));
  const byStatus = new Map<Status, Reversal[][]>();
  statuses.forEach((status, at) =>
    byStatus.set(status, [...(byStatus.get(status) ?? []), records[at] ?? []]),
  );

  const back = [...(byStatus.get('restored') ?? []), ...(byStatus.get('already') ?? [])].flat();
  const left = records.flat().filter((reversal) => !back.includes(reversal));
  for (const entry of new Set(back.map((reversal) => reversal.entry)))
    if (isFullyKept(entry) && !left.some((reversal) => reversal.entry === entry))
      deps.log.record({ ...entry, undone: true });

  const wasRefused =
    results.every(({ outcome }) => outcome === 'declined') && byStatus.size === 1 && byStatus.has('notDone');
  const reasons = new Set(
    results.flatMap(({ outcome }) =>
      outcome === 'ok' || outcome === 'declined' ? [] : [`(${words.outcomes[outcome]})`],
    ),
  );
  const beyondUndo = [...deleted, ...(entries.every(isFullyKept) ? [] : [words.notKept])];
  const status = left.length + beyondUndo.length === 0 ? 'done' : wasRefused ? 'not-done' : 'needs-attention';
  return { status, text: [...sentences(byStatus, language), ...reasons, ...beyondUndo].join(' ') };
}
