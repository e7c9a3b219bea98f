import type { Stakes } from '../classify/call-class.ts';
import { OPPOSITES } from '../classify/verbs.ts';
import { wordsOf } from '../classify/vocabulary.ts';
import type { AmountChange } from '../rules/rulebook.ts';
import type { JsonObject } from '../wire/json.ts';
import {
  differences,
  isActive,
  isChanged,
  keyOfField,
  pathOf,
  type Difference,
  type Field,
} from './fields.ts';
import { amountsOf, pairsOf, type ArgumentPair } from './pairs.ts';
import { unavailable, type PendingChange, type Reading, type RecordReader } from './record-reader.ts';
import { keyOf, type RecordRef } from './references.ts';
import { detailsOf } from './row-pairs.ts';

export interface LookedUp {
  ref: RecordRef;
  reading: Reading;
  /** The call's arguments that set a field of this record. */
  pairs: ArgumentPair[];
}

/** A dialog is worth more on time than complete. */
const LOOK_UP_MS = 1500;
const MAX_LOOKED_UP = 30;

/** Whether the record shows that the call has something to do: a value to set, or a state to switch. */
export function wouldChange(toolName: string, { reading, pairs }: LookedUp): boolean {
  if (reading.kind !== 'found') return false;
  const words = wordsOf(toolName);
  const switches = OPPOSITES.filter(([off]) => !off.startsWith('archiv'));
  const active = isActive(reading.fields);
  const flips = active !== undefined && switches.some(([off, on]) => words.includes(active ? off : on));
  return flips || pairs.some(isChanged);
}

function amountChangesOf({ ref, pairs }: LookedUp, amountKeys: string[]): AmountChange[] | undefined {
  const changes: AmountChange[] = [];
  let compared = 0;
  for (const pair of pairs) {
    for (const detail of detailsOf(pair)) {
      if (detail.before === undefined || detail.after === undefined) return undefined;
      const change = amountsOf(detail);
      // A row that now leads elsewhere is not the one whose weight we read.
      if (!change && detail.row && isChanged(detail)) return undefined;
      if (!change) continue;
      changes.push({ key: `${keyOf(ref)} ${detail.path.join('.')}`, ...change });
      // Another number, such as a priority, must not stand in for an amount that could not be compared.
      if (amountKeys.includes(keyOfField(detail.row ? detail : { path: pair.argument }))) compared++;
    }
  }
  return compared >= Math.max(1, amountKeys.length) ? changes : undefined;
}

/** The records that one call names, as they were when last read. */
export class NamedRecords {
  readonly subjects: RecordRef[];
  lookedUp: LookedUp[] = [];
  /** The last change to each subject that our reading takes account of. */
  private seen: (PendingChange | undefined)[] = [];
  /** Our own change, once announced, and those that came before it. */
  private claimed: { own: PendingChange; earlier: (PendingChange | undefined)[]; end(): void } | undefined;

  constructor(
    private readonly reader: RecordReader,
    private readonly call: { name: string; arguments: JsonObject },
    private readonly refs: RecordRef[],
    private readonly owner: object,
  ) {
    this.subjects = refs.filter(({ isSubject }) => isSubject);
  }

  /** Another call has changed a subject since it was read, or is about to. */
  get areOutdated(): boolean {
    return this.otherChanges().some((change, at) => change !== this.seen[at]);
  }

  /** The same, not counting the other rows of this call's batch. */
  get wereChangedByOthers(): boolean {
    return this.otherChanges().some((change, at) => change !== this.seen[at] && change?.owner !== this.owner);
  }

  /** Tells other calls that the subjects are about to change, until `release`. */
  claim(): void {
    if (this.claimed) return;
    let end = (): void => undefined;
    const own = { owner: this.owner, over: new Promise<void>((resolve) => (end = resolve)) };
    this.claimed = { own, earlier: this.otherChanges(), end };
    for (const ref of this.subjects) this.reader.noteChange(ref, own);
  }

  release(): void {
    const { claimed } = this;
    if (!claimed) return;
    claimed.end();
    this.claimed = undefined;
    this.seen = this.subjects.map(() => claimed.own);
  }

  /** Waits a moment for earlier changes, so that neither a reading nor a preview predates them. */
  async awaitOtherChanges({ ofOwnBatch = true } = {}): Promise<void> {
    this.seen = this.otherChanges().map((change, at) =>
      ofOwnBatch || change?.owner !== this.owner ? change : this.seen[at],
    );
    const pending = this.seen.flatMap((change) => change?.over ?? []);
    if (pending.length > 0) await withinLookUpTime((late) => Promise.race([Promise.all(pending), late]));
  }

  async lookUp(): Promise<void> {
    this.lookedUp = await this.read(this.refs);
  }

  /** A later reading of each subject that could be read before. */
  readSubjects(waitMs?: number): Promise<LookedUp[]> {
    const readable = this.lookedUp.filter(
      ({ ref, reading }) => ref.isSubject && reading.kind !== 'unavailable',
    );
    return this.read(
      readable.map(({ ref }) => ref),
      waitMs,
    );
  }

  /** Reads the subjects again. Returns whether a field that passes `wasShown` has changed. A read that fails changes nothing. */
  async readAgain(wasShown: (field: Field, lookedUp: LookedUp) => boolean): Promise<boolean> {
    const again = await this.readSubjects();
    let changed = false;
    this.lookedUp = this.lookedUp.map((before) => {
      const now = again.find(({ ref }) => ref === before.ref);
      if (!now || now.reading.kind === 'unavailable') return before;
      const [was, is] = [before.reading, now.reading];
      if (was.kind !== 'found' || is.kind !== 'found') changed ||= was.kind !== is.kind;
      else {
        const isNews = ({ path }: Difference): boolean =>
          was.fields.some((field) => pathOf(field) === pathOf({ path }) && wasShown(field, before));
        changed ||= differences(was.fields, is.fields).some(isNews);
      }
      return now;
    });
    return changed;
  }

  /** Every amount that the call gives, with the one that it replaces. Undefined if any has nothing to be compared with. */
  amountChanges({ amountKeys, touchesAmount }: Stakes): AmountChange[] | undefined {
    if (!touchesAmount) return [];
    const subjects = this.lookedUp.filter(({ ref }) => ref.isSubject);
    const bySubject = subjects.map((subject) => amountChangesOf(subject, amountKeys));
    return subjects.length > 0 && bySubject.every((changes) => changes !== undefined)
      ? bySubject.flat()
      : undefined;
  }

  private otherChanges(): (PendingChange | undefined)[] {
    return this.claimed?.earlier ?? this.subjects.map((ref) => this.reader.lastChangeTo(ref));
  }

  private async read(refs: RecordRef[], waitMs?: number): Promise<LookedUp[]> {
    if (refs.length === 0) return [];
    return withinLookUpTime(
      (late, signal) =>
        Promise.all(
          refs.map(async (ref, position) => {
            const read = position < MAX_LOOKED_UP ? this.reader.read(ref, signal) : unavailable('tooMany');
            const reading = await Promise.race([read, late.then(() => unavailable('slow'))]);
            const isPaired = ref.isSubject && reading.kind === 'found';
            return {
              ref,
              reading,
              pairs: isPaired ? pairsOf(this.call.name, this.call.arguments, ref, reading.fields) : [],
            };
          }),
        ),
      waitMs,
    );
  }
}

/** `late` resolves, and `signal` aborts, when the time is up. */
async function withinLookUpTime<Value>(
  work: (late: Promise<void>, signal: AbortSignal) => Promise<Value>,
  waitMs = LOOK_UP_MS,
): Promise<Value> {
  const timeUp = new AbortController();
  const late = new Promise<void>((resolve) => timeUp.signal.addEventListener('abort', () => resolve()));
  const timer = setTimeout(() => timeUp.abort(), waitMs);
  return work(late, timeUp.signal).finally(() => clearTimeout(timer));
}
