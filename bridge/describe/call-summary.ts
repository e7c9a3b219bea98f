import { shorten, visibleText } from '../../common/plain-text.ts';
import type { CallSummary } from '../../common/prompts.ts';
import { objectOf, type Json } from '../wire/json.ts';
import { maskNamedSecrets, type Redactor } from '../wire/redactor.ts';
import type { CheckedCall } from '../gate/checked-call.ts';
import { previewLines } from './preview-lines.ts';
import { argumentLines } from './readable-lines.ts';

const LABEL_LENGTH = 120;

/** Rule 4. What the person is shown, made from the very value that will be sent. */
export function summaryOf(call: CheckedCall, preview: Json[], redactor: Redactor): CallSummary {
  return {
    action: visibleText(call.action),
    tool: visibleText(call.name),
    toolClass: call.toolClass,
    arguments: argumentLines(redactor.redact(call.arguments)),
    preview: previewLines(redactor.redact(preview), call),
  };
}

/** The action and enough of its arguments to tell it from its neighbours, for a notification. */
export function labelOf(call: CheckedCall, redactor: Redactor): string {
  const [first, second] = argumentLines(redactor.redact(objectOf(maskNamedSecrets(call.arguments)))).filter(
    ({ value }) => value !== '',
  );
  const detail = first ? ` (${first.label} ${first.value}${second ? ', …' : ''})` : '';
  return shorten(visibleText(call.action) + detail, LABEL_LENGTH);
}
