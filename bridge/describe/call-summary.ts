import { shorten, visibleText } from '../../common/plain-text.ts';
import type { CallSummary } from '../../common/prompts.ts';
import type { ToolClass } from '../../common/rules.ts';
import { maskSecrets } from '../classify/secrets.ts';
import { inPlainWords } from '../classify/vocabulary.ts';
import type { Tool } from '../upstream/catalogue.ts';
import { objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import type { Redactor } from '../wire/redactor.ts';
import { previewLines } from './preview-lines.ts';
import { argumentLines, wholeLines } from './readable-lines.ts';

const LABEL_LENGTH = 120;

interface DescribedCall {
  name: string;
  arguments: JsonObject;
  tool: Tool | undefined;
  callClass: ToolClass;
}

function actionOf({ name, tool }: DescribedCall): string {
  const { title, annotations } = tool?.definition ?? {};
  return visibleText(textOf(title) || textOf(objectOf(annotations)['title']) || inPlainWords(name));
}

/** What the person is shown, made from the very value that will be sent. */
export function summaryOf(call: DescribedCall, reply: Json[], redactor: Redactor): CallSummary {
  const { lines, abridged } = previewLines(redactor.redact(reply), call);
  return {
    action: actionOf(call),
    tool: visibleText(call.name),
    toolClass: call.callClass,
    arguments: argumentLines(redactor.redact(call.arguments)),
    preview: lines,
    wholeReply: abridged ? wholeLines(redactor.redact(reply)) : undefined,
  };
}

/** The action and enough of its arguments to tell it from its neighbours, for a notification. */
export function labelOf(call: DescribedCall, redactor: Redactor): string {
  const [first, second] = argumentLines(redactor.redact(objectOf(maskSecrets(call.arguments)))).filter(
    ({ value }) => value !== '',
  );
  const detail = first ? ` (${first.label} ${first.value}${second ? ', …' : ''})` : '';
  return shorten(actionOf(call) + detail, LABEL_LENGTH);
}
