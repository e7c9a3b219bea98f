import { visibleText } from '../../common/plain-text.ts';
import type { Line } from '../../common/prompts.ts';
import { isObject, stringify, without, type Json, type JsonObject } from '../wire/json.ts';
import { CALL_AGAIN, isDemandKey, isStatusKey, LIFE_KEY } from './challenge.ts';
import { isMessageKey } from './own-words.ts';
import { bareKey, inPlainWords, isTokenKey, TOKEN_NAME } from './vocabulary.ts';

const BEFORE_AND_AFTER = [
  ['before', 'after'],
  ['avant', 'apres'],
  ['from', 'to'],
  ['old', 'new'],
  ['oldvalue', 'newvalue'],
  ['current', 'new'],
  ['current', 'proposed'],
  ['ancien', 'nouveau'],
];
const PREVIEW_KEY = /^(?:preview|apercu|data|details|result)$/;
const FOR_THE_MODEL = new RegExp(`${TOKEN_NAME}|${CALL_AGAIN.source}`, 'i');

function isScalar(value: Json | undefined): boolean {
  return !Array.isArray(value) && !isObject(value);
}

/** Quotes whatever could be mistaken for nothing, or for several values. */
function shown(value: Json | undefined, inList = false): string {
  if (value === undefined) return '—';
  if (typeof value !== 'string') return visibleText(stringify(value));
  const unclear =
    value === '' ||
    value.trim() !== value ||
    /^(?:null|true|false)$|→/.test(value) ||
    (inList && value.includes(','));
  return visibleText(unclear ? `“${value}”` : value);
}

/** Writes values as indented lines. Only a server's preview has `before → after` pairs: arguments are shown as sent. */
class LineWriter {
  readonly lines: Line[] = [];

  constructor(private readonly pairs: boolean) {}

  value(label: string, value: Json | undefined, depth: number): void {
    if (isScalar(value) || Object.keys(value ?? {}).length === 0) {
      this.lines.push({ depth, label, value: shown(value) });
    } else if (Array.isArray(value) && value.every(isScalar)) {
      this.lines.push({ depth, label, value: value.map((element) => shown(element, true)).join(', ') });
    } else if (Array.isArray(value)) {
      if (label) this.lines.push({ depth, label: `${label} (${value.length})`, value: '' });
      value.forEach((element, index) => this.value(`#${index + 1}`, element, label ? depth + 1 : depth));
    } else if (isObject(value)) {
      const pair = this.pairIn(value);
      if (pair && Object.keys(value).length === 2)
        return this.change(label, value[pair[0]], value[pair[1]], depth);
      if (label) this.lines.push({ depth, label, value: '' });
      this.members(value, label ? depth + 1 : depth);
    }
  }

  members(object: JsonObject, depth: number): void {
    const pair = this.pairIn(object);
    for (const [key, member] of Object.entries(object)) {
      if (pair && key === pair[0]) this.change('', member, object[pair[1]], depth);
      else if (key !== pair?.[1]) this.value(visibleText(inPlainWords(key)) || '“”', member, depth);
    }
  }

  private pairIn(object: JsonObject): [string, string] | undefined {
    if (!this.pairs) return undefined;
    const keys = new Map(Object.keys(object).map((key) => [bareKey(key), key]));
    for (const [before = '', after = ''] of BEFORE_AND_AFTER) {
      const [first, second] = [keys.get(before), keys.get(after)];
      if (first !== undefined && second !== undefined) return [first, second];
    }
    return undefined;
  }

  private change(label: string, before: Json | undefined, after: Json | undefined, depth: number): void {
    if (isObject(before) && isObject(after)) {
      if (label) this.lines.push({ depth, label, value: '' });
      const [was, becomes] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
      for (const key of new Set([...was.keys(), ...becomes.keys()])) {
        this.change(
          visibleText(inPlainWords(key)),
          was.get(key),
          becomes.get(key),
          label ? depth + 1 : depth,
        );
      }
    } else if (shown(before) === shown(after)) {
      this.value(label, after, depth);
    } else if (isObject(before) || isObject(after)) {
      const within = label ? `${label}, ` : '';
      this.value(label ? `${within}before` : 'Before', before, depth);
      this.value(label ? `${within}after` : 'After', after, depth);
    } else {
      this.lines.push({ depth, label, before: shown(before), value: shown(after) });
    }
  }
}

export function argumentLines(args: JsonObject): Line[] {
  const writer = new LineWriter(false);
  writer.members(args, 0);
  return writer.lines;
}

function isMachinery(key: string, value: Json | undefined): boolean {
  if (isTokenKey(key) || isDemandKey(key) || LIFE_KEY.test(bareKey(key))) return true;
  if (/^(?:ok|success|tool|tier|dryrun)$/.test(bareKey(key))) return isScalar(value);
  return isStatusKey(key) && typeof value === 'string' && isDemandKey(value);
}

/** The server's preview, without the token machinery. Its secrets must already be hidden. */
export function previewLines(roots: Json[]): Line[] {
  const writer = new LineWriter(true);
  // Servers often give the same object twice: as structured content and as text.
  const distinct = [...new Map(roots.map((root) => [stringify(root), root])).values()];
  const prose = (text: string, besideData: boolean): void => {
    for (const line of text.split(/\r?\n/)) {
      // An instruction to the model is dropped only where the data says the rest and the sentence holds no figure.
      const sentences = line
        .split(/(?<=[.!?])\s+/)
        .filter((each) => !(besideData && FOR_THE_MODEL.test(each) && !/\d/.test(each)));
      if (sentences.join('').trim())
        writer.lines.push({ depth: 0, label: '', value: visibleText(sentences.join(' ')) });
    }
  };
  const write = (value: Json | undefined, besideData: boolean): void => {
    if (typeof value === 'string') return prose(value, besideData);
    if (!isObject(value)) return writer.value('', value, 0);
    const content = without(value, (key) => isMachinery(key, value[key]));
    const unlabelled = (key: string): boolean =>
      PREVIEW_KEY.test(bareKey(key)) || (isMessageKey(key) && typeof content[key] === 'string');
    const hasData = Object.keys(content).some((key) => !isMessageKey(key));
    for (const key of Object.keys(content).filter(unlabelled))
      write(content[key], hasData && isMessageKey(key));
    writer.members(without(content, unlabelled), 0);
  };
  for (const root of distinct) write(root, distinct.some(isObject));
  return writer.lines;
}
