import type { ErrorCode } from '../../common/error-codes.ts';
import { languageOf, localize, type Language } from '../../common/language.ts';
import { cliMessages } from '../../common/messages/cli.ts';
import { UserError } from '../../common/user-error.ts';

const { LANGUAGE = '', LC_ALL, LC_MESSAGES, LANG } = process.env;

/** Windows sets none of these variables. */
export const language: Language = languageOf([
  ...LANGUAGE.split(':'),
  LC_ALL || LC_MESSAGES || LANG || new Intl.DateTimeFormat().resolvedOptions().locale,
]);

export const words: (typeof cliMessages)['en'] = cliMessages[language];

export function cliError(code: ErrorCode, pick: (say: typeof words) => string): UserError {
  return new UserError(code, localize(cliMessages, pick));
}
