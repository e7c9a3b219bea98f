import { findChallenge, type Finding } from '../classify/challenge.ts';
import { isForAnotherTool } from '../classify/confirm-step.ts';
import { saysSucceeded } from '../classify/failed.ts';
import type { FoundToken } from '../classify/tokens.ts';
import type { ElicitationLoop } from '../elicitation/elicitation-loop.ts';
import type { Effect } from '../upstream/connection-pool.ts';
import type { SendOptions, ToolCaller } from '../upstream/upstream.ts';
import type { JsonObject } from '../wire/json.ts';
import { isDistinctive, type Redactor } from '../wire/redactor.ts';
import { ERROR, type Reply } from '../wire/rpc.ts';
import type { CheckedCall } from './checked-call.ts';
import type { Caller, GateDeps } from './deps.ts';
import { NotificationBuffer } from './notification-buffer.ts';

export interface ToolRequest {
  call: CheckedCall;
  params: JsonObject;
  effect: Effect;
  announcesToken: boolean;
  redeemed?: FoundToken;
  caller: Caller;
  questions: ElicitationLoop;
  /** Hides this call's tokens in what it says, however ordinary they look. */
  ownTokens: Redactor;
  /** Throws if the request may no longer leave. */
  check(): void;
}

export interface ToolReply {
  reply: Reply;
  finding: Finding;
}

/** A spent token may be replayable, or come back in an audit trail. */
const HIDDEN_AFTER_DEADLINE_MS = 15 * 60_000;
/** A reply with more is withheld whole in any case. */
const MAX_TOKENS_HIDDEN = 64;

/** Rule 3. A token that could be ordinary data, such as `4821`, is hidden in its own call only. */
function hideTokens({ redactor }: GateDeps, { caller, ownTokens }: ToolRequest, finding: Finding): void {
  const tokens =
    finding.kind === 'challenge' ? [finding.token] : finding.kind === 'none' ? [] : finding.tokens;
  for (const token of tokens.slice(0, MAX_TOKENS_HIDDEN).map(({ value }) => String(value))) {
    ownTokens.keep(token);
    if (isDistinctive(token)) redactor.keep(token, caller.deadline + HIDDEN_AFTER_DEADLINE_MS);
  }
}

/** Rule 7. The only place from which `tools/call` leaves. A change is sent again only on proof that it did not run. */
async function send(
  deps: GateDeps,
  callTool: ToolCaller,
  request: ToolRequest,
  params: JsonObject,
  given: Partial<SendOptions>,
): Promise<Reply> {
  const { call, caller, effect } = request;
  const isRead = effect === 'read';
  const options: SendOptions = {
    ...given,
    signal: caller.signal,
    requester: caller.requester,
    mirrored: call.tool?.mirrored,
    effect,
    finishOnceSent: !isRead,
    beforeSend: request.check,
    mayResend: (delivered) => isRead || !delivered,
  };
  const { reply, status } = await callTool(params, options);
  if (status !== 400 || reply.error?.['code'] !== ERROR.headerMismatch) return reply;
  // The tool now mirrors other arguments in headers. It was let through for its class, so that must be the same.
  deps.catalogue.invalidate();
  const classBefore = deps.rulebook.classOf(call.tool);
  const tool = (await deps.catalogue.refresh().catch(() => undefined))?.tools.get(call.name);
  if (!tool || deps.rulebook.classOf(tool) !== classBefore) return reply;
  return (await callTool(params, { ...options, mirrored: tool.mirrored })).reply;
}

/** Sends one request, with any questions that it raises, and hides the reply's tokens before anyone can see them. */
export function sendToolRequest(
  deps: GateDeps,
  callTool: ToolCaller,
  request: ToolRequest,
): Promise<ToolReply> {
  const { call, params, caller, announcesToken, redeemed } = request;
  const isRead = request.effect === 'read';
  const buffer = isRead ? undefined : new NotificationBuffer(caller);
  const { onProgress, onNotification } = buffer ?? caller;
  const list = deps.catalogue.known;
  const answered = request.questions
    .run(params, !isRead, (sent, onQuestion) =>
      send(deps, callTool, request, sent, { onQuestion, onProgress, onNotification }),
    )
    .then((reply) => {
      const finding = findChallenge(reply, {
        isRead,
        tokenKey: call.step.tokenKey,
        // With its flag set, such a tool either ran or has a token to give after all.
        announcesToken: announcesToken || (call.step.isDescribed === true && !saysSucceeded(reply)),
        sent: params,
        redeemed,
        isForAnotherTool: (key, said) =>
          !!call.tool && !!list && isForAnotherTool(call.tool, list, key, said),
      });
      hideTokens(deps, request, finding);
      if (finding.kind !== 'unredeemable') buffer?.release(request.ownTokens);
      return { reply, finding };
    });
  if (isRead) return answered;
  deps.inFlightCalls.add(answered);
  return answered.finally(() => deps.inFlightCalls.delete(answered));
}
