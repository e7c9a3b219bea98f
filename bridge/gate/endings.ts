import type { CallOutcome, OutcomeCode } from '../../common/activity.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { listOf, stringify, type Json } from '../wire/json.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { textResult, type Reply } from '../wire/rpc.ts';
import type { CheckedCall } from './checked-call.ts';

/** How a call ended: with the server's reply, or with the bridge's reason for none. */
export type CallResult = Reply | BridgeError;

/** What the gate tells the model. `BridgeError` adds whether anything ran, and what to do next. */
const REASONS = {
  declined: ['declined', 'The person declined this call on their desktop.'],
  cancelled: ['declined', 'The request was cancelled.'],
  paused: ['blocked', 'The person has paused Trackily Bridge.'],
  toolBlocked: ['blocked', 'The person has blocked this tool in Trackily Bridge.'],
  readOnly: ['blocked', 'The person has set this instance to Read only in Trackily Bridge.'],
  approvalNotSaved: [
    'blocked',
    'The person approved, but the approval could not be saved to the activity log. The disk may be full.',
  ],
  challengedAgain: [
    'expired',
    'The person approved, but Trackily asked for confirmation again: its token may have expired.',
  ],
  doubtNotApproved: [
    'outcome-unknown',
    'Trackily’s answer could be a request for confirmation, or a report that quotes one. The person did not confirm.',
  ],
  repeatedInBatch: ['blocked', 'This call is already in the batch.'],
  notInChecklist: ['blocked', 'This call turned out to need approval, and was not in the checklist.'],
  batchStopped: ['blocked', 'The batch stopped at a call whose outcome is unknown.'],
} satisfies Record<string, [OutcomeCode, string]>;

export function ended(reason: keyof typeof REASONS): BridgeError {
  const [code, cause] = REASONS[reason];
  return new BridgeError(code, cause);
}

/** Wording alone does not prove that a call which could change something did not. */
export function withheld(provenNotRun: boolean): BridgeError {
  return new BridgeError(
    provenNotRun ? 'blocked' : 'outcome-unknown',
    'Trackily asked for a confirmation in a form that Trackily Bridge cannot give, so its answer is withheld. The person can do this in Trackily itself.',
  );
}

export function dryRunReply({ dryRunKey }: CheckedCall, preview: Json[]): Reply {
  return textResult(`Dry run; nothing ran. To do it, call again without ${dryRunKey}. ${stringify(preview)}`);
}

export function withRanUnasked({ result }: Reply): Reply {
  const text =
    'Trackily Bridge: this tool should have shown a preview first, but it ran at once, without the person’s approval. Tell them.';
  return {
    result: { ...result, content: [...listOf(parseRaw(result?.['content'])), { type: 'text', text }] },
  };
}

/** What to say and to log when a call's work was cut short. */
export function endingAfter(
  error: unknown,
  signal: AbortSignal,
  changeUnanswered: boolean,
): { ending: BridgeError; outcome: CallOutcome } {
  if (error instanceof UpstreamError || error instanceof BridgeError) {
    const ending = error instanceof UpstreamError ? error.toBridgeError(changeUnanswered) : error;
    return { ending, outcome: signal.aborted && ending.code === 'declined' ? 'cancelled' : ending.code };
  }
  if (signal.aborted)
    return { ending: ended('cancelled'), outcome: changeUnanswered ? 'outcome-unknown' : 'cancelled' };
  console.error(error);
  const outcome = changeUnanswered ? 'outcome-unknown' : 'blocked';
  return { ending: new BridgeError(outcome, 'Trackily Bridge met an internal error.'), outcome };
}
