import { randomBytes } from 'node:crypto';
import type { ActivityEntry, CallOutcome, Decision, RecordChange } from '../../common/activity.ts';
import { shorten } from '../../common/plain-text.ts';
import type { CallSummary } from '../../common/prompts.ts';
import type { ToolClass } from '../../common/rules.ts';
import { maskSecrets } from '../classify/secrets.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { stringify, type JsonObject } from '../wire/json.ts';
import type { Redactor } from '../wire/redactor.ts';
import type { ActivityLog } from './activity-log.ts';
import { digestOf, type RecentRuns } from './recent-runs.ts';

export interface RecordDeps {
  readonly id: string;
  readonly name: string;
  readonly redactor: Redactor;
  readonly log: Pick<ActivityLog, 'record' | 'recordLater' | 'recordBeforeSending'>;
  readonly recent: RecentRuns;
}

/** Unique across runs, and cheaper than a UUID for each call. */
const RUN = randomBytes(6).toString('base64url');
let lastCall = 0;

/** One call's line in the activity log. */
export class CallRecord {
  decision: Decision = 'unasked';
  details: Pick<ActivityEntry, 'records' | 'batch' | 'reason' | 'undoes'> = {};
  readonly digest: string | undefined;
  private endedAt = 0;
  private readonly id = `${RUN}-${++lastCall}`;

  constructor(
    private readonly deps: RecordDeps,
    private readonly caller: { kind: string; app: string; arrived: number },
    private readonly tool: string,
    private readonly toolClass: ToolClass,
    private readonly args: JsonObject,
  ) {
    this.digest = toolClass === 'read' ? undefined : digestOf(deps.id, tool, args);
  }

  /** The same call in the last ten minutes. */
  get repeat(): CallSummary['repeat'] {
    return this.digest === undefined ? undefined : this.deps.recent.repeatOf(this.digest);
  }

  /** Resolves once the call is on disk, so that a crash cannot leave a change without its line. */
  async saveBeforeSending(): Promise<void> {
    await this.deps.log.recordBeforeSending(this.entry('running', Date.now())).catch(() => {
      throw new BridgeError(
        'blocked',
        'The call could not be saved to the activity log. The disk may be full.',
      );
    });
  }

  update(outcome: CallOutcome): void {
    if (this.caller.kind === 'watch') return;
    const { log } = this.deps;
    const now = (this.endedAt = Date.now());
    if (this.toolClass === 'read' && this.decision === 'unasked')
      log.recordLater(() => this.entry(outcome, now));
    else log.record(this.entry(outcome, now));
  }

  /** Adds what was read after the call, without making the call look longer. */
  amend(outcome: CallOutcome, records: RecordChange[]): void {
    this.details.records = records;
    this.deps.log.record(this.entry(outcome, this.endedAt));
  }

  private entry(outcome: CallOutcome, now: number): ActivityEntry {
    const { deps, caller } = this;
    const entry: ActivityEntry = {
      id: this.id,
      time: caller.arrived,
      app: caller.app,
      instanceId: deps.id,
      instance: deps.name,
      tool: shorten(deps.redactor.redact(this.tool), 200),
      toolClass: this.toolClass,
      arguments: stringify(deps.redactor.redact(maskSecrets(this.args))),
      digest: this.digest,
      decision: this.decision,
      outcome,
      durationMs: Math.max(0, now - caller.arrived),
      ...(deps.redactor.redact(this.details as JsonObject) as CallRecord['details']),
    };
    deps.recent.note(entry);
    return entry;
  }
}
