import { isObject, listOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { parseRaw, tryParseJson } from '../wire/parse-json.ts';
import type { Reply } from '../wire/rpc.ts';
import { isMessageKey, isPreviewKey, keyTest, wordsOf } from './vocabulary.ts';

/** What the server itself says in a reply, as opposed to the rows of data in it, which strangers can write. */
export interface ReplyParts {
  /** The outermost objects and texts: what a preview is made from. */
  roots: Json[];
  /** The result's own object, then the wrappers in it. */
  objects: JsonObject[];
  /** Plain text, and the members that hold a message. */
  messages: string[];
  /** The other strings of those objects. */
  otherTexts: string[];
  /** Lists, records and other members that were not looked into. */
  data: Json[];
}

interface Reading {
  /** All of a read's text is data, and so is whatever its rows carry. */
  isRead: boolean;
  /** A token is expected, so any object but a row may be what wraps it. */
  anyWrapper: boolean;
  isRecord(object: JsonObject): boolean;
  messagesAreData(object: JsonObject): boolean;
}

const isWrapperKey = keyTest(
  'data|result|resultat|response|reponse|error|erreur|details?',
  'confirm|confirmation|challenge|approval',
);
const isEnvelopeId = keyTest('(?:request|trace|correlation)id');
const MAX_WRAPPERS = 4;

/** Whether the object is about one stored thing, such as a click. */
export function namesRow(object: JsonObject): boolean {
  return Object.keys(object).some((key) => wordsOf(key).at(-1) === 'id' && !isEnvelopeId(key));
}

/** A text is JSON, a JSON-encoded string, JSON with prose or a code fence around it, or prose. */
function splitText(text: string): Json[] {
  const whole = /^\s*["[{]/.test(text) ? tryParseJson(text) : undefined;
  if (whole !== undefined) return typeof whole === 'string' ? splitText(whole) : [whole];
  const start = text.search(/\[\s{0,64}\{|\{/);
  const end = text.lastIndexOf(text[start] === '[' ? ']' : '}') + 1;
  const embedded = start >= 0 && end > start ? tryParseJson(text.slice(start, end)) : undefined;
  if (embedded === undefined) return [text];
  const unfenced = (around: string): string => around.replace(/```(?:json)?/g, '').trim();
  return [unfenced(text.slice(0, start)), embedded, unfenced(text.slice(end))];
}

/** The outermost objects and texts of a reply, and the result's other members. */
export function rootsOf(reply: Reply, isRead: boolean): { roots: Json[]; beside: Json[] } {
  if (reply.error) {
    const message = isRead ? [] : splitText(textOf(reply.error['message']));
    return { roots: [...message, reply.error['data'] ?? null], beside: [] };
  }
  const { content, structuredContent = null, _meta: meta = null, ...others } = parseRaw(reply.result);
  const texts = listOf(content)
    .map(objectOf)
    .map((block) => textOf(block['text'] ?? objectOf(block['resource'])['text']))

    // A read's rows can run to megabytes, and only an object can be a challenge.
    .flatMap((text) => (!isRead ? splitText(text) : /^\s*\{/.test(text) ? [tryParseJson(text) ?? null] : []));
  return { roots: [structuredContent, ...texts], beside: [others, meta] };
}

export function replyPartsOf(reply: Reply, reading: Reading): ReplyParts {
  const { roots, beside } = rootsOf(reply, reading.isRead);
  const shown = roots.filter((root) => root !== null && root !== '');
  const parts: ReplyParts = { roots: shown, objects: [], messages: [], otherTexts: [], data: [] };

  const visit = (value: Json, depth: number): void => {
    if (typeof value === 'string') return void (reading.isRead || parts.messages.push(value));
    if (!isObject(value) || depth > MAX_WRAPPERS || reading.isRecord(value))
      return void parts.data.push(value);
    parts.objects.push(value);
    const isRow = namesRow(value);
    if (reading.isRead && isRow) return;
    const hearsMessages = !reading.isRead && !reading.messagesAreData(value);
    for (const [key, member = null] of Object.entries(value)) {
      if (typeof member === 'string') {
        const speaks = isMessageKey(key) || isWrapperKey(key) || isPreviewKey(key);
        if (!hearsMessages || !speaks) parts.otherTexts.push(member);
        else for (const part of splitText(member)) visit(part, depth + 1);
      } else if (
        isWrapperKey(key) ||
        isPreviewKey(key) ||
        (reading.anyWrapper && !('id' in objectOf(member)))
      ) {
        visit(member, depth + 1);
      } else if (reading.anyWrapper || !isRow) {
        parts.data.push(member);
      }
    }
  };
  for (const root of [...shown, ...beside]) visit(root, 0);
  return parts;
}
