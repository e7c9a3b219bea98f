import type { CallOutcome, Decision } from '../../common/activity.ts';
import type { CallSummary } from '../../common/prompts.ts';
import type { Challenge } from '../classify/challenge.ts';
import { hasFailed } from '../classify/failed.ts';
import { isRelabelling } from '../classify/relabelling.ts';
import { ElicitationLoop } from '../elicitation/elicitation-loop.ts';
import { errorFor } from '../elicitation/unanswered.ts';
import { CallContext } from '../history/call-context.ts';
import { CallReport } from '../history/call-report.ts';
import type { ToolCaller } from '../upstream/upstream.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { stringify, type Json } from '../wire/json.ts';
import { Redactor } from '../wire/redactor.ts';
import { textResult, type Reply } from '../wire/rpc.ts';
import { paramsOf, type CheckedCall } from './checked-call.ts';
import type { Caller, GateDeps } from './deps.ts';
import { verdictOn } from './policy.ts';
import { provesNotRun, reasonFor, refusal, withNote, type CallResult } from './results.ts';
import { sendToolRequest, type ToolReply, type ToolRequest } from './send.ts';

export type Step =
  | { kind: 'new' }
  /** The person must decide: on the bare call, or on the preview that came with a token. */
  | { kind: 'ask'; challenge?: Challenge; deadline: number }
  /** It was approved, or needs no approval. */
  | { kind: 'ready'; challenge?: Challenge }
  | { kind: 'done'; result: CallResult };

/** Leaves the redemption time to reach the server. */
const TOKEN_LIFE_USED = 0.95;

/** One call's way through the gate: `prepare`, then `approve` or `refuse` if it asks, then `execute`. */
export class GatedCall {
  step: Step = { kind: 'new' };
  /** Rule 8. A request has been delivered, and nothing proves that it did not run. */
  mayHaveRun = false;
  /** A read that challenges is a read no longer. */
  private challenged = false;
  readonly context: CallContext;
  private readonly record: CallReport;
  private readonly questions: ElicitationLoop;
  private readonly ownTokens = new Redactor();

  constructor(
    private readonly deps: GateDeps,
    private readonly callTool: ToolCaller,
    private readonly caller: Caller,
    readonly call: CheckedCall,
    batch?: string,
  ) {
    this.context = new CallContext(deps, caller, call);
    this.record = new CallReport(deps, caller, call, this.context, batch);
    this.questions = new ElicitationLoop(deps, caller, caller.kind === 'watch' ? '' : call.name, () =>
      this.context.label(),
    );
  }

  /** The tool's definition or its past says that a first request gets a token. */
  get announcesToken(): boolean {
    const { step, tool } = this.call;
    return step.announcesToken || (tool !== undefined && this.deps.rulebook.hasRedeemed(tool));
  }

  summary(): CallSummary {
    const { context, record, caller } = this;
    const earlier = record.repeat?.kind === 'ran' && context.hasEffectAgain() ? undefined : record.repeat;
    const repeat = this.mayHaveRun ? ({ kind: 'may-have-run', time: caller.arrived } as const) : earlier;
    return { ...context.summary(this.preview()), repeat };
  }

  /** Looks the records up, and sends nothing but a preview. `alwaysAsk` holds back even a change that could run unasked. */
  prepare(alwaysAsk: boolean): Promise<Step> {
    return this.advance(async () => {
      const { call, context, record } = this;
      const ask: Step = { kind: 'ask', deadline: this.caller.deadline };
      if (call.callClass === 'read') return this.verdict() === 'run' ? { kind: 'ready' } : ask;
      this.verdict();
      await context.records.awaitOtherChanges();
      const lookingUp = context.records.lookUp();
      if (this.verdict() === 'preview') return this.sendFirst(lookingUp);
      await lookingUp;
      const isHeldBack = alwaysAsk || record.repeat?.kind === 'may-have-run';
      return this.verdict() === 'run' && !isHeldBack ? { kind: 'ready' } : ask;
    });
  }

  /** When its prompt's turn comes. A call that was approved meanwhile may have changed the same record. */
  async refresh(): Promise<void> {
    if (this.step.kind === 'ask' && this.context.records.wereChangedByOthers) await this.startOver();
  }

  /** Rule 5. Covers only what the person has just seen: a value that has changed, or a later token, asks again. */
  async approve(): Promise<Step> {
    const { step } = this;
    if (step.kind !== 'ask') return step;
    if (await this.context.isStale(this.preview())) return this.startOver();
    this.record.decision = 'approved';
    return (this.step = { kind: 'ready', challenge: step.challenge });
  }

  refuse(decision: Decision, reason: BridgeError): void {
    if (this.step.kind === 'done') return;
    this.record.decision = decision;
    this.step = this.stop(reason, decision === 'cancelled');
  }

  async execute(): Promise<Step> {
    const { step } = this;
    if (step.kind !== 'ready') return step;
    return this.advance(async () => {
      if (this.call.callClass !== 'read')
        await this.context.beforeChange(this.record.decision === 'approved');
      return step.challenge ? this.redeem(step.challenge) : this.sendFirst();
    });
  }

  /** Drops the token, for a fresh preview. A first request that may have run is not repeated, so it keeps its own. */
  private async startOver(): Promise<Step> {
    this.context.records.release();
    if (this.mayHaveRun) return this.step;
    [this.step, this.challenged, this.record.decision] = [{ kind: 'new' }, false, 'unasked'];
    return this.prepare(true);
  }

  /** Throws if the call is blocked. Weighed afresh each time, since the person and the server both change the rules. */
  private verdict(): 'run' | 'preview' | 'ask' {
    const { deps, call } = this;
    if (deps.paused()) throw refusal('paused');
    if (this.context.hasMoved) throw errorFor({ kind: 'moved' });
    const { rulebook } = deps;
    const facts = {
      toolClass: rulebook.classOf(call.tool),
      callClass: this.challenged || rulebook.skippedPreview(call.name) ? 'destructive' : call.callClass,
      isRelabelling: call.callClass !== 'read' && isRelabelling(call.name, call.arguments),
      isTrackily: deps.isTrackily(),
      ...this.context.allowances(),
    } as const;
    const verdict = verdictOn(facts, rulebook.mode, rulebook.ruleOf(call.name));
    if (verdict === 'toolBlocked' || verdict === 'readOnly') throw refusal(verdict);
    const isWatch = this.caller.kind === 'watch';
    if ((isWatch || call.mustBeRead) && facts.callClass !== 'read') throw refusal('notARead');
    if (isWatch && verdict !== 'run') throw refusal('notARead');
    return verdict;
  }

  /** Rule 6. Runs just before the first byte of every attempt. */
  private readonly check = (): void => {
    this.caller.signal.throwIfAborted();
    const verdict = this.verdict();
    const isAllowed = verdict === (this.step.kind === 'new' ? 'preview' : 'run');
    if (!isAllowed && this.record.decision !== 'approved') throw refusal('rulesChanged');
  };

  private async send(confirmation: Parameters<typeof paramsOf>[1]): Promise<ToolReply> {
    const { deps, call, caller, questions, ownTokens, check, announcesToken } = this;
    const isRead = call.callClass === 'read' && !this.challenged;
    if (!isRead || this.record.decision === 'approved') {
      check();
      await this.record.saveBeforeSending();
      await caller.sending();
    }
    const params = paramsOf(call, confirmation);
    const request: ToolRequest = {
      call,
      params,
      effect: isRead ? 'read' : this.step.kind === 'new' ? 'preview' : 'change',
      announcesToken,
      redeemed: confirmation.token,
      caller,
      questions,
      ownTokens,
      check,
    };
    const doubtBefore = this.mayHaveRun;
    this.mayHaveRun ||= !isRead;
    try {
      return await sendToolRequest(deps, this.callTool, request);
    } catch (error) {
      if (provesNotRun(error)) this.mayHaveRun = doubtBefore;
      throw error;
    }
  }

  /** The request that carries no token. For a tool with a confirm step, it is the one that fetches the preview. */
  private async sendFirst(lookingUp?: Promise<void>): Promise<Step> {
    const { call, deps, announcesToken } = this;
    const isPreview = this.step.kind === 'new';
    // With no token to fetch, the flag is the whole confirm step, and the person has just approved.
    let { reply, finding } = await this.send({
      confirmed: !announcesToken && this.record.decision === 'approved',
    });
    // Some servers refuse a plain call, and give their token only to a dry run.
    const offersDryRun = call.step.dryRunKey !== undefined && !call.isDryRun && !call.mayConfirmItself;
    if (finding.kind === 'none' && finding.wantsConfirmation && offersDryRun) {
      const dryRun = await this.send({ dryRun: true });
      if (dryRun.finding.kind !== 'none' || hasFailed(dryRun.reply)) ({ reply, finding } = dryRun);
    }
    const arrived = Date.now();
    await lookingUp;

    if (finding.kind === 'unredeemable') {
      // It is no preview that we can use, so the tool may have run.
      if (isPreview) await deps.rulebook.noteSkippedPreview(call.name);
      throw refusal('withheld');
    }
    if (finding.kind === 'challenge') {
      this.challenged = true;
      // Rule 8. From any other tool or request, a reply with a token may be a receipt.
      this.mayHaveRun = !announcesToken || call.mayConfirmItself;
      if (call.isDryRun)
        return this.finish(
          'dry-run',
          textResult(`Dry run. To do it, call again without ${call.step.dryRunKey}. ${this.quoted(finding)}`),
        );
      if (!this.mayHaveRun) this.record.waiting();
      this.context.records.release();
      const deadline = Math.min(
        this.caller.deadline,
        arrived + (finding.lifeMs ?? Infinity) * TOKEN_LIFE_USED,
      );
      return { kind: 'ask', challenge: finding, deadline };
    }
    if (!isPreview || call.isDryRun || hasFailed(reply)) return this.answered(reply);
    this.record.announce('ran-unasked');
    await deps.rulebook.noteSkippedPreview(call.name);
    return this.answered(
      withNote(
        reply,
        'this tool should have shown a preview first, but it ran at once, without the person’s approval. Tell them.',
      ),
    );
  }

  private async redeem({ token }: Challenge): Promise<Step> {
    const { call, deps } = this;
    const firstMayHaveRun = this.mayHaveRun;
    const { reply, finding } = await this.send({ confirmed: true, token });
    if (finding.kind === 'unredeemable') throw refusal('withheld');
    // Rule 7. A fresh token is never redeemed: it may mean that ours had expired, or come with a receipt.
    if (finding.kind === 'challenge')
      throw new BridgeError(
        'outcome-unknown',
        `The person approved, and Trackily answered with another confirm token: ${this.quoted(finding)}`,
      );
    if (!hasFailed(reply)) {
      if (call.tool && !call.step.tokenKey && !finding.echoes) await deps.rulebook.noteRedeemed(call.tool);
    } else if (firstMayHaveRun) {
      throw new BridgeError(
        'outcome-unknown',
        `The confirmation failed, but the first request may have been enough: ${stringify(this.ownTokens.redact(reply))}`,
      );
    }
    return this.answered(reply);
  }

  private async advance(work: () => Promise<Step>): Promise<Step> {
    try {
      this.step = await work();
      if (this.step.kind === 'ask') this.verdict();
    } catch (error) {
      const { aborted } = this.caller.signal;
      const reason = reasonFor(error, aborted);
      if (reason.code === 'blocked' && this.record.decision === 'unasked') this.record.decision = 'blocked';
      this.step = this.stop(reason, aborted && reason.code === 'declined');
    }
    return this.step;
  }

  private answered(reply: Reply): Step {
    if (!hasFailed(reply, this.call.callClass === 'read'))
      return this.finish(this.call.isDryRun ? 'dry-run' : 'ok', reply);
    if (!this.questions.declined) return this.finish('error', reply);
    this.record.decision = 'declined';
    return this.finish('declined', reply);
  }

  /** Rule 8. Whatever stopped the call, "Nothing ran" is said only if no request may have run. */
  private stop(reason: BridgeError, cancelled: boolean): Step {
    if (!this.mayHaveRun || reason.code === 'outcome-unknown')
      return this.finish(cancelled ? 'cancelled' : reason.code, reason);
    const doubt = this.challenged
      ? 'Trackily’s first answer held a confirm token, and could be a preview or a receipt. '
      : '';
    return this.finish('outcome-unknown', new BridgeError('outcome-unknown', doubt + reason.message));
  }

  private finish(outcome: CallOutcome, reply: Reply | BridgeError): Step {
    const told = reply instanceof BridgeError ? reply : this.ownTokens.redact(reply);
    this.record.ended(outcome, told, this.mayHaveRun);
    return { kind: 'done', result: { outcome, reply: told } };
  }

  private preview(): Json[] {
    return this.ownTokens.redact(this.step.kind === 'ask' ? (this.step.challenge?.preview ?? []) : []);
  }

  private quoted({ preview }: Challenge): string {
    return stringify(this.ownTokens.redact(preview));
  }
}
