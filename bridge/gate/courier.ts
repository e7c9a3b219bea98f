import { ElicitationLoop } from '../elicitation/elicitation-loop.ts';
import type { JsonObject } from '../wire/json.ts';
import { failed, type Reply } from '../wire/rpc.ts';
import { findChallenge, type Challenge, type Finding } from '../classify/challenge.ts';
import type { CheckedCall } from './checked-call.ts';
import { NotificationBuffer } from './notification-buffer.ts';
import type { Caller, GateDeps } from './deps.ts';

/** A `preview` is a first call to a tool that declares a token, which we must trust to change nothing. */
type Leg = 'read' | 'preview' | 'change' | 'approved';

interface Answered {
  reply: Reply;
  finding: Finding;
}

/** A reply with more is withheld whole in any case. */
const MAX_TOKENS_HIDDEN = 64;

/** Takes one call to the server, and hides the tokens in a reply before anyone else can see it. */
export class Courier {
  /** A request that may change something has left, and no reply says what became of it. */
  changeUnanswered = false;
  /** An approved request has left. */
  sentApproved = false;
  private readonly conversation: ElicitationLoop;
  private readonly tokens: string[] = [];

  constructor(
    private readonly gate: GateDeps,
    private readonly caller: Caller,
    private readonly call: CheckedCall,
    /** `checkRules` throws if the call may no longer go. `expired`: a question's deadline passed. */
    private readonly passage: { checkRules(): void; expired(): void },
  ) {
    const { upstream, prompts, redactor } = gate;
    this.conversation = new ElicitationLoop({
      upstream,
      prompts,
      redactor,
      signal: caller.signal,
      deadline: caller.deadline,
      origin: () => gate.origin(caller.app),
      expired: passage.expired,
      subject: call.name,
    });
  }

  /** Some servers give their token only to a dry run. */
  async sendFirst(leg: Leg): Promise<Answered> {
    const { call } = this;
    const first = await this.send(leg, call.firstParams());
    const refused = first.finding.kind === 'demand' && first.finding.certain;
    if (!refused || call.dryRunKey === undefined || call.isDryRun) return first;
    const dry = await this.send(leg, call.firstParams({ dryRun: true }));
    return dry.finding.kind === 'none' && !failed(dry.reply) ? first : dry;
  }

  /** Without a challenge, the confirm flag alone is what the server wants. */
  redeem(challenge: Challenge | undefined): Promise<Answered> {
    return this.send('approved', this.call.redemptionParams(challenge?.token), challenge);
  }

  /** Short tokens stop being hidden with their call, so its reply is cleaned first. */
  cleaned(reply: Reply): Reply {
    return this.tokens.length === 0 ? reply : this.gate.redactor.redact(reply);
  }

  releaseTokens(): void {
    for (const token of this.tokens.splice(0)) this.gate.redactor.release(token);
  }

  private async send(leg: Leg, params: JsonObject, redeeming?: Challenge): Promise<Answered> {
    const { gate, caller, call } = this;
    const changes = leg === 'change' || leg === 'approved';
    if (changes) await caller.sending();
    // Rule 6. Nothing is awaited between these checks and the request.
    caller.signal.throwIfAborted();
    this.passage.checkRules();
    this.changeUnanswered = changes;
    this.sentApproved ||= leg === 'approved';
    const early = leg === 'read' ? undefined : new NotificationBuffer(caller);
    const { onProgress, onNotification } = early ?? caller;
    const answered = this.conversation
      .send('tools/call', params, {
        effect: leg === 'read' ? 'read' : 'change',
        signal: caller.signal,
        finishOnceSent: leg === 'approved',
        requester: caller.requester,
        mirrored: call.tool?.mirrored,
        onProgress,
        onNotification,
      })
      .then((reply) => {
        const finding = findChallenge(reply, call.contextOf(params, redeeming));
        this.changeUnanswered = false;
        this.hideTokens(finding);
        if (finding.kind === 'none' || finding.kind === 'challenge') early?.release();
        return { reply, finding };
      });
    if (leg === 'read') return answered;
    gate.inFlightCalls.add(answered);
    return answered.finally(() => {
      gate.inFlightCalls.delete(answered);
      if (changes) gate.changeSent();
    });
  }

  /** Rule 2. The relay passes everything that it sends a client through `secrets`. */
  private hideTokens(finding: Finding): void {
    const found = finding.kind === 'challenge' ? [finding.token] : 'tokens' in finding ? finding.tokens : [];
    for (const { value } of found.slice(0, MAX_TOKENS_HIDDEN)) {
      this.tokens.push(String(value));
      this.gate.redactor.keep(String(value));
    }
  }
}
