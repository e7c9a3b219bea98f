import type { CallOutcome, RecordChange } from '../../common/activity.ts';
import type { Localized } from '../../common/language.ts';
import type { Report } from '../events.ts';
import { CallRecord, type RecordDeps } from './call-record.ts';
import { namesOf } from './record-changes.ts';
import type { BridgeError } from '../wire/bridge-error.ts';
import type { Reply } from '../wire/rpc.ts';
import { failureText } from '../describe/failure-text.ts';
import type { CallContext, KnownCall } from './call-context.ts';
import type { MissedRequests } from './missed-requests.ts';

export interface ReportDeps extends RecordDeps {
  readonly report: Report;
  readonly missed: MissedRequests;
  /** The readings that follow changes. History and a quit wait for them. */
  readonly laterReadings: Set<Promise<unknown>>;
  /** A change has been sent, so cached reads may be out of date. */
  changeSent(): void;
}

/** What is written down and announced about one call. */
export class CallReport extends CallRecord {
  constructor(
    private readonly instance: ReportDeps,
    private readonly asker: { kind: string; app: string; arrived: number; signal: AbortSignal },
    call: KnownCall,
    private readonly context: CallContext,
    batch: string | undefined,
  ) {
    super(instance, asker, call.name, call.callClass, call.arguments);
    this.details = { batch, undoes: call.undoes?.id };
  }

  /** With the values that the call is about to replace, which a crash would otherwise lose. */
  override saveBeforeSending(): Promise<void> {
    this.setRecords(this.context.plannedChanges());
    return super.saveBeforeSending();
  }

  waiting(): void {
    this.setRecords(namesOf(this.context.records.lookedUp));
    this.update('waiting');
  }

  announce(kind: 'ran-unasked' | 'outcome-unknown'): void {
    this.instance.report({ kind, ...this.about() });
  }

  /** `wasSent`: a request may have changed something. The reading that follows does not delay the reply. */
  ended(outcome: CallOutcome, reply: Reply | BridgeError, wasSent: boolean): void {
    const { instance, context } = this;
    const mayHaveChanged = wasSent && (outcome === 'ok' || outcome === 'outcome-unknown');
    this.setRecords(mayHaveChanged ? context.plannedChanges() : namesOf(context.records.lookedUp));
    if (outcome !== 'ok' && this.decision !== 'declined')
      this.details.reason = failureText(reply, instance.redactor);
    this.update(outcome);
    if (this.digest && (wasSent || this.decision === 'declined')) instance.missed.settle(this.digest);
    if (wasSent) instance.changeSent();
    if (outcome === 'outcome-unknown') this.announce(outcome);
    else if (wasSent && this.asker.signal.aborted)
      this.instance.report({ kind: 'finished-after-cancel', succeeded: outcome === 'ok', ...this.about() });

    if (!mayHaveChanged || !context.records.lookedUp.some(({ reading }) => reading.kind === 'found'))
      return context.records.release();
    const reading = context
      .observedChanges()
      .then((records) => this.amend(outcome, records))
      .catch(console.error);
    instance.laterReadings.add(reading);
    void reading.then(() => {
      instance.laterReadings.delete(reading);
      context.records.release();
    });
  }

  private setRecords(records: RecordChange[]): void {
    this.details.records = records.length > 0 ? records : undefined;
  }

  private about(): { instanceId: string; instance: string; action: Localized } {
    return { instanceId: this.instance.id, instance: this.instance.name, action: this.context.label() };
  }
}
