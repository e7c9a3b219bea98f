import type { RecordChange } from '../../common/activity.ts';
import type { Language, Localized } from '../../common/language.ts';
import { recordMessages } from '../../common/messages/records.ts';
import type { ApprovalPrompt, CallSummary } from '../../common/prompts.ts';
import { DEFAULT_LIMIT } from '../../common/rules.ts';
import { stakesOf, type Stakes } from '../classify/call-class.ts';
import { labelOf, type DescribedCall } from '../describe/call-label.ts';
import { isShownAsBefore, summaryOf } from '../describe/call-summary.ts';
import { undoWarnings } from '../describe/warnings.ts';
import type { RecordReader } from '../records/record-reader.ts';
import { recordsNamedBy } from '../records/references.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Redactor } from '../wire/redactor.ts';
import { changesOf } from './record-changes.ts';
import { pathOf, type Difference, type Field } from '../records/fields.ts';
import { NamedRecords, wouldChange } from '../records/named-records.ts';
import type { Grantee, Grants } from '../rules/grants.ts';
import type { Json } from '../wire/json.ts';

export interface ContextDeps {
  readonly id: string;
  readonly address: string;
  readonly records: RecordReader;
  readonly rulebook: Rulebook;
  readonly grants: Grants;
  readonly redactor: Redactor;
  language(): Language;
}

export interface KnownCall extends DescribedCall {
  /** The change that this call puts back, and what that change did to the record. */
  undoes?: { id: string; changes: Difference[] };
}

const NO_STAKES = stakesOf('', {});
/** Nobody waits for the reading after a change. */
const READ_AFTER_MS = 10_000;

/** What is known around one call: the records that it names, and how far the person's grants and limits reach. */
export class CallContext {
  readonly records: NamedRecords;
  private readonly stakes: Stakes;
  private readonly grantee: Grantee;
  private readonly address: string;
  private changedMeanwhile = false;

  constructor(
    private readonly deps: ContextDeps,
    caller: { app: string },
    private readonly call: KnownCall,
  ) {
    // A read pays for none of this.
    const isRead = call.callClass === 'read';
    const refs = isRead ? [] : recordsNamedBy(call.name, call.arguments, deps.records.kinds());
    this.records = new NamedRecords(deps.records, call, refs, caller);
    this.stakes = isRead ? NO_STAKES : stakesOf(call.name, call.arguments);
    this.grantee = { instanceId: deps.id, app: caller.app, tool: call.name };
    this.address = deps.address;
  }

  /** The tracker's address was edited. What was read, shown or allowed held for the old one only. */
  get hasMoved(): boolean {
    return this.deps.address !== this.address;
  }

  /** An amount with nothing to compare it with is past every limit. */
  allowances(): { isWithinLimit: boolean; isGranted: boolean } {
    if (this.call.callClass === 'read') return { isWithinLimit: false, isGranted: false };
    const { rulebook, grants } = this.deps;
    const changes = this.records.amountChanges(this.stakes);
    const move = changes ? rulebook.largestMove(changes) : Infinity;
    return {
      isWithinLimit: move <= (rulebook.limitOf(this.call.name) ?? Infinity),
      isGranted: move <= DEFAULT_LIMIT && grants.covers(this.grantee, this.stakes),
    };
  }

  /** None where it could cover nothing: under the rule Ask, or for amounts that cannot be compared. */
  grantOffer(): ApprovalPrompt['grantOffer'] {
    const { callClass, name } = this.call;
    const isGrantable =
      (callClass === 'change' || callClass === 'costly') && this.deps.rulebook.ruleOf(name) !== 'ask';
    if (!isGrantable || !this.records.amountChanges(this.stakes)) return undefined;
    return { limit: this.stakes.touchesAmount ? DEFAULT_LIMIT : undefined };
  }

  grant(): void {
    const { stakes } = this;
    // The box spoke of amounts, so an address or a status that came along is not granted with them.
    const granted = stakes.touchesAmount ? { ...stakesOf(this.call.name, {}), touchesAmount: true } : stakes;
    this.deps.grants.add(
      this.grantee,
      granted,
      labelOf({ ...this.call, arguments: {} }, [], this.deps.redactor),
    );
  }

  /** Takes the records' turn, so that their "before" is not an earlier change's, and counts amounts towards their limit. */
  async beforeChange(approved: boolean): Promise<void> {
    const { records } = this;
    records.claim();
    if (records.areOutdated) await records.awaitOtherChanges().then(() => records.lookUp());
    await this.deps.rulebook.noteAmounts(records.amountChanges(this.stakes) ?? [], approved);
  }

  label(): Localized {
    return labelOf(this.call, this.records.lookedUp, this.deps.redactor);
  }

  summary(preview: Json[]): CallSummary {
    const language = this.deps.language();
    const summary = summaryOf(this.call, this.records.lookedUp, preview, this.deps.redactor, language);
    summary.warnings.unshift(...undoWarnings(this.call.undoes?.changes, this.records.lookedUp, language));
    if (this.changedMeanwhile) summary.warnings.unshift(recordMessages[language].changedMeanwhile);
    return summary;
  }

  /** The records show that what an earlier run of this call did no longer holds, as when a paused campaign is active again. */
  hasEffectAgain(): boolean {
    const subjects = this.records.lookedUp.filter(({ ref }) => ref.isSubject);
    return subjects.length > 0 && subjects.every((each) => wouldChange(this.call.name, each));
  }

  /** For the log before the call leaves: the values that it is about to replace. */
  plannedChanges(): RecordChange[] {
    return changesOf(this.records.lookedUp, [], this.stakes.deletes);
  }

  async observedChanges(): Promise<RecordChange[]> {
    return changesOf(
      this.records.lookedUp,
      this.hasMoved ? [] : await this.records.readSubjects(READ_AFTER_MS),
      this.stakes.deletes,
    );
  }

  /** After Approve: whether a value that the person saw as "before" has changed. */
  async isStale(preview: Json[]): Promise<boolean> {
    const { records } = this;
    // With no record to read, another call's change to it is the only sign that the preview is out of date.
    const isUnreadable = records.lookedUp.some(
      ({ ref, reading }) => ref.isSubject && reading.kind === 'unavailable',
    );
    const previewIsOld = preview.length > 0 && isUnreadable && records.wereChangedByOthers;
    records.claim();
    await records.awaitOtherChanges({ ofOwnBatch: false });
    const isUndone = (field: Field): boolean =>
      this.call.undoes?.changes.some((change) => pathOf(change) === pathOf(field)) ?? false;
    const changed = await records.readAgain(
      (field, lookedUp) => isUndone(field) || isShownAsBefore(field, lookedUp, preview),
    );
    this.changedMeanwhile = changed || previewIsOld;
    return this.changedMeanwhile;
  }
}
