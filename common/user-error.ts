import type { ErrorCode } from './error-codes.ts';
import type { Localized } from './language.ts';

/** A problem as it crosses a process boundary. */
export interface ErrorReport {
  code: ErrorCode;
  /** Names the cause and the fix. */
  text: Localized;
  /** With `certificate-untrusted`: the SHA-256 fingerprint that the person may pin. */
  fingerprint?: string;
}

export type Attempt<Value> = { ok: true; value: Value } | { ok: false; problem: ErrorReport };

/** A failure that a person can fix. Any other exception is a bug. */
export class UserError extends Error {
  readonly report: ErrorReport;

  constructor(code: ErrorCode, text: Localized, extra: Pick<ErrorReport, 'fingerprint'> = {}) {
    super(text.en);
    this.report = { code, text, ...extra };
  }
}

export function reportOf(error: unknown): ErrorReport {
  if (error instanceof UserError) return error.report;
  const cause = error instanceof Error ? error.message : String(error);
  return {
    code: 'unexpected',
    text: { en: `Unexpected error: ${cause}`, fr: `Erreur inattendue : ${cause}` },
  };
}

export async function attempt<Value>(work: () => Value | Promise<Value>): Promise<Attempt<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, problem: reportOf(error) };
  }
}

/** The reverse of `attempt`, on the other side of a process boundary. */
export function valueOf<Value>(outcome: Attempt<Value>): Value {
  if (outcome.ok) return outcome.value;
  const { code, text, ...extra } = outcome.problem;
  throw new UserError(code, text, extra);
}

/** The system's name for a failure, such as EACCES. */
export function causeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}
