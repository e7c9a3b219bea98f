import type { ErrorCode } from '../../common/error-codes.ts';
import { localize } from '../../common/language.ts';
import { instanceMessages } from '../../common/messages/instances.ts';
import { UserError } from '../../common/user-error.ts';

export function instanceError(code: ErrorCode, pick: (say: typeof instanceMessages.en) => string): UserError {
  return new UserError(code, localize(instanceMessages, pick));
}

export function instanceUnknown(): UserError {
  return instanceError('instance-unknown', (say) => say.unknown);
}
