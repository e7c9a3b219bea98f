import { proseLines } from '../../common/approval-text.ts';
import { visibleText } from '../../common/plain-text.ts';
import type { Line } from '../../common/prompts.ts';
import { isObject, stringify, type Json, type JsonObject } from '../wire/json.ts';
import { inPlainWords, keyTest, wordsOf } from '../classify/vocabulary.ts';

/** As whole keys, or at either end of one: `old_budget` and `new_budget`, `budget_avant` and `budget_apres`. */
const AFTER_FOR_BEFORE = new Map([
  ['before', ['after']],
  ['from', ['to']],
  ['old', ['new']],
  ['previous', ['new']],
  ['current', ['new', 'proposed']],
  ['avant', ['apres']],
  ['ancien', ['nouveau', 'nouvel']],
  ['ancienne', ['nouvelle']],
]);
const namesField = keyTest('field|champ');

/** Two keys of one object, and what they are about. */
interface Pair {
  before: string;
  after: string;
  subject: string;
}

function pairsIn(object: JsonObject): Pair[] {
  const keys = new Map(Object.keys(object).map((key) => [wordsOf(key).join(' '), key]));
  const pairs = new Map<string, Pair>();
  for (const [spelt, before] of keys) {
    const words = spelt.split(' ');
    for (const end of [0, words.length - 1]) {
      const candidates = AFTER_FOR_BEFORE.get(words[end] ?? '') ?? [];
      const after = candidates.map((word) => keys.get(words.with(end, word).join(' '))).find(Boolean);
      if (after === undefined || pairs.has(after)) continue;
      const subject = words.toSpliced(end, 1).join(' ');
      pairs.set(after, { before, after, subject: /^(?:value|valeur)$/.test(subject) ? '' : subject });
      break;
    }
  }
  // A key that is in two pairs would be shown in neither.
  return [...pairs.values()].filter(({ before }) => !pairs.has(before));
}

function isScalar(value: Json | undefined): boolean {
  return !Array.isArray(value) && !isObject(value);
}

function isFlat(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.every(isScalar) : !isObject(value) || Object.keys(value).length === 0;
}

function labelFor(key: string): string {
  return visibleText(inPlainWords(key)) || '“”';
}

/** Quotes whatever could be mistaken for nothing, or for several values. */
function shown(value: Json | undefined, inList = false): string {
  if (value === undefined) return '—';
  if (Array.isArray(value) && value.length > 0)
    return value.map((element) => shown(element, true)).join(', ');
  if (typeof value !== 'string') return visibleText(stringify(value));
  const unclear =
    value === '' ||
    value.trim() !== value ||
    /^(?:null|true|false|—|\[\]|\{\})$|→/.test(value) ||
    (inList && value.includes(','));
  return visibleText(unclear ? `“${value}”` : value);
}

/** Writes values as indented lines. Every label is made from a key, so none needs translating. */
export class LineWriter {
  readonly lines: Line[] = [];

  /** Only a server's preview has `before → after` pairs: arguments are shown as they are sent. */
  constructor(private readonly findsPairs: boolean) {}

  value(label: string, value: Json | undefined, depth: number): void {
    if (isFlat(value)) return void this.lines.push({ depth, label, value: shown(value) });
    if (isObject(value)) {
      const [pair] = this.findsPairs && Object.keys(value).length === 2 ? pairsIn(value) : [];
      if (pair?.subject === '') return this.change(label, value[pair.before], value[pair.after], pair, depth);
      return this.members(value, this.heading(label, depth));
    }
    const elements = value as Json[];
    const inner = this.heading(label && `${label} (${elements.length})`, depth);
    elements.forEach((element, index) => {
      if (!this.fieldChange(element, inner)) this.value(`#${index + 1}`, element, inner);
    });
  }

  members(object: JsonObject, depth: number): void {
    const pairs = this.findsPairs ? pairsIn(object) : [];
    const byBefore = new Map(pairs.map((pair) => [pair.before, pair]));
    const afters = new Set(pairs.map(({ after }) => after));
    for (const [key, member] of Object.entries(object)) {
      const pair = byBefore.get(key);
      if (pair) this.change(pair.subject && labelFor(pair.subject), member, object[pair.after], pair, depth);
      else if (!afters.has(key)) this.value(labelFor(key), member, depth);
    }
  }

  /** Returns the depth of what comes under it. */
  private heading(label: string, depth: number): number {
    if (label) this.lines.push({ depth, label, value: '' });
    return label ? depth + 1 : depth;
  }

  /** `{"field": "daily_budget", "from": 50, "to": 80}` is one line. */
  private fieldChange(row: Json, depth: number): boolean {
    if (!this.findsPairs || !isObject(row) || Object.keys(row).length !== 3) return false;
    const field = row[Object.keys(row).find(namesField) ?? ''];
    const [pair] = pairsIn(row);
    if (typeof field !== 'string' || pair?.subject !== '') return false;
    this.change(labelFor(field), row[pair.before], row[pair.after], pair, depth);
    return true;
  }

  private change(
    label: string,
    before: Json | undefined,
    after: Json | undefined,
    pair: Pair,
    depth: number,
  ): void {
    if (isFlat(before) && isFlat(after)) {
      const [was, value] = [shown(before), shown(after)];
      return void this.lines.push({ depth, label, ...(was !== value && { before: was }), value });
    }
    const inner = this.heading(label, depth);
    if (isObject(before) && isObject(after)) {
      const [was, becomes] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
      for (const key of new Set([...was.keys(), ...becomes.keys()]))
        this.change(labelFor(key), was.get(key), becomes.get(key), pair, inner);
    } else {
      this.value(labelFor(pair.before), before, inner);
      this.value(labelFor(pair.after), after, inner);
    }
  }
}

export function argumentLines(args: JsonObject): Line[] {
  const writer = new LineWriter(false);
  writer.members(args, 0);
  return writer.lines;
}

/** A reply with nothing left out. */
export function wholeLines(roots: Json[]): Line[] {
  const writer = new LineWriter(false);
  for (const root of roots) {
    if (typeof root === 'string') writer.lines.push(...proseLines(root));
    else writer.value('', root, 0);
  }
  return writer.lines;
}
