import { localize } from '../../common/language.ts';
import { hostMessages } from '../../common/messages/hosts.ts';
import { Problem } from '../../common/problem.ts';

export function hostProblem(code: string, pick: (messages: typeof hostMessages.en) => string): Problem {
  return new Problem(code, localize(hostMessages, pick));
}

/** The system's name for a failure, such as EACCES. */
export function causeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}
