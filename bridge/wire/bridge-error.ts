import type { OutcomeCode } from '../../common/activity.ts';
import { ERROR, errorReply, textResult, type Reply } from './rpc.ts';

const OUTCOME_KEY = 'trackily-bridge/outcome';

/** For the model: whether anything ran, and what to do next. */
const ADVICE: Record<OutcomeCode, string> = {
  declined: 'Nothing ran. Do not try again or look for another way unless the person asks.',
  expired: 'Nothing ran. Stop and wait for the person: call again only when they ask.',
  blocked: 'Nothing ran. Tell the person; do not look for another way.',
  unreachable: 'Nothing ran. Tell the person; the call can be made again later.',
  'token-rejected': 'Nothing ran. Tell the person, and never ask them for the token in this conversation.',
  forbidden: 'Nothing ran. Tell the person; do not look for another way.',
  'rate-limited': 'Nothing ran. Wait before calling again.',
  'app-not-running': 'Nothing ran. Ask the person to open Trackily Bridge, then call again.',
  'keychain-locked': 'Nothing ran. Tell the person, then call again once they have dealt with it.',
  'outcome-unknown':
    'It may or may not have run. Do not repeat it: read the current state first, and tell the person.',
};

/** A request that the bridge ends itself. The message is the cause, as a sentence for the model. */
export class BridgeError extends Error {
  constructor(
    readonly code: OutcomeCode,
    cause: string,
    private readonly advice: string = ADVICE[code],
  ) {
    super(cause);
  }

  get text(): string {
    return `${this.message} ${this.advice}`;
  }

  /** A model reads a tool's error result, whereas hosts often hide a protocol error from it. */
  replyTo(method: string): Reply {
    const outcome = { [OUTCOME_KEY]: this.code };
    if (method === 'tools/call') return textResult(this.text, { isError: true, _meta: outcome });
    return errorReply(ERROR.endedByBridge, this.text, outcome);
  }
}
