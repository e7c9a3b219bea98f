import { isObject, listOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { opened, tryParseJson } from '../wire/parse-json.ts';
import type { Reply } from '../wire/rpc.ts';
import { bareKey } from './vocabulary.ts';

/** What the server itself says in a reply, as opposed to the rows of data in it, which strangers can write. */
export interface OwnWords {
  /** The result's own object, then the wrappers in it. */
  objects: JsonObject[];
  prose: string[];
  /** The outermost objects and texts: what a preview is made from. */
  roots: Json[];
}

const WRAPPER =
  /^(?:data|result|resultat|response|reponse|payload|error|erreur|details?|meta|confirm|confirmation|challenge|approval|preview|apercu)$/;
const MESSAGE =
  /^(?:message|msg|error|erreur|details?|result|instructions?|hint|next(?:step|action)s?|tocontinue|toconfirm|warning|avertissement|consigne)$/;
const MAX_WRAPPERS = 4;

export function isMessageKey(key: string): boolean {
  return MESSAGE.test(bareKey(key));
}

/** A text is JSON, JSON in a code fence with prose around it, a JSON-encoded string, or prose. */
function partsOf(text: string): Json[] {
  const whole = tryParseJson(text);
  if (typeof whole === 'string') return partsOf(whole);
  if (whole !== undefined) return [whole];
  const [start, end] = [text.indexOf('{'), text.lastIndexOf('}') + 1];
  const embedded =
    start >= 0 && end > start && text[start - 1] !== '[' ? tryParseJson(text.slice(start, end)) : undefined;
  if (embedded === undefined) return [text];
  const unfenced = (around: string): string => around.replace(/```(?:json)?/g, '').trim();
  return [unfenced(text.slice(0, start)), embedded, unfenced(text.slice(end))].filter((part) => part !== '');
}

export function ownWordsOf(reply: Reply): OwnWords {
  const words: OwnWords = { objects: [], prose: [], roots: [] };
  const visit = (value: Json | undefined, depth: number): void => {
    if (typeof value === 'string') words.prose.push(value);
    if (!isObject(value) || depth > MAX_WRAPPERS) return;
    words.objects.push(value);
    for (const [key, member] of Object.entries(value)) {
      const wraps = WRAPPER.test(bareKey(key));
      if (typeof member !== 'string') visit(wraps ? member : undefined, depth + 1);
      else if (isMessageKey(key)) for (const part of partsOf(member)) visit(part, depth + 1);
      else if (wraps && member.startsWith('{')) visit(tryParseJson(member), depth + 1);
    }
  };

  if (reply.error) {
    words.roots.push(...partsOf(textOf(reply.error['message'])), reply.error['data'] ?? null);
  } else {
    const { content, structuredContent, ...beside } = opened(reply.result);
    const texts = listOf(content).flatMap((block) => partsOf(textOf(objectOf(block)['text'])));
    words.roots.push(structuredContent ?? null, ...texts);
    visit(beside, MAX_WRAPPERS - 1);
  }
  words.roots = words.roots.filter((root) => root !== null && root !== '');
  for (const root of words.roots) visit(root, 0);
  return words;
}
