import { BridgeError } from '../wire/bridge-error.ts';
import { MAX_WAITING_PROMPTS } from '../wire/limits.ts';

export interface PromptLimits {
  /** Aborts when the caller cancels or leaves. */
  signal: AbortSignal;
  /** Wall-clock milliseconds. */
  deadline: number;
}

/**
 * `dismissed`: the bridge was paused or is stopping. `moved`: the tracker's address was edited.
 * `failed`: the prompt could not be shown.
 */
export type Unanswered =
  | { kind: 'expired' | 'cancelled' | 'dismissed' | 'moved' | 'too-many' }
  | { kind: 'failed'; cause: string };
export type Prompted<Value> = { kind: 'answered'; value: Value } | Unanswered;

/** Why a prompt that got no answer ends its request. */
export function errorFor(outcome: Unanswered): BridgeError {
  switch (outcome.kind) {
    case 'expired':
      return new BridgeError('expired', 'The person did not answer on their desktop in time.');
    case 'too-many':
      return new BridgeError(
        'rate-limited',
        `${MAX_WAITING_PROMPTS} prompts are already waiting for the person.`,
      );
    case 'failed':
      return new BridgeError(
        'declined',
        `The person could not be asked: ${outcome.cause.replace(/\.$/, '')}.`,
      );
    case 'dismissed':
      return new BridgeError('blocked', 'The person paused or closed Trackily Bridge.');
    case 'moved':
      return new BridgeError('blocked', 'The person changed this tracker’s address.');
    case 'cancelled':
      return new BridgeError('declined', 'The request was cancelled.');
  }
}
