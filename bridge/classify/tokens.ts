import {
  ExactNumber,
  isObject,
  mayHold,
  RawJson,
  stringify,
  textOf,
  type Json,
  type JsonObject,
} from '../wire/json.ts';
import type { Reply } from '../wire/rpc.ts';
import { bareKey, isTokenKey, keyTest, TOKEN_NAME } from './vocabulary.ts';

export interface FoundToken {
  key: string;
  value: string | number | ExactNumber;
  /** The object whose member it is. A token in prose has none. */
  holder?: JsonObject;
}

/** Anything shorter could not be hidden without mangling ordinary text. */
const MIN_TOKEN_LENGTH = 4;

const TOKEN_IN_PROSE = new RegExp(
  [
    // Not as the parameter of a link.
    String.raw`(?<![\w?&])(?<key>${TOKEN_NAME.source})\b`,
    /[\\"'`*]{0,4}\s{0,4}(?:\([^()\n]{0,60}\)\s{0,4})?/.source,
    /(?:(?:is|est|suivant|set\sto|of|value|parameter)\b\s{0,4}){0,2}/.source,
    /(?<sign>[:=]?)[\s*]{0,8}/.source,
    /(?:\\{0,3}["'`«“]\s?(?<quoted>[^\s"'`»”\\]+)|(?<bare>[\w+/-](?:[\w.~+/=:|-]*[\w~+/=-])?))/.source,
  ].join(''),
  'gi',
);

/** A key's closing quote is escaped once in `content`, and never elsewhere. In a stranger's text it is escaped more. */
const KEY_IN_CONTENT = new RegExp(String.raw`(?:${TOKEN_NAME.source})\\(?:"|u0022)`, 'i');
const KEY_ELSEWHERE = new RegExp(`(?:${TOKEN_NAME.source})"`, 'i');

/** Spares a read's result, which can be megabytes of rows, from being parsed. */
export function mayHaveTokenKey(reply: Reply): boolean {
  return Object.entries(reply.result ?? reply.error).some(([key, member = null]) => {
    const pattern = key === 'content' ? KEY_IN_CONTENT : KEY_ELSEWHERE;
    return isTokenKey(key) || mayHold(member instanceof RawJson ? member : stringify(member), pattern);
  });
}

export function tokensInFields(holder: JsonObject, isNamed = isTokenKey): FoundToken[] {
  return Object.entries(holder).flatMap(([key, value]) => {
    const scalar = typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber;
    return scalar && String(value).length >= MIN_TOKEN_LENGTH && isNamed(key) ? [{ key, value, holder }] : [];
  });
}

export function tokensInProse(text: string): FoundToken[] {
  return [...text.matchAll(TOKEN_IN_PROSE)].flatMap(({ groups = {} }) => {
    const { key = '', sign, quoted, bare = '' } = groups;
    const value = quoted ?? bare;
    // "confirm_token: required" and "the confirm_token single-use value" name no token.
    const wording = sign ? !quoted && /^[A-Z]?[a-z]{1,14}$/.test(value) : /^[A-Z]?[a-z_-]{1,20}$/.test(value);
    return wording || value.length < MIN_TOKEN_LENGTH ? [] : [{ key, value }];
  });
}

/** Whatever in our own request could come back looking like a token. */
export function tokensSent(sent: Json | undefined, found = new Set<string>()): Set<string> {
  const here = typeof sent === 'string' ? tokensInProse(sent) : isObject(sent) ? tokensInFields(sent) : [];
  for (const { value } of here) found.add(String(value));
  if (isObject(sent) || Array.isArray(sent))
    for (const member of Object.values(sent)) tokensSent(member, found);
  return found;
}

export const isLifeKey = keyTest(
  [
    '(?:(?:confirm(?:ation)?)?token)?',
    '(?:expires?(?:in|at|dans)?|expiration|expiry|ttl|validfor|validite)',
    '(?:seconds?|secondes?|secs?|s|ms|minutes?)?',
  ].join(''),
);

/** Only of the token itself: "valid for 5 minutes" could as well be said of an offer. */
const LIFE_IN_PROSE =
  /\b(?:token|jeton|confirmation)\b[\s(,]{1,3}(?:(?:is|will|est)\s)?(?:expires?\s(?:in|dans)|valid\sfor|valable(?:\spendant)?)\s(\d{1,5})\s?(s|sec(?:onde?)?s?|min(?:ute)?s?)\b/i;
/** The server's clock may be off, so a moment that is already upon us says nothing. */
const CLOCK_SKEW_MS = 10_000;

/** How long the token lives, in milliseconds: as a duration, a Unix time or a date. */
export function lifeOf(objects: JsonObject[], prose: string): number | undefined {
  for (const [key, value] of objects.flatMap((object) => Object.entries(object))) {
    if (!isLifeKey(key)) continue;
    const amount = isObject(value) || Array.isArray(value) ? NaN : Number(String(value));
    const unit = bareKey(key).endsWith('ms') ? 1 : bareKey(key).includes('minute') ? 60_000 : 1000;
    if (amount > 0 && amount < 1e9) return amount * unit;
    const moment = amount > 0 ? amount * (amount < 1e12 ? 1000 : 1) : Date.parse(textOf(value));
    if (moment - Date.now() > CLOCK_SKEW_MS) return moment - Date.now();
  }
  const [, amount, unit = ''] = LIFE_IN_PROSE.exec(prose) ?? [];
  return Number(amount) * (/min/i.test(unit) ? 60_000 : 1000) || undefined;
}
