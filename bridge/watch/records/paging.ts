import { keyTest, propertiesOf, requiredBy } from '../../classify/vocabulary.ts';
import type { Tool } from '../../upstream/catalogue.ts';
import {
  isObject,
  listOf,
  numberOf,
  objectOf,
  stringify,
  type Json,
  type JsonObject,
} from '../../wire/json.ts';

const isSizeKey = keyTest(
  'limite?|(?:per|par)page|page(?:size|limit)|size|taille|count|take|first|top|max(?:results|items|rows)?',
);
const isCursorKey = keyTest(
  '(?:next|page|start)?cursor|curseur|after|(?:next)?pagetoken|(?:next|continuation)token',
);
const isLastIdKey = keyTest('startingafter|(?:after|since)id');
const isOffsetKey = keyTest('offset|skip|decalage|start(?:at|index)');
const isPageKey = keyTest('page(?:number|num|no|index)?|numeropage');

const WAYS_TO_PAGE = [isCursorKey, isOffsetKey, isPageKey, isLastIdKey];
/** With no total and no pages, a tool that takes a limit and stops on one of these has probably lowered it. */
const USUAL_CAPS = [50, 100, 200, 250, 500, 1000];
const LONGEST_PAGE = 500;

const isNextKey = keyTest('next(?:page)?(?:cursor|token)?|endcursor|continuationtoken|(?:curseur)?suivant');
const isTotalKey = keyTest('total(?:count|items|rows|records|results|entries)?|(?:nombre|nb|records)total');
const isLastPageKey = keyTest('totalpages|lastpage|pagecount|(?:nb|num)?pages');
const isMoreKey = keyTest('has(?:more|next(?:page)?)|more|(?:is)?truncated');

export function needsOnlyPaging(tool: Tool): boolean {
  return requiredBy(tool.definition).every((key) => [isSizeKey, ...WAYS_TO_PAGE].some((test) => test(key)));
}

/** What a reply says of the rest of its list. */
export interface PageFacts {
  total?: number;
  pages?: number;
  more?: boolean;
  /** Null where the reply says that there is no next page. */
  next?: Json;
}

/** `envelopes` are the objects around the rows. Facts may also sit one level down, as in `meta`. */
export function pageFacts(envelopes: JsonObject[]): PageFacts {
  const members = envelopes
    .flatMap((envelope) => [envelope, ...Object.values(envelope).filter(isObject)])
    .flatMap((object) => Object.entries(object))
    .filter(([, value]) => !isObject(value) && !Array.isArray(value));
  const valueOf = (test: (key: string) => boolean): Json | undefined =>
    members.find(([key]) => test(key))?.[1];
  const countOf = (test: (key: string) => boolean): number | undefined =>
    /^\d+$/.test(String(valueOf(test))) ? Number(valueOf(test)) : undefined;
  const more = valueOf(isMoreKey);
  const next = valueOf(members.some(([key]) => isNextKey(key)) ? isNextKey : isCursorKey);
  return {
    total: countOf(isTotalKey),
    pages: countOf(isLastPageKey),
    more: typeof more === 'boolean' ? more : undefined,
    next: next === '' || next === false ? null : next,
  };
}

/** One walk through a list, by whichever of a cursor, an offset or a page number the tool's schema takes. */
export class Pager {
  /** The arguments of the page to ask for. */
  arguments: JsonObject;
  private readonly properties: JsonObject;
  private readonly size: number | undefined;
  private readonly cursors = new Set<string>();
  private readonly seen = new Set<string>();
  private pages = 0;
  private rows = 0;
  private fullPage = 0;
  private pageNumber: number | undefined;

  /** `size` is how many rows to ask for, unless the schema allows fewer. Undefined leaves it to the tool. */
  constructor(tool: Tool, size: number | undefined) {
    this.properties = propertiesOf(tool.definition);
    const required = requiredBy(tool.definition);
    const [sizeKey, offsetKey, pageKey] = [isSizeKey, isOffsetKey, isPageKey].map((test) => this.key(test));
    this.arguments = {};
    this.size =
      sizeKey && size
        ? Math.min(size, this.bound(sizeKey, 'maximum') ?? size, this.canPage ? LONGEST_PAGE : size)
        : undefined;
    if (sizeKey && this.size) this.set(sizeKey, this.size);
    if (offsetKey && required.includes(offsetKey)) this.set(offsetKey, 0);
    if (!pageKey) return;
    this.pageNumber = this.bound(pageKey, 'default') ?? this.bound(pageKey, 'minimum');
    if (required.includes(pageKey)) this.set(pageKey, (this.pageNumber ??= 1));
  }

  get canPage(): boolean {
    return WAYS_TO_PAGE.some((test) => this.key(test));
  }

  /** Moves on from a page of `length` rows. `stuck`: there may be more, and no way to it. */
  advance({ total, pages, more, next }: PageFacts, length: number, ids: string[]): 'next' | 'end' | 'stuck' {
    const known = this.seen.size;
    for (const id of ids) this.seen.add(id);
    const isRepeat = this.seen.size === known && length > 0 && length >= this.fullPage;
    this.pages++;
    this.fullPage ||= length;
    // A list that reorders meanwhile repeats a row and skips another, which the next pass finds.
    if (!isRepeat) this.rows += length;
    // Some servers call the length of the page its total, which shows only when the page is full.
    const isTotal = total !== undefined && !(total === length && length === this.size);
    const byCount = isTotal
      ? this.rows < total
      : pages === undefined
        ? undefined
        : this.rows < pages * this.fullPage && length >= this.fullPage;
    const goesOn = more ?? byCount ?? (next === null ? false : undefined);
    const [cursorKey, offsetKey, pageKey, lastIdKey] = WAYS_TO_PAGE.map((test) => this.key(test));

    if (cursorKey && next !== undefined && next !== null && more !== false) {
      if (this.cursors.has(stringify(next))) return isRepeat || goesOn ? 'stuck' : 'end';
      this.cursors.add(stringify(next));
      this.arguments = { ...this.arguments, [cursorKey]: next };
      return 'next';
    }
    if (goesOn === false) return 'end';
    if (!offsetKey && !pageKey && !lastIdKey) {
      const isCapped =
        this.key(isSizeKey) !== undefined && (length === this.size || USUAL_CAPS.includes(length));
      const looksCut = !cursorKey && (next !== undefined || isCapped);
      return goesOn || looksCut ? 'stuck' : 'end';
    }
    // A server may give fewer rows than were asked for, so only a page shorter than the first is the last.
    if (length === 0 || (length < this.fullPage && !goesOn)) return goesOn ? 'stuck' : 'end';
    // Where the schema does not say that pages count from 0 or from 1, page 1 may repeat the first.
    if (isRepeat && (offsetKey || this.pages > 2 || this.pageNumber !== 1)) return 'stuck';
    if (offsetKey) this.set(offsetKey, this.rows);
    else if (pageKey) this.set(pageKey, (this.pageNumber = (this.pageNumber ?? 0) + 1));
    else if (lastIdKey) this.set(lastIdKey, ids.at(-1) ?? '');
    return 'next';
  }

  private key(test: (key: string) => boolean): string | undefined {
    return Object.keys(this.properties).find((key) => test(key) && !this.takes(key, 'boolean'));
  }

  /** An optional argument is often written as a choice between its type and null. */
  private schemasOf(key: string): JsonObject[] {
    const schema = objectOf(this.properties[key]);
    return [schema, ...listOf(schema['anyOf']).map(objectOf)];
  }

  private takes(key: string, type: string): boolean {
    return this.schemasOf(key).some((schema) => [schema['type']].flat().includes(type));
  }

  private bound(key: string, name: string): number | undefined {
    return this.schemasOf(key)
      .map((schema) => numberOf(schema[name]))
      .find((bound) => bound !== undefined);
  }

  private set(key: string, value: number | string): void {
    const wantsNumber = this.takes(key, 'integer') || this.takes(key, 'number');
    const typed = wantsNumber
      ? (tryNumber(value) ?? value)
      : this.takes(key, 'string')
        ? String(value)
        : value;
    this.arguments = { ...this.arguments, [key]: typed };
  }
}

function tryNumber(value: number | string): number | undefined {
  return Number.isSafeInteger(Number(value)) ? Number(value) : undefined;
}
