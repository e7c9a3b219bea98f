import type { ErrorCode } from '../../common/error-codes.ts';
import { localize, type Language, type Localized } from '../../common/language.ts';
import { watchMessages } from '../../common/messages/watches.ts';
import { visibleText } from '../../common/plain-text.ts';
import { UserError } from '../../common/user-error.ts';
import { shortName } from '../../common/watch-text.ts';

type Wording = (words: (typeof watchMessages)['en'], language: Language) => string;

export function plainName(name: string, length?: number): string {
  return visibleText(shortName(name, length));
}

export function sentence(pick: Wording): Localized {
  return localize(watchMessages, pick);
}

export function watchError(code: ErrorCode, pick: Wording): UserError {
  return new UserError(code, sentence(pick));
}
