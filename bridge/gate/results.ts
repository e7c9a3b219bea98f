import type { CallOutcome, OutcomeCode } from '../../common/activity.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { listOf } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import type { Reply } from '../wire/rpc.ts';

/** How a call ended: with the server's reply, or with the bridge's reason for none. The log gets the same outcome. */
export interface CallResult {
  outcome: CallOutcome;
  reply: Reply | BridgeError;
}

/** What the gate tells the model. `BridgeError` adds whether anything ran, and what to do next. */
const REASONS = {
  declined: ['declined', 'The person declined this call on their desktop.'],
  cancelled: ['declined', 'The request was cancelled.'],
  paused: ['blocked', 'The person has paused Trackily Bridge.'],
  toolBlocked: ['blocked', 'The person has blocked this tool in Trackily Bridge.'],
  readOnly: ['blocked', 'The person has set this instance to Read only in Trackily Bridge.'],
  rulesChanged: ['blocked', 'The rules changed while this call waited, and it now needs approval.'],
  notARead: ['blocked', 'Only a read can be made this way, and a watch only one that needs no approval.'],
  repeatedInBatch: ['blocked', 'This call is already in the batch.'],
  batchStopped: ['blocked', 'The batch stopped at a call whose outcome is unknown.'],
  withheld: [
    'outcome-unknown',
    'Trackily’s answer holds a confirm token that Trackily Bridge cannot redeem, so it is withheld. The person can do this in Trackily itself.',
  ],
} satisfies Record<string, [OutcomeCode, string]>;

export function refusal(reason: keyof typeof REASONS): BridgeError {
  const [code, cause] = REASONS[reason];
  return new BridgeError(code, cause);
}

/** Adds the bridge's own words after the server's. */
export function withNote(reply: Reply, note: string): Reply {
  if (!reply.result) return reply;
  const content = [
    ...listOf(parseRaw(reply.result['content'])),
    { type: 'text', text: `Trackily Bridge: ${note}` },
  ];
  return { result: { ...reply.result, content } };
}

/** The request never left, or was refused by status. A change is aborted only before it leaves. */
export function provesNotRun(error: unknown): boolean {
  if (error instanceof UpstreamError) return !error.facts.delivered;
  if (error instanceof BridgeError) return error.code !== 'outcome-unknown';
  return (error as Error | undefined)?.name === 'AbortError';
}

export function reasonFor(error: unknown, aborted: boolean): BridgeError {
  if (error instanceof BridgeError) return error;
  if (error instanceof UpstreamError) return error.toBridgeError(false);
  if (aborted) return refusal('cancelled');
  console.error(error);
  return new BridgeError('blocked', 'Trackily Bridge met an internal error.');
}
