import type { CallOutcome, Decision } from '../../common/activity.ts';
import type { CallSummary } from '../../common/prompts.ts';
import { failed, type Reply } from '../wire/rpc.ts';
import type { BridgeError } from '../wire/bridge-error.ts';
import { CallRecord } from '../history/call-record.ts';
import { labelOf, summaryOf } from '../describe/call-summary.ts';
import type { Challenge } from '../classify/challenge.ts';
import type { CheckedCall } from './checked-call.ts';
import { Courier } from './courier.ts';
import { dryRunReply, ended, endingAfter, withRanUnasked, withheld, type CallResult } from './endings.ts';
import type { Caller, GateDeps } from './deps.ts';

/** Leaves the redemption time to reach the server. */
const TOKEN_LIFE_USED = 0.95;

/** One call's way through the gate: `approach`, then, if the person must decide, `runApproved` or `refuse`. */
export class Passage {
  /** When the prompt must close: the caller's deadline, or the token's expiry if that is sooner. */
  deadline: number;
  private readonly record: CallRecord;
  private readonly courier: Courier;
  private challenge: Challenge | undefined;

  constructor(
    private readonly gate: GateDeps,
    private readonly caller: Caller,
    readonly call: CheckedCall,
  ) {
    this.deadline = caller.deadline;
    this.record = new CallRecord(gate, caller, call.name, call.toolClass, call.arguments);
    this.courier = new Courier(gate, caller, call, {
      checkRules: () => this.checkRules(),
      expired: () => gate.report({ ...this.about(), kind: 'expired', actions: [this.label] }),
    });
  }

  get label(): string {
    return labelOf(this.call, this.gate.redactor);
  }

  /** A read that no rule asks about. */
  get isFreeRead(): boolean {
    const { name, toolClass, mayConfirmItself } = this.call;
    return (
      toolClass === 'read' && !mayConfirmItself && this.gate.rulebook.treatmentOf(name, toolClass) === 'runs'
    );
  }

  /** What looks like its challenge may be a stranger's text in the report of its success. */
  get inDoubt(): boolean {
    return this.challenge?.certain === false;
  }

  summary(): CallSummary {
    const { call, gate, record, challenge } = this;
    const repeat = this.inDoubt
      ? ({ kind: 'may-have-run', time: this.caller.arrived } as const)
      : record.repeat;
    return { ...summaryOf(call, challenge?.preview ?? [], gate.redactor), repeat };
  }

  /** Goes as far as may be gone unasked. Undefined means that the person must now decide. */
  approach({ alwaysAsk = false } = {}): Promise<CallResult | undefined> {
    return this.recorded(async () => {
      const { call, gate, record } = this;
      this.checkRules();
      if (call.mayConfirmItself) return undefined;
      // Asked afresh, because an earlier row of a batch may have shown that this tool does not preview.
      const previews = gate.rulebook.classOf(call.tool) === 'two-step';
      const asks = gate.rulebook.treatmentOf(call.name, call.toolClass) === 'asks';
      if (!previews && (asks || alwaysAsk || record.repeat?.kind === 'may-have-run')) return undefined;

      const leg = previews ? 'preview' : call.toolClass === 'read' ? 'read' : 'change';
      const { reply, finding } = await this.courier.sendFirst(leg);
      if (finding.kind === 'none')
        return previews && !failed(reply) && !call.isDryRun ? this.ranUnasked(reply) : reply;
      if (finding.kind !== 'challenge') throw withheld(finding.certain || previews);
      if (call.isDryRun) return dryRunReply(call, gate.redactor.redact(finding.preview));
      return this.awaitDecision(finding);
    });
  }

  /** Rule 7. Only for a call that the person has just approved. Undefined means that they must decide again. */
  runApproved(): Promise<CallResult | undefined> {
    return this.recorded(async () => {
      const { call, courier, record } = this;
      record.decision = 'approved';
      this.checkRules();
      await record.saveApproval();

      let { challenge } = this;
      if (!challenge) {
        const { reply, finding } = await courier.sendFirst('approved');
        if (finding.kind === 'none') return reply;
        if (finding.kind === 'challenge' && !finding.certain) return this.awaitDecision(finding);
        if (finding.kind === 'challenge') challenge = finding;
        else if (!(finding.kind === 'demand' && finding.certain && call.lacksOnlyFlag))
          throw withheld(finding.certain);
      }
      const { reply, finding } = await courier.redeem(challenge);
      if (finding.kind === 'none') return reply;
      // A receipt may hold a token too. It is a new challenge only if it asks as the first one did.
      if (finding.kind === 'challenge' && !finding.demanded && challenge?.demanded) return reply;
      if (finding.kind === 'demand' && failed(reply)) return reply;
      throw finding.kind === 'challenge' || finding.certain ? ended('challengedAgain') : withheld(false);
    });
  }

  refuse(decision: Decision, reason: BridgeError): CallResult {
    this.record.decision = decision;
    if (this.inDoubt) return this.finish(ended('doubtNotApproved'), 'outcome-unknown');
    return this.finish(reason, decision === 'cancelled' ? 'cancelled' : reason.code);
  }

  private awaitDecision(challenge: Challenge): undefined {
    this.challenge = challenge;
    this.checkRules();
    this.deadline = Math.min(this.deadline, Date.now() + (challenge.lifeMs ?? Infinity) * TOKEN_LIFE_USED);
  }

  /** Checked on arrival and before each request, since the person may have changed them meanwhile. */
  private checkRules(): void {
    const { gate, call } = this;
    if (gate.paused()) throw ended('paused');
    // Whatever its name says, a call that needs or carries a confirmation is no read.
    const toolClass = this.challenge || call.mayConfirmItself ? 'destructive' : call.toolClass;
    if (gate.rulebook.treatmentOf(call.name, toolClass) === 'blocked')
      throw ended(gate.rulebook.ruleOf(call.name) === 'block' ? 'toolBlocked' : 'readOnly');
  }

  private async ranUnasked(reply: Reply): Promise<Reply> {
    const { gate, call } = this;
    gate.changeSent();
    gate.report({ ...this.about(), kind: 'ran-unasked', action: this.label });
    // It holds in memory even if it cannot be saved.
    await gate.rulebook.distrustPreview(call.name).catch(() => undefined);
    return withRanUnasked(reply);
  }

  /** Turns whatever stopped the work into an ending, and records it. */
  private async recorded<Result extends Reply | undefined>(
    work: () => Promise<Result>,
  ): Promise<Result | CallResult> {
    try {
      const reply = await work();
      return reply ? this.finish(this.courier.cleaned(reply), failed(reply) ? 'error' : 'ok') : reply;
    } catch (error) {
      const { ending, outcome } = endingAfter(error, this.caller.signal, this.courier.changeUnanswered);
      if (outcome === 'blocked' && this.record.decision === 'unasked') this.record.decision = 'blocked';
      return this.finish(ending, outcome);
    }
  }

  private finish(ending: CallResult, outcome: CallOutcome): CallResult {
    const { gate, courier } = this;
    this.record.ended(outcome);
    if (outcome === 'outcome-unknown') {
      gate.report({ ...this.about(), kind: 'outcome-unknown', action: this.label });
    } else if (courier.sentApproved && this.caller.signal.aborted && outcome !== 'cancelled') {
      const succeeded = outcome === 'ok';
      gate.report({ ...this.about(), kind: 'finished-after-cancel', action: this.label, succeeded });
    }
    courier.releaseTokens();
    return ending;
  }

  private about(): { instanceId: string; instance: string } {
    return { instanceId: this.gate.id, instance: this.gate.name };
  }
}
