import type { Line } from './prompts.ts';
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

export type Decision = 'unasked' | 'approved' | 'declined' | 'expired' | 'blocked' | 'cancelled';

/**
 * `running`: sent and not yet answered. `waiting`: previewed, and before the person. `error`: Trackily answered that
 * it failed. `dry-run`: the call asked only what it would do.
 */
export type CallOutcome = 'ok' | 'error' | 'running' | 'waiting' | 'dry-run' | 'cancelled' | OutcomeCode;

/** Values are JSON text. A side is missing where the field did not exist. */
export interface FieldChange {
  path: string[];
  before?: string;
  after?: string;
  /** A value was too long to keep whole, so it cannot be put back. */
  cut?: boolean;
}

/** A record that a call acted on. */
export interface RecordChange {
  kind: string;
  id: string;
  name?: string;
  changes?: FieldChange[];
  /** It had more than the log keeps. */
  changesCut?: boolean;
  /** It could not be read afterwards, so `changes` are those that the call asked for. */
  unverified?: boolean;
  /** JSON text: the record as it was before a deletion. */
  whole?: string;
}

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
  records?: RecordChange[];
  /** Shared by the calls of one checklist. */
  batch?: string;
  /** Why it failed, in the server's words or the bridge's. */
  reason?: string;
  /** The id of the change that this call was to undo. */
  undoes?: string;
  /** Its records were read back with their earlier values after an undo. */
  undone?: boolean;
}

/** `changed` includes what may have run. */
export const EFFECTS = ['changed', 'money', 'deleted', 'not-done'] as const;
export type Effect = (typeof EFFECTS)[number];

/** An entry, with what the window says of it in the person's language. */
export interface ActivityRow extends ActivityEntry {
  /** "FR Nutra: daily budget 1,400 → 16,800". */
  sentence: string;
  /** Each change of each record, in full. */
  lines: Line[];
  canUndo: boolean;
}

/** How an undo or a reviewed request ended, for the person. */
export interface ActionResult {
  /** `done` only if all of it is known to have happened. */
  status: 'done' | 'not-done' | 'needs-attention';
  text: string;
}
