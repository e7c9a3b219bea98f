import type { OutcomeCode } from '../../common/activity.ts';
import type { ErrorCode } from '../../common/error-codes.ts';
import { localize, type Localized } from '../../common/language.ts';
import { connectionMessages } from '../../common/messages/connection.ts';
import { UserError } from '../../common/user-error.ts';
import { MAX_MESSAGE_BYTES, MAX_NESTING, MAX_VALUES } from '../wire/limits.ts';
import { BridgeError } from '../wire/bridge-error.ts';

interface UpstreamErrorFacts {
  /** What a caller is told if nothing ran. */
  outcome?: OutcomeCode;
  /** For the model, where the outcome's usual advice would mislead. */
  advice?: string;
  /** The server may have acted on the request. */
  delivered?: boolean;
  /** Trying again soon may work. */
  retryable?: boolean;
  /** We stopped waiting, so the server may still be at work on it. */
  abandoned?: boolean;
  retryAfterMs?: number;
  fingerprint?: string;
}

/** A request to an instance that got no reply. */
export class UpstreamError extends UserError {
  constructor(
    code: ErrorCode,
    text: Localized,
    readonly facts: UpstreamErrorFacts = {},
  ) {
    super(code, text, facts.fingerprint ? { fingerprint: facts.fingerprint } : {});
  }

  /** The same failure, met on the way to a request that therefore never left. */
  undelivered(): UpstreamError {
    return new UpstreamError(this.report.code, this.report.text, { ...this.facts, delivered: false });
  }

  /** `changes`: the request could alter something, so its delivery matters. */
  toBridgeError(changes: boolean): BridgeError {
    const { delivered, outcome = 'unreachable', advice } = this.facts;
    if (changes && delivered) return new BridgeError('outcome-unknown', this.message);
    return new BridgeError(outcome, this.message, advice);
  }
}

export function upstreamError(
  code: ErrorCode,
  pick: (messages: (typeof connectionMessages)['en']) => string,
  facts?: UpstreamErrorFacts,
): UpstreamError {
  return new UpstreamError(code, localize(connectionMessages, pick), facts);
}

export function answerTooLarge(host: string): UpstreamError {
  const limits = [MAX_MESSAGE_BYTES / 2 ** 20, MAX_VALUES / 1e6, MAX_NESTING] as const;
  return upstreamError('answer-too-large', (say) => say.answerTooLarge(host, ...limits), {
    delivered: true,
    outcome: 'blocked',
    advice: 'Nothing was changed. Call again with a smaller limit or a shorter period.',
  });
}
