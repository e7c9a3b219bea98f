import { localize } from '../../common/language.ts';
import { instanceMessages } from '../../common/messages/instances.ts';
import { Problem } from '../../common/problem.ts';

export function instanceProblem(code: string, pick: (say: typeof instanceMessages.en) => string): Problem {
  return new Problem(code, localize(instanceMessages, pick));
}

export function instanceUnknown(): Problem {
  return instanceProblem('instance-unknown', (say) => say.unknown);
}
