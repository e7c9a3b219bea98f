import type { ToolClass } from './rules.ts';

/** Why the bridge ended a call. Only after `outcome-unknown` may anything have run. */
export const OUTCOME_CODES = [
  'declined',
  'expired',
  'blocked',
  'unreachable',
  'token-rejected',
  'forbidden',
  'rate-limited',
  'app-not-running',
  'keychain-locked',
  'outcome-unknown',
] as const;
export type OutcomeCode = (typeof OUTCOME_CODES)[number];

export const DECISIONS = ['unasked', 'approved', 'declined', 'expired', 'blocked', 'cancelled'] as const;
export type Decision = (typeof DECISIONS)[number];

/**
 * `running`: sent and not yet answered. `waiting`: previewed, and before the person. `error`: Trackily answered that
 * it failed. `dry-run`: the call asked only what it would do.
 */
export const CALL_OUTCOMES = [
  'ok',
  'error',
  'running',
  'waiting',
  'dry-run',
  'cancelled',
  ...OUTCOME_CODES,
] as const;
export type CallOutcome = (typeof CALL_OUTCOMES)[number];

/** One call. It holds no result, no form answer and no secret. */
export interface ActivityEntry {
  id: string;
  /** When the call arrived, in milliseconds since 1970. */
  time: number;
  app: string;
  instanceId: string;
  instance: string;
  tool: string;
  toolClass: ToolClass;
  /** JSON text, so that 18-digit ids stay exact. Secret-named values are masked. */
  arguments: string;
  /** Set by the log when it kept only part of `arguments`, which may then not be valid JSON. */
  argumentsCut?: boolean;
  /** A digest that is equal for the same call to the same instance. Reads have none. */
  digest?: string;
  decision: Decision;
  outcome: CallOutcome;
  durationMs: number;
}
