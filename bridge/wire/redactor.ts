import { ExactNumber, isObject, mayHold, RawJson, type Json } from './json.ts';
import { parseRaw } from './parse-json.ts';

const HIDDEN = '[hidden]';

/** `\u0041` or `\/`, with the further backslashes that JSON inside JSON gives them. */
const ESCAPE = /(?<!\\)\\+(?:u005[cC]){0,3}(?:u([\da-fA-F]{4})|\/)/g;
const LONGEST_TOKEN_LIFE_MS = 15 * 60_000;
/** Anything shorter also turns up in real data by chance. */
const DISTINCTIVE_LENGTH = 8;
const MAX_LINGERING = 1024;
const TRACE_LENGTH = 24;

function literal(text: string): string {
  return text.replace(/\W/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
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
  if (secret.length < DISTINCTIVE_LENGTH)
    return text.replace(new RegExp(String.raw`(?<!(?<!\\)\w)${literal(secret)}(?!\w)`, 'g'), HIDDEN);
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

/** The values that must reach no client, dialog or log: the bearer token, and confirm tokens while they live. */
export class Redactor {
  private readonly until = new Map<string, number>();
  /** A server may give one token to two calls, and it must outlast both. */
  private readonly holders = new Map<string, number>();
  private search: Search | undefined;

  keep(secret: string): void {
    this.holders.set(secret, (this.holders.get(secret) ?? 0) + 1);
    this.until.set(secret, Infinity);
    this.search = undefined;
  }

  /** A spent token may be replayable or come back in an audit trail, so it stays hidden for a while. */
  release(secret: string): void {
    const holders = (this.holders.get(secret) ?? 0) - 1;
    if (holders > 0) return void this.holders.set(secret, holders);
    this.holders.delete(secret);
    this.until.delete(secret);
    if (secret.length >= DISTINCTIVE_LENGTH) this.until.set(secret, Date.now() + LONGEST_TOKEN_LIFE_MS);
    for (const oldest of this.until.keys()) {
      if (this.until.size - this.holders.size <= MAX_LINGERING) break;
      if (!this.holders.has(oldest)) this.until.delete(oldest);
    }
    this.search = undefined;
  }

  /** Returns the very same value when it holds no secret. */
  redact<Value extends Json>(value: Value): Value {
    if (this.until.size === 0) return value;
    const { traces, secrets } = this.currentSearch();
    if (!this.showsTrace(value, traces)) return value;
    const hideAll = (text: string): string =>
      secrets.reduce((rest, { secret, trace }) => (rest.includes(trace) ? hide(rest, secret) : rest), text);
    const visitText = (text: string): string => {
      if (!mayHold(text, traces)) return text;
      // Text keeps its escapes unless it holds a secret.
      const decoded = unescaped(text);
      const hidden = hideAll(decoded);
      return hidden === decoded && decoded !== text ? hideAll(text) : hidden;
    };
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
          const entry = [visitText(key), member === undefined ? member : visit(member)] as const;
          differs ||= entry[0] !== key || entry[1] !== member;
          return entry;
        });
        return differs ? Object.fromEntries(members) : item;
      }
      const isNumber = typeof item === 'number' || item instanceof ExactNumber;
      return isNumber && this.until.has(String(item)) ? HIDDEN : item;
    };
    return visit(value) as Value;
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
    const traces = new RegExp(secrets.map(({ trace }) => literal(trace)).join('|'));
    this.search = { traces, secrets, validUntil: Math.min(...this.until.values()) };
    return this.search;
  }
}

const SECRET_NAME =
  /pass(?:word|wd|phrase)|mot.?de.?passe|secret|(?:token|jeton)$|api.?key|private.?key|access.?key|authorization|credential|cookie/i;
const SECRET_IN_ADDRESS =
  /([?&][\w.-]*(?:token|secret|password|key)=)(?![{[])[^&#\s]+|(:\/\/[^/:@\s]+:)[^/@\s]+(?=@)/gi;

/** For the activity log: masks secret-named members, and secrets in addresses. A tracker's `{macros}` stay. */
export function maskNamedSecrets(value: Json): Json {
  if (typeof value === 'string') return value.replace(SECRET_IN_ADDRESS, `$1$2${HIDDEN}`);
  if (Array.isArray(value)) return value.map(maskNamedSecrets);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      SECRET_NAME.test(key) ? HIDDEN : maskNamedSecrets(member ?? null),
    ]),
  );
}
