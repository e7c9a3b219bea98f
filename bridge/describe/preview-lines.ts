import { visibleText } from '../../common/plain-text.ts';
import type { Line } from '../../common/prompts.ts';
import { isObject, stringify, without, type Json, type JsonObject } from '../wire/json.ts';
import { demandOf, SAYS_CALL_AGAIN, SAYS_TO_CONFIRM } from '../classify/demands.ts';
import { LineWriter } from './readable-lines.ts';
import { isLifeKey } from '../classify/tokens.ts';
import {
  anyOf,
  isMessageKey,
  isPreviewKey,
  isTokenKey,
  keyTest,
  TOKEN_NAME,
} from '../classify/vocabulary.ts';

interface Previewed {
  name: string;
  arguments: JsonObject;
}

const isContainerKey = keyTest('data|details|result|confirmation');
const isEnvelopeKey = keyTest('ok|success|tier|dryrun');
/** Only a sentence that opens this way: "This is final, so call again" says something to the person too. */
const FOR_THE_MODEL = new RegExp(
  String.raw`^(?:please |veuillez )?(?:${anyOf(SAYS_CALL_AGAIN, SAYS_TO_CONFIRM, TOKEN_NAME).source})`,
  'i',
);

/** The confirm step's own members. Inside the preview, an `expires_at` or a `tier` is what is being changed. */
function isMachinery(key: string, value: Json | undefined): boolean {
  const isScalar = !isObject(value) && !Array.isArray(value);
  return isScalar && (isLifeKey(key) || isEnvelopeKey(key) || demandOf(key, value) !== undefined);
}

/** The dialog already names the tool and lists every argument. */
function isRepeat(key: string, value: Json, call: Previewed): boolean {
  if (/^(?:action|tool|operation)(?:_?name)?$/i.test(key) && value === call.name) return true;
  const given = /^(?:arguments|args|params)$/.test(key) ? call.arguments : undefined;
  const same = Object.hasOwn(call.arguments, key) && /id$/i.test(key) ? call.arguments[key] : given;
  return same !== undefined && stringify(same) === stringify(value);
}

/** The server's preview, without the token machinery. Its secrets must already be hidden. */
export function previewLines(roots: Json[], call: Previewed): Line[] {
  const writer = new LineWriter(true);
  const instructions: Line[] = [];

  const writeProse = (text: string): void => {
    for (const row of text.split(/\r?\n/)) {
      const kept: string[] = [];
      for (const sentence of row.split(/(?<=[.!?])\s+/)) {
        // One with a figure in it may be the only place that says how much is at stake.
        if (!FOR_THE_MODEL.test(sentence.trimStart()) || /\d/.test(sentence)) kept.push(sentence);
        else instructions.push({ depth: 0, label: '', value: visibleText(sentence) });
      }
      if (kept.join('').trim())
        writer.lines.push({ depth: 0, label: '', value: visibleText(kept.join(' ')) });
    }
  };

  const write = (value: Json | undefined, inPreview: boolean): void => {
    if (typeof value === 'string') return writeProse(value);
    if (!isObject(value)) return writer.value('', value, 0);
    const holdsToken = Object.keys(value).some(isTokenKey);
    const content = without(value, (key) => {
      const member = value[key] ?? null;
      return (
        isTokenKey(key) ||
        isRepeat(key, member, call) ||
        ((holdsToken || !inPreview) && isMachinery(key, member))
      );
    });
    const needsNoLabel = (key: string): boolean =>
      typeof content[key] === 'string'
        ? isPreviewKey(key) || isMessageKey(key)
        : isObject(content[key]) && (isPreviewKey(key) || isContainerKey(key));
    for (const key of Object.keys(content).filter(needsNoLabel)) write(content[key], true);
    writer.members(without(content, needsNoLabel), 0);
  };

  // Servers often give the same object twice: as structured content and as text.
  for (const root of new Map(roots.map((each) => [stringify(each), each])).values()) write(root, false);
  return writer.lines.length > 0 ? writer.lines : instructions;
}
