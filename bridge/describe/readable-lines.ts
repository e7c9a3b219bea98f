import { proseLines } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import type { Line } from '../../common/prompts.ts';
import type { Pair as FieldPair } from '../records/pairs.ts';
import { isObject, type Json, type JsonObject } from '../wire/json.ts';
import { keyTest, wordsOf } from '../classify/vocabulary.ts';
import { valueText } from './values.ts';
import { labelFor } from './words.ts';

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

export function isScalar(value: Json | undefined): boolean {
  return !Array.isArray(value) && !isObject(value);
}

function isFlat(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.every(isScalar) : !isObject(value) || Object.keys(value).length === 0;
}

/** Writes values as indented lines. */
export class LineWriter {
  readonly lines: Line[] = [];

  /** The `before → after` pairs among the lines. */
  readonly pairs: FieldPair[] = [];

  /** Only a server's preview has pairs: arguments are shown as they are sent. */
  constructor(
    private readonly language: Language,
    private readonly findsPairs: boolean,
  ) {}

  /** `key` is undefined for a value that needs no label. */
  value(key: string | undefined, value: Json | undefined, depth: number): void {
    const label = this.labelOf(key);
    if (isFlat(value))
      return void this.lines.push({ depth, label, value: valueText(key ?? '', value, this.language) });
    if (isObject(value)) {
      const [pair] = this.findsPairs && Object.keys(value).length === 2 ? pairsIn(value) : [];
      if (pair?.subject === '') return this.change(key, value[pair.before], value[pair.after], pair, depth);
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
      if (pair) this.change(pair.subject || undefined, member, object[pair.after], pair, depth);
      else if (!afters.has(key)) this.value(key, member, depth);
    }
  }

  private labelOf(key: string | undefined): string {
    return key === undefined ? '' : labelFor(key, this.language);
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
    this.change(field, row[pair.before], row[pair.after], pair, depth);
    return true;
  }

  private change(
    key: string | undefined,
    before: Json | undefined,
    after: Json | undefined,
    pair: Pair,
    depth: number,
  ): void {
    const label = this.labelOf(key);
    if (isFlat(before) && isFlat(after)) {
      const [was, value] = [
        valueText(key ?? '', before, this.language),
        valueText(key ?? '', after, this.language),
      ];
      this.pairs.push({ path: [key ?? 'value'], before, after });
      return void this.lines.push({ depth, label, ...(was !== value && { before: was }), value });
    }
    const inner = this.heading(label, depth);
    if (isObject(before) && isObject(after)) {
      const [was, becomes] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
      for (const member of new Set([...was.keys(), ...becomes.keys()]))
        this.change(member, was.get(member), becomes.get(member), pair, inner);
    } else {
      this.value(pair.before, before, inner);
      this.value(pair.after, after, inner);
    }
  }
}

export function argumentLines(args: JsonObject, language: Language): Line[] {
  const writer = new LineWriter(language, false);
  writer.members(args, 0);
  return writer.lines;
}

/** A reply with nothing left out. */
export function wholeLines(roots: Json[], language: Language): Line[] {
  const writer = new LineWriter(language, false);
  for (const root of roots) {
    if (typeof root === 'string') writer.lines.push(...proseLines(root));
    else writer.value(undefined, root, 0);
  }
  return writer.lines;
}
