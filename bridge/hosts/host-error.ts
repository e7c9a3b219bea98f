import type { ErrorCode } from '../../common/error-codes.ts';
import { localize } from '../../common/language.ts';
import { configMessages } from '../../common/messages/hosts.ts';
import { UserError } from '../../common/user-error.ts';

export function hostError(code: ErrorCode, pick: (messages: typeof configMessages.en) => string): UserError {
  return new UserError(code, localize(configMessages, pick));
}
