import type { Language } from '../../common/language.ts';
import type { Line } from '../../common/prompts.ts';
import type { Pair } from '../records/pairs.ts';
import { isObject, stringify, without, type Json, type JsonObject } from '../wire/json.ts';
import { demandOf } from '../classify/demands.ts';
import { isOnlyForTheModel } from './model-text.ts';
import { isScalar, LineWriter } from './readable-lines.ts';
import { isLifeKey } from '../classify/tokens.ts';
import { isMessageKey, isPreviewKey, isTokenKey, keyTest } from '../classify/vocabulary.ts';
import { serverText } from './values.ts';

interface Previewed {
  name: string;
  arguments: JsonObject;
}

const isContainerKey = keyTest('data|details|result|confirmation');
const isEnvelopeKey = keyTest('ok|success|tier|dryrun');

/** The confirm step's own members. Inside the preview, an `expires_at` or a `tier` is what is being changed. */
function isMachinery(key: string, value: Json | undefined): boolean {
  return isScalar(value) && (isLifeKey(key) || isEnvelopeKey(key) || demandOf(key, value) !== undefined);
}

/** The dialog already names the tool and lists every argument. */
function isRepeat(key: string, value: Json, call: Previewed): boolean {
  if (/^(?:action|tool|operation)(?:_?name)?$/i.test(key) && value === call.name) return true;
  const given = /^(?:arguments|args|params)$/.test(key) ? call.arguments : undefined;
  const same = Object.hasOwn(call.arguments, key) && /id$/i.test(key) ? call.arguments[key] : given;
  return same !== undefined && stringify(same) === stringify(value);
}

/** The server's preview, without the token machinery. `abridged`: a sentence was left out. */
export function previewLines(
  roots: Json[],
  call: Previewed,
  language: Language,
): { lines: Line[]; pairs: Pair[]; abridged: boolean } {
  const writer = new LineWriter(language, true);
  const instructions: Line[] = [];
  const written = new Set<string>();

  const writeProse = (text: string): void => {
    // Servers often give the same text twice: in the content, and in a member of the structured content.
    if (written.has(text.trim())) return;
    written.add(text.trim());
    for (const row of text.split(/\r?\n/)) {
      const kept: string[] = [];
      for (const sentence of row.split(/(?<=[.!?])\s+/)) {
        if (!isOnlyForTheModel(sentence, call.name)) kept.push(sentence);
        else instructions.push({ depth: 0, label: '', value: serverText(sentence) });
      }
      if (kept.join('').trim()) writer.lines.push({ depth: 0, label: '', value: serverText(kept.join(' ')) });
    }
  };

  const write = (value: Json | undefined, inPreview: boolean): void => {
    if (typeof value === 'string') return writeProse(value);
    if (!isObject(value)) return writer.value(undefined, value, 0);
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
  if (writer.lines.length === 0) return { lines: instructions, pairs: [], abridged: false };
  return { lines: writer.lines, pairs: writer.pairs, abridged: instructions.length > 0 };
}
