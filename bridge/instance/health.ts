import type { Health } from '../../common/app-state.ts';
import type { Failure } from '../upstream/failure.ts';

/** These answer one request, and show that the instance is there. */
const ABOUT_ONE_REQUEST = new Set(['forbidden', 'rate-limited', 'blocked']);

export function healthAfter(failure: Failure | undefined, before: Health): Health {
  const outcome = failure?.facts.outcome ?? 'unreachable';
  if (!failure) return 'connected';
  if (outcome === 'token-rejected' || outcome === 'keychain-locked') return outcome;
  return ABOUT_ONE_REQUEST.has(outcome) && before === 'connected' ? before : 'unreachable';
}
