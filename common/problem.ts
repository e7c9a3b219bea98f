import type { Localized } from './language.ts';

/** A problem as it crosses a process boundary. */
export interface ProblemReport {
  /** Stable, and listed in docs/troubleshooting.md. */
  code: string;
  /** Names the cause and the fix. */
  text: Localized;
  /** With `certificate-untrusted`: the SHA-256 fingerprint that the person may pin. */
  fingerprint?: string;
}

export type Attempt<Value> = { ok: true; value: Value } | { ok: false; problem: ProblemReport };

/** A failure that a person can fix. Any other exception is a bug. */
export class Problem extends Error {
  readonly report: ProblemReport;

  constructor(code: string, text: Localized, extra: Pick<ProblemReport, 'fingerprint'> = {}) {
    super(text.en);
    this.report = { code, text, ...extra };
  }
}

export function reportOf(error: unknown): ProblemReport {
  if (error instanceof Problem) return error.report;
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
