import { ExactNumber, isObject, RawJson, stringify, type Json } from './json.ts';
import { opened, tryParseJson } from './parse-json.ts';

export const HIDDEN = '[hidden]';

/** A JSON escape of a printable ASCII character, which could spell a word that a byte scan would miss. */
export const ASCII_ESCAPE = String.raw`\\u00(?:2[dDeE]|3[0-9]|[4-7])`;

const MAY_HOLD_ESCAPED_JSON = /\\(?:u00|\/)/;
const LONGEST_TOKEN_LIFE_MS = 15 * 60_000;
/** Anything shorter also turns up in real data by chance. */
const DISTINCTIVE_LENGTH = 8;
const MAX_LINGERING = 1024;

function literal(text: string): string {
  return text.replace(/[^\w]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The longest part of a secret that JSON writes as it is. */
function plainPart(secret: string): string {
  return secret.split(/[^\w.-]+/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** The values that must reach no client, dialog or log: the bearer token, and confirm tokens while they live. */
export class Secrets {
  private readonly until = new Map<string, number>();
  private patterns: { text: RegExp; bytes: RegExp; validUntil: number } | undefined;

  keep(secret: string): void {
    this.until.set(secret, Infinity);
    this.patterns = undefined;
  }

  /** A spent token may be replayable or come back in an audit trail, so it stays hidden for a while. */
  release(secret: string): void {
    this.until.delete(secret);
    const lingers = secret.length >= DISTINCTIVE_LENGTH;
    if (lingers) this.until.set(secret, Date.now() + LONGEST_TOKEN_LIFE_MS);
    const lingering = [...this.until].filter(([, time]) => time !== Infinity);
    for (const [oldest] of lingering.slice(0, -MAX_LINGERING)) this.until.delete(oldest);
    this.patterns = undefined;
  }

  /** Returns the very same value when it holds no secret. */
  scrub<Value extends Json>(value: Value): Value {
    if (this.until.size === 0) return value;
    const { text, bytes } = this.currentPatterns();
    const visit = (item: Json): Json => {
      if (typeof item === 'string') return visitText(item);
      if (item instanceof RawJson) {
        return bytes.test(item.bytes.toString('latin1')) ? (changed(opened(item)) ?? item) : item;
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
      const digits = typeof item === 'number' || item instanceof ExactNumber ? String(item) : '';
      return digits.length >= DISTINCTIVE_LENGTH && this.until.has(digits) ? HIDDEN : item;
    };
    const changed = (item: Json | undefined): Json | undefined => {
      const scrubbed = item === undefined ? item : visit(item);
      return scrubbed === item ? undefined : scrubbed;
    };
    const visitText = (item: string): string => {
      const plain = item.replace(text, HIDDEN);
      const inner = MAY_HOLD_ESCAPED_JSON.test(plain) ? changed(tryParseJson(plain)) : undefined;
      return inner === undefined ? plain : stringify(inner);
    };
    return visit(value) as Value;
  }

  private currentPatterns(): { text: RegExp; bytes: RegExp } {
    const now = Date.now();
    if (this.patterns && now < this.patterns.validUntil) return this.patterns;
    for (const [secret, time] of this.until) if (time <= now) this.until.delete(secret);
    const secrets = [...this.until.keys()].toSorted((a, b) => b.length - a.length);
    const spellings = secrets.flatMap((secret) => {
      if (secret.length < DISTINCTIVE_LENGTH) return [`(?<!\\w)${literal(secret)}(?!\\w)`];
      return [...new Set([secret, encodeURIComponent(secret.toWellFormed())])].map(literal);
    });
    this.patterns = {
      text: new RegExp(spellings.join('|') || '(?!)', 'g'),
      bytes: new RegExp([ASCII_ESCAPE, ...secrets.map((secret) => literal(plainPart(secret)))].join('|')),
      validUntil: Math.min(...this.until.values()),
    };
    return this.patterns;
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
