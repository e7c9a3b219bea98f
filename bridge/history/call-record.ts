import { randomBytes } from 'node:crypto';
import type { ActivityEntry, CallOutcome, Decision } from '../../common/activity.ts';
import { shorten } from '../../common/plain-text.ts';
import type { CallSummary } from '../../common/prompts.ts';
import type { ToolClass } from '../../common/rules.ts';
import { stringify, type JsonObject } from '../wire/json.ts';
import { maskNamedSecrets } from '../wire/redactor.ts';
import { ended } from '../gate/endings.ts';
import { digestOf } from './recent-runs.ts';
import type { Caller, GateDeps } from '../gate/deps.ts';

/** Unique across runs, and cheaper than a UUID for each call. */
const RUN = randomBytes(6).toString('base64url');
let lastCall = 0;

/** One call's line in the activity log. */
export class CallRecord {
  decision: Decision = 'unasked';
  private readonly digest: string | undefined;
  private readonly id = `${RUN}-${++lastCall}`;

  constructor(
    private readonly gate: GateDeps,
    private readonly caller: Pick<Caller, 'app' | 'arrived'>,
    private readonly tool: string,
    private readonly toolClass: ToolClass,
    private readonly args: JsonObject,
  ) {
    this.digest = toolClass === 'read' ? undefined : digestOf(gate.id, tool, args);
  }

  /** The same call in the last ten minutes. */
  get repeat(): CallSummary['repeat'] {
    return this.digest === undefined ? undefined : this.gate.recent.repeatOf(this.digest);
  }

  /** Resolves once the approval is on disk. */
  async saveApproval(): Promise<void> {
    await this.gate.log.recordApproval(this.entry('running', Date.now())).catch(() => {
      throw ended('approvalNotSaved');
    });
  }

  ended(outcome: CallOutcome): void {
    const { log } = this.gate;
    const now = Date.now();
    if (this.toolClass === 'read' && this.decision === 'unasked')
      log.recordLater(() => this.entry(outcome, now));
    else log.record(this.entry(outcome, now));
  }

  private entry(outcome: CallOutcome, now: number): ActivityEntry {
    const { gate, caller } = this;
    const entry: ActivityEntry = {
      id: this.id,
      time: caller.arrived,
      app: caller.app,
      instanceId: gate.id,
      instance: gate.name,
      tool: shorten(gate.redactor.redact(this.tool), 200),
      toolClass: this.toolClass,
      arguments: stringify(gate.redactor.redact(maskNamedSecrets(this.args))),
      digest: this.digest,
      decision: this.decision,
      outcome,
      durationMs: Math.max(0, now - caller.arrived),
    };
    gate.recent.note(entry);
    return entry;
  }
}
