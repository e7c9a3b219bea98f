import { isObject, mayHold, RawJson, stringify, type Json } from './json.ts';
import { decodeJsonText, parseRaw } from './parse-json.ts';

export const HIDDEN = '[hidden]';

/** `\u0041` or `\/`, with the further backslashes that JSON inside JSON gives them. */
const ESCAPE = /(?<!\\)\\+(?:u005[cC]){0,3}(?:u([\da-fA-F]{4})|\/)/g;

const DISTINCTIVE_LENGTH = 8;
const LONGER_THAN_ANY_ID = 24;
const MAX_EXPIRING = 1024;
const TRACE_LENGTH = 24;

/** With a `name`, the value could be ordinary data, and is told from it by that name. */
export interface Secret {
  value: string;
  name?: string;
}

/** Whether a value is too unusual to turn up in real data by chance, as `4821` or `CONFIRMED` could. */
export function isDistinctive(secret: string): boolean {
  const isMixed = /\d/.test(secret) ? /[a-df-z]/i.test(secret) : secret.length >= 2 * DISTINCTIVE_LENGTH;
  return secret.length >= (isMixed ? DISTINCTIVE_LENGTH : LONGER_THAN_ANY_ID);
}

function literal(text: string): string {
  return text.replace(/\W/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The pattern of a header's name in any case, also as PHP writes it: `HTTP_X_GATE`. */
function namePattern(name: string): string {
  const spellings = (character: string): string =>
    /[-_]/.test(character) ? '-_' : character.toLowerCase() + character.toUpperCase();
  return [...name].map((character) => `[${literal(spellings(character))}]`).join('');
}

/** Finds `valuePattern` after a name, whatever quotes and signs stand between the two. */
export function afterName(name: string, valuePattern: string): RegExp {
  return new RegExp(String.raw`(?<=${namePattern(name)}[\s\\"'[\]:=>]{1,12})${valuePattern}(?!\w)`, 'g');
}

/** A part of a secret that JSON and addresses write as it is. */
function traceOf(secret: string): string {
  const parts = secret.split(/[^\w.-]+/);
  return parts
    .reduce((longest, part) => (part.length > longest.length ? part : longest))
    .slice(-TRACE_LENGTH);
}

/** Quotes, backslashes and line breaks stay escaped, so that JSON stays JSON. */
function unescaped(text: string): string {
  return text.replace(ESCAPE, (escape, code: string | undefined) => {
    const character = code ? String.fromCharCode(Number.parseInt(code, 16)) : '/';
    return character < ' ' || character === '"' || character === '\\' ? escape : character;
  });
}

function hide(text: string, secret: string): string {
  if (!isDistinctive(secret))
    return text.replace(
      new RegExp(String.raw`(?<!(?<!\\)\w|\d[.,])${literal(secret)}(?!\w|[.,]\d)`, 'g'),
      HIDDEN,
    );
  const inJson = JSON.stringify(secret).slice(1, -1);
  const spellings = new Set([secret, inJson, encodeURIComponent(secret.toWellFormed())]);
  return [...spellings].reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
}

interface Search {
  /** Matches wherever a secret may be, and almost nowhere else. */
  traces: RegExp;
  /** Longest first, since one may hold another. */
  secrets: { secret: string; trace: string }[];
  validUntil: number;
}

/** Values that must reach no client, dialog or log. */
export class Redactor {
  private readonly until = new Map<string, number>();
  private readonly named: Required<Secret>[] = [];
  private search: Search | undefined;

  /** `until` is in wall-clock milliseconds. */
  keep(secret: string, until = Infinity): void {
    const latest = Math.max(until, this.until.get(secret) ?? until);
    this.until.delete(secret);
    this.until.set(secret, latest);
    for (const [oldest, time] of this.until) {
      if (this.until.size <= MAX_EXPIRING) break;
      if (time !== Infinity) this.until.delete(oldest);
    }
    this.search = undefined;
  }

  keepAll(secrets: Secret[]): void {
    for (const { name, value } of secrets) {
      if (name === undefined) this.keep(value);
      else if (!this.named.some((each) => each.name === name && each.value === value))
        this.named.push({ name, value });
    }
    this.search = undefined;
  }

  /** Returns the very same value when it holds no secret. */
  redact<Value extends Json>(value: Value): Value {
    if (this.until.size === 0) return value;
    const { traces, secrets } = this.currentSearch();
    if (!this.showsTrace(value, traces)) return value;
    const hideAll = (text: string): string =>
      secrets.reduce(
        (rest, { secret, trace }) => (rest.includes(trace) ? hide(rest, secret) : rest),
        this.named.reduce(
          (rest, { name, value }) => rest.replace(afterName(name, literal(value)), HIDDEN),
          text,
        ),
      );
    const looksOrdinary = this.named.length > 0 || secrets.some(({ secret }) => !isDistinctive(secret));
    const visitText = (text: string): string => {
      if (!mayHold(text, traces)) return text;
      const inner = looksOrdinary ? decodeJsonText(text) : text;
      if (inner !== text) {
        // Such a secret could also be a number or a keyword of the JSON, which must stay valid.
        const redacted = visit(inner);
        return redacted === inner ? text : stringify(redacted);
      }
      // Text keeps its escapes unless it holds a secret.
      const decoded = unescaped(text);
      const hidden = hideAll(decoded);
      return hidden === decoded && decoded !== text ? hideAll(text) : hidden;
    };
    const visitMember = (key: string, member: Json): Json =>
      this.isSecretMember(key, member) ? HIDDEN : visit(member);
    const visit = (item: Json): Json => {
      if (typeof item === 'string') return visitText(item);
      if (item instanceof RawJson) {
        if (!mayHold(item, traces)) return item;
        const whole = parseRaw(item);
        const redacted = visit(whole);
        return redacted === whole ? item : redacted;
      }
      if (Array.isArray(item)) {
        const elements = item.map(visit);
        return elements.some((element, index) => element !== item[index]) ? elements : item;
      }
      if (isObject(item)) {
        let differs = false;
        const members = Object.entries(item).map(([key, member]) => {
          const entry = [visitText(key), member === undefined ? member : visitMember(key, member)] as const;
          differs ||= entry[0] !== key || entry[1] !== member;
          return entry;
        });
        return differs ? Object.fromEntries(members) : item;
      }
      return item;
    };
    return visit(value) as Value;
  }

  /** A server's words about a failure are logged and put in reports, so a short value goes even without its name. */
  redactFailure(said: string): string {
    return this.named.reduce((rest, { value }) => hide(rest, value), this.redact(said));
  }

  /** A number or a short word is told from an id or an amount only by its key. */
  private isSecretMember(key: string, member: Json): boolean {
    const only = Array.isArray(member) && member.length === 1 ? member[0] : member;
    if (isObject(only) || Array.isArray(only)) return false;
    if (/token|jeton|nonce/i.test(key) && this.until.has(String(only))) return true;
    return this.named.some(
      ({ name, value }) => String(only) === value && new RegExp(`${namePattern(name)}$`).test(key),
    );
  }

  /** Nearly every value holds no secret, and this finds that out without building anything. */
  private showsTrace(item: Json | undefined, traces: RegExp): boolean {
    if (typeof item === 'string' || item instanceof RawJson) return mayHold(item, traces);
    if (Array.isArray(item)) return item.some((element) => this.showsTrace(element, traces));
    if (!isObject(item)) return this.until.has(String(item));
    return Object.keys(item).some((key) => mayHold(key, traces) || this.showsTrace(item[key], traces));
  }

  private currentSearch(): Search {
    const now = Date.now();
    if (this.search && now < this.search.validUntil) return this.search;
    for (const [secret, time] of this.until) if (time <= now) this.until.delete(secret);
    const secrets = [...this.until.keys()]
      .toSorted((a, b) => b.length - a.length)
      .map((secret) => ({ secret, trace: traceOf(secret) }));
    const patterns = [
      ...secrets.map(({ trace }) => literal(trace)),
      ...this.named.map(({ name }) => namePattern(name)),
    ];
    const traces = new RegExp(patterns.join('|'));
    this.search = { traces, secrets, validUntil: Math.min(...this.until.values()) };
    return this.search;
  }
}
