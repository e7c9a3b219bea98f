import type { CallOutcome, Decision } from '../../common/activity.ts';
import { shorten, visibleText } from '../../common/plain-text.ts';
import type { CallSummary, Line } from '../../common/prompts.ts';
import { Conversation } from '../questions/conversation.ts';
import { Failure } from '../upstream/failure.ts';
import { listOf, stringify, type JsonObject } from '../wire/json.ts';
import { Ended } from '../wire/outcome.ts';
import { opened } from '../wire/parse-json.ts';
import { failed, textResult, type Reply } from '../wire/rpc.ts';
import { CallRecord } from './call-record.ts';
import { findChallenge, type Finding, type FoundToken } from './challenge.ts';
import type { CheckedCall } from './checked-call.ts';
import { EarlyNotices } from './early-notices.ts';
import { argumentLines, previewLines } from './readable-lines.ts';
import type { Caller, GateSetting } from './setting.ts';

/** How a call ended: with the server's reply, or with the bridge's reason for none. */
export type Ending = Reply | Ended;

/** A `preview` is a first call to a tool that declares a token, which we must trust to change nothing. */
type Leg = 'read' | 'preview' | 'change' | 'approved';

/** Leaves the redemption time to reach the server. */
const TOKEN_LIFE_USED = 0.95;
const WITHHELD =
  'Trackily asked for a confirmation in a form that Trackily Bridge cannot give, so its answer is withheld. The person can do this in Trackily itself.';
const RAN_UNASKED =
  'Trackily Bridge: this tool should have shown a preview first, but it ran at once, without the person’s approval. Tell them.';

/** One call's way through the gate: `approach`, then, if the person must decide, `runApproved` or `refuse`. */
export class Passage {
  /** When the prompt must close: the caller's deadline, or the token's expiry if that is sooner. */
  deadline: number;
  private readonly record: CallRecord;
  private readonly conversation: Conversation;
  private challenge: { token: FoundToken; preview: Line[] } | undefined;
  private readonly tokens: string[] = [];
  private lastLeg: Leg | undefined;

  constructor(
    private readonly gate: GateSetting,
    private readonly caller: Caller,
    private readonly call: CheckedCall,
  ) {
    const { upstream, prompts, secrets } = gate;
    const { signal, deadline } = caller;
    this.deadline = deadline;
    this.record = new CallRecord(gate, caller, call.name, call.toolClass, call.arguments);
    const origin = (): ReturnType<GateSetting['origin']> => gate.origin(caller.app);
    const expired = (): void => gate.report({ ...this.about(), kind: 'expired', actions: [this.label] });
    this.conversation = new Conversation({
      upstream,
      prompts,
      secrets,
      signal,
      deadline,
      origin,
      expired,
      subject: call.name,
    });
  }

  /** The action and enough of its arguments to tell it from its neighbours, for a notification. */
  get label(): string {
    const values = argumentLines(this.gate.secrets.scrub(this.call.arguments)).filter(
      (line) => line.value !== '',
    );
    const [first] = values;
    return shorten(
      `${visibleText(this.call.action)}${first ? ` (${first.label} ${first.value}${values.length > 1 ? ', …' : ''})` : ''}`,
      120,
    );
  }

  summary(): CallSummary {
    const { call, gate, record } = this;
    return {
      action: visibleText(call.action),
      tool: visibleText(call.name),
      toolClass: call.toolClass,
      arguments: argumentLines(gate.secrets.scrub(call.arguments)),
      preview: this.challenge?.preview ?? [],
      repeat: record.digest === undefined ? undefined : gate.recent.repeatOf(record.digest),
    };
  }

  /** Goes as far as may be gone unasked. Undefined means that the person must now decide. */
  approach(alwaysAsk: boolean): Promise<Ending | undefined> {
    return this.ending(async () => {
      const { call, gate, record } = this;
      this.checkRules(call.mayConfirmItself);
      if (call.mayConfirmItself) return undefined;
      if (call.toolClass !== 'two-step') {
        const inDoubt =
          record.digest !== undefined && gate.recent.repeatOf(record.digest)?.kind === 'may-have-run';
        if (alwaysAsk || inDoubt || gate.rulebook.treatmentOf(call.name, call.toolClass) === 'asks')
          return undefined;
      }
      const leg = call.toolClass === 'two-step' ? 'preview' : call.toolClass === 'read' ? 'read' : 'change';
      const { reply, finding } = await this.sendFirst(leg);
      if (finding.kind === 'none')
        return leg === 'preview' && !failed(reply) && !call.isDryRun ? this.ranUnasked(reply) : reply;
      if (finding.kind !== 'challenge') throw this.withheld(finding, leg);
      const preview = gate.secrets.scrub(finding.preview);
      if (call.isDryRun)
        return textResult(
          `Dry run; nothing ran. To do it, call again without ${call.dryRunKey}. ${stringify(preview)}`,
        );
      this.checkRules(true);
      this.challenge = { token: finding.token, preview: previewLines(preview) };
      this.deadline = Math.min(this.deadline, Date.now() + (finding.lifeMs ?? Infinity) * TOKEN_LIFE_USED);
      return undefined;
    });
  }

  /** Only for a call that the person has just approved, and only once. */
  runApproved(): Promise<Ending> {
    return this.ending(async () => {
      this.record.decision = 'approved';
      this.checkRules(this.challenge !== undefined || this.call.mayConfirmItself);
      await this.record.approved().catch(() => {
        throw new Ended(
          'blocked',
          'The person approved, but the approval could not be saved to the activity log. The disk may be full.',
        );
      });
      let token = this.challenge?.token;
      if (!token) {
        const { reply, finding } = await this.sendFirst('approved');
        if (finding.kind === 'none') return reply;
        const { flagKey, tokenKey, arguments: args } = this.call;
        const wantsFlag =
          finding.kind === 'demand' &&
          finding.certain &&
          !tokenKey &&
          flagKey !== undefined &&
          args[flagKey] !== true;
        if (finding.kind === 'challenge') token = finding.token;
        else if (!wantsFlag) throw this.withheld(finding, 'approved');
      }
      const { reply, finding } = await this.send('approved', this.call.redemptionParams(token));
      if (finding.kind === 'none' || (finding.kind === 'demand' && (failed(reply) || !finding.certain)))
        return reply;
      throw new Ended(
        'expired',
        'The person approved, but Trackily asked for confirmation again: its token may have expired.',
      );
    });
  }

  refuse(decision: Decision, reason: Ended): Ending {
    this.record.decision = decision;
    return this.finish(reason, decision === 'cancelled' ? 'cancelled' : reason.code);
  }

  /** Checked on arrival and again after the approval, since the person may have changed them meanwhile. */
  private checkRules(confirms: boolean): void {
    const { gate, call } = this;
    if (gate.paused()) throw new Ended('blocked', 'The person has paused Trackily Bridge.');
    if (gate.rulebook.treatmentOf(call.name, confirms ? 'destructive' : call.toolClass) !== 'blocked') return;
    const blocked = gate.rulebook.ruleOf(call.name) === 'block';
    throw new Ended(
      'blocked',
      `The person has ${blocked ? 'blocked this tool' : 'set this instance to Read only'} in Trackily Bridge.`,
    );
  }

  /** Some servers give their token only to a dry run. */
  private async sendFirst(leg: Leg): Promise<{ reply: Reply; finding: Finding }> {
    const { call } = this;
    const first = await this.send(leg, call.firstParams());
    const needsDryRun =
      first.finding.kind === 'demand' &&
      first.finding.certain &&
      call.dryRunKey !== undefined &&
      !call.isDryRun;
    if (!needsDryRun) return first;
    const dry = await this.send(leg, call.firstParams({ [call.dryRunKey ?? '']: true }));
    return dry.finding.kind === 'none' && !failed(dry.reply) ? first : dry;
  }

  private async send(leg: Leg, params: JsonObject): Promise<{ reply: Reply; finding: Finding }> {
    const { gate, caller, call } = this;
    const changes = leg === 'change' || leg === 'approved';
    if (changes) await caller.sending();
    caller.signal.throwIfAborted();
    this.lastLeg = leg;
    const early = leg === 'read' ? undefined : new EarlyNotices(caller);
    const { onProgress, onNotification } = early ?? caller;
    const read = (reply: Reply): { reply: Reply; finding: Finding } => {
      const isRead = call.toolClass === 'read';
      const finding = findChallenge(reply, {
        isRead,
        declaresToken: call.tokenKey !== undefined,
        sent: params,
        redeemedElsewhere: call.redeemedElsewhere,
      });
      const found =
        finding.kind === 'challenge'
          ? [finding.token]
          : finding.kind === 'unredeemable'
            ? finding.tokens
            : [];
      for (const { value } of found) {
        this.tokens.push(String(value));
        gate.secrets.keep(String(value));
      }
      if (finding.kind === 'none' || finding.kind === 'challenge') early?.release();
      return { reply, finding };
    };
    const sent = this.conversation
      .send('tools/call', params, {
        effect: leg === 'read' ? 'read' : 'change',
        signal: caller.signal,
        finishOnceSent: leg === 'approved',
        requester: caller.requester,
        mirrored: call.tool?.mirrored,
        onProgress,
        onNotification,
      })
      .then(read);
    if (leg === 'read') return sent;
    gate.unreadReplies.add(sent);
    return sent.finally(() => {
      gate.unreadReplies.delete(sent);
      if (changes) gate.changeSent();
    });
  }

  /** Wording alone does not prove that a call which could change something did not. */
  private withheld(finding: Finding, leg: Leg): Ended {
    const unsure = finding.kind === 'demand' && !finding.certain && leg !== 'preview';
    return new Ended(unsure ? 'outcome-unknown' : 'blocked', WITHHELD);
  }

  private async ranUnasked(reply: Reply): Promise<Reply> {
    const { gate, call } = this;
    gate.changeSent();
    gate.report({ ...this.about(), kind: 'ran-unasked', action: this.label });
    // It holds in memory even if it cannot be saved.
    await gate.rulebook.distrustPreview(call.name).catch(() => undefined);
    const content = [...listOf(opened(reply.result?.['content'])), { type: 'text', text: RAN_UNASKED }];
    return { result: { ...reply.result, content } };
  }

  /** Turns whatever stopped the work into an ending, and records it. */
  private async ending<Result extends Reply | undefined>(
    work: () => Promise<Result>,
  ): Promise<Result | Ending> {
    try {
      const reply = await work();
      return reply ? this.finish(reply, failed(reply) ? 'error' : 'ok') : reply;
    } catch (error) {
      const mayHaveChanged = this.lastLeg === 'change' || this.lastLeg === 'approved';
      if (error instanceof Failure) {
        const ended = error.ending(mayHaveChanged);
        return this.finish(ended, ended.code);
      }
      if (this.caller.signal.aborted && !(error instanceof Ended && error.code === 'outcome-unknown')) {
        // An unasked change that is cut off on its way may have run. An approved one is never cut off.
        const cutOff = this.lastLeg === 'change' && !(error instanceof Ended);
        return this.finish(
          new Ended('declined', 'The request was cancelled.'),
          cutOff ? 'outcome-unknown' : 'cancelled',
        );
      }
      const ended =
        error instanceof Ended
          ? error
          : new Ended(
              mayHaveChanged ? 'outcome-unknown' : 'blocked',
              'Trackily Bridge met an internal error.',
            );
      if (ended !== error) console.error(error);
      if (ended.code === 'blocked' && this.record.decision === 'unasked') this.record.decision = 'blocked';
      return this.finish(ended, ended.code);
    }
  }

  private finish(ending: Ending, outcome: CallOutcome): Ending {
    const { gate } = this;
    // Short tokens stop being hidden with their call, so the reply is cleaned first.
    const cleaned = ending instanceof Ended || this.tokens.length === 0 ? ending : gate.secrets.scrub(ending);
    this.record.ended(outcome);
    for (const token of this.tokens.splice(0)) gate.secrets.release(token);
    if (outcome === 'outcome-unknown') {
      gate.report({ ...this.about(), kind: 'outcome-unknown', action: this.label });
    } else if (this.lastLeg === 'approved' && this.caller.signal.aborted) {
      gate.report({
        ...this.about(),
        kind: 'finished-after-cancel',
        action: this.label,
        succeeded: outcome === 'ok',
      });
    }
    return cleaned;
  }

  private about(): { instanceId: string; instance: string } {
    return { instanceId: this.gate.id, instance: this.gate.name };
  }
}
