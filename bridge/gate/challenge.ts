import { ExactNumber, RawJson, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { failed, type Reply } from '../wire/rpc.ts';
import { ASCII_ESCAPE } from '../wire/secrets.ts';
import { ownWordsOf, type OwnWords } from './own-words.ts';
import { bareKey, isTokenKey, TOKEN_NAME } from './vocabulary.ts';

export interface ChallengeContext {
  /** A read's prose is data, and is never searched. */
  isRead: boolean;
  /** The tool's schema declares a confirm token. */
  declaresToken: boolean;
  /** The params that we sent, token included. A value from them is an echo. */
  sent: JsonObject;
  /** Whether another tool is the one that takes a token of this name. */
  redeemedElsewhere: (key: string, said: string) => boolean;
}

export interface FoundToken {
  key: string;
  value: string | number | ExactNumber;
}

export type Finding =
  | { kind: 'none' }
  | { kind: 'challenge'; token: FoundToken; preview: Json[]; lifeMs?: number }
  /** A token that another tool takes, or several to choose from. */
  | { kind: 'unredeemable'; tokens: FoundToken[] }
  /** Confirmation is demanded, with no token that we know. `certain`: by a flag or an error, not just by wording. */
  | { kind: 'demand'; certain: boolean };

const NONE: Finding = { kind: 'none' };
const MIN_TOKEN_LENGTH = 4;
const MAX_TOKEN_LENGTH = 8192;

const DEMAND =
  '(?:(?:requires?|needs?|awaiting|pending)(?:user|human)?(?:confirm(?:ation)?|approval)|(?:confirm(?:ation)?|approval)(?:required|needed|pending|requise|necessaire)|(?:requiert|necessite|enattentede)confirmation|aconfirmer)';
const DEMAND_WORD = new RegExp(`^(?:e|err|error)?${DEMAND}$`);
const STATUS_KEY =
  /^(?:status|statut|state|etat|code|errorcode|error|erreur|type|kind|reason|result|outcome)$/;
const DEMAND_PROSE =
  /confirmation\s(?:is\s|est\s)?(?:required|needed|requise|n[ée]cessaire|obligatoire)|(?:requires?|needs?|awaiting)\s(?:\w+\s)?(?:confirmation|approval)|(?:n[ée]cessite|requiert|exige|demande|attente\sde)\s(?:\S+\s)?confirmation|confirmation_required|requires_confirmation/i;
export const CALL_AGAIN =
  /\b(?:call|run|invoke|send|submit)\b[^.\n]{0,60}\bagain\b|\bre-?(?:call|run|invoke|send|submit|issue|try)\b|\brepeat\s(?:the|this)\b|\bto\s(?:confirm|proceed|execute)\b|\b(?:r[ée]?appel|relan[cç]|renvo[iy]|r[ée]ex[ée]cut|r[ée]p[ée]t)e[rz]?\b|\bpour\s(?:confirmer|continuer|ex[ée]cuter|valider)\b|(?:à|de)\snouveau/i;
const TOKEN_IN_PROSE = new RegExp(
  String.raw`(?<![\w?&])(${TOKEN_NAME})\b[\\"'\x60*]{0,4}\s{0,4}(?:(?:is|est|suivant|set\sto|of|value|parameter)\s{0,4}){0,2}([:=]{0,1})[\s*]{0,8}([\\"'\x60«“]{0,3})\s?([\w][\w.~+/=:|-]{${MIN_TOKEN_LENGTH - 1},${MAX_TOKEN_LENGTH}})`,
  'gi',
);
/** A read's result can be megabytes of rows, and is parsed only if its bytes could name a token. */
const MAY_NAME_TOKEN = new RegExp(`${TOKEN_NAME}|${ASCII_ESCAPE}`, 'i');

export function isDemandKey(key: string): boolean {
  return DEMAND_WORD.test(bareKey(key));
}

export function isStatusKey(key: string): boolean {
  return STATUS_KEY.test(bareKey(key));
}

export const LIFE_KEY =
  /^(?:(?:confirm(?:ation)?)?token)?(?:expires?(?:in|at|dans)?|expiration|expiry|ttl|validfor|validite)(?:seconds?|secondes?|secs?|s|ms|minutes?)?$/;

/** A stored record, such as a new subscriber, whose fields are its own business. */
function isRecord(object: JsonObject): boolean {
  return (
    'id' in object && Object.keys(object).some((key) => /^(?:created|updated)(?:at|on)?$/.test(bareKey(key)))
  );
}

function demandsByFlag(object: JsonObject, sentText: string): boolean {
  return Object.entries(object).some(([key, value]) => {
    if (value === true || value === 1) return isDemandKey(key) && !sentText.includes(JSON.stringify(key));
    return typeof value === 'string' && value.length < 64 && isStatusKey(key) && isDemandKey(value);
  });
}

function tokensInFields(object: JsonObject): FoundToken[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const scalar = typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber;
    const length = scalar ? String(value).length : 0;
    return scalar && isTokenKey(key) && length >= MIN_TOKEN_LENGTH && length <= MAX_TOKEN_LENGTH
      ? [{ key, value }]
      : [];
  });
}

function tokensInProse(text: string): FoundToken[] {
  return [...text.matchAll(TOKEN_IN_PROSE)].flatMap(([, key = '', sign, quote, word = '']) => {
    let value = word;
    while (!quote && /[.:|]$/.test(value)) value = value.slice(0, -1);
    // "the confirm_token parameter" and "confirm_token: required" name no value.
    const isWord = /^[A-Za-z][a-z]{0,14}$/.test(value);
    return value.length < MIN_TOKEN_LENGTH || (isWord && !(sign && quote)) ? [] : [{ key, value }];
  });
}

function lifeOf({ objects, prose }: OwnWords): number | undefined {
  for (const [key, value] of objects.flatMap((object) => Object.entries(object))) {
    const name = bareKey(key);
    if (!LIFE_KEY.test(name)) continue;
    const amount = Number(String(value));
    const unit = name.endsWith('ms') ? 1 : name.includes('minute') ? 60_000 : 1000;
    if (amount > 0 && amount < 1e9) return amount * unit;
    // The server's clock may be off, so a moment that is already upon us says nothing.
    const left = (amount > 0 ? amount * (amount < 1e12 ? 1000 : 1) : Date.parse(textOf(value))) - Date.now();
    if (left > 10_000) return left;
  }
  const [, amount, unit] =
    /(?:expire|valid|valable)[^.\d\n]{0,20}(\d{1,5})\s?(s|min)/i.exec(prose.join('\n')) ?? [];
  return amount ? Number(amount) * (unit?.toLowerCase() === 'min' ? 60_000 : 1000) : undefined;
}

function mayNameToken(reply: Reply): boolean {
  return Object.entries(reply.result ?? reply.error).some(([key, member = null]) => {
    return (
      isTokenKey(key) ||
      MAY_NAME_TOKEN.test(member instanceof RawJson ? member.bytes.toString('latin1') : stringify(member))
    );
  });
}

/** A challenge is a token, plus either a demand for confirmation or a schema that declares that token. */
export function findChallenge(reply: Reply, context: ChallengeContext): Finding {
  if (context.isRead && !mayNameToken(reply)) return NONE;
  const words = ownWordsOf(reply);
  const sentText = stringify(context.sent);
  const objects = context.declaresToken ? words.objects : words.objects.filter((object) => !isRecord(object));
  const prose = context.isRead ? [] : words.prose;
  const fresh = (tokens: FoundToken[]): FoundToken[] => {
    const unechoed = tokens.filter(({ value }) => !sentText.includes(stringify(value).replace(/^"|"$/g, '')));
    return [...new Map(unechoed.toReversed().map((token) => [String(token.value), token])).values()];
  };
  const inFields = fresh(objects.flatMap(tokensInFields));
  const tokens = inFields.length > 0 ? inFields : fresh(prose.flatMap(tokensInProse));

  const byFlag = objects.some((object) => demandsByFlag(object, sentText));
  const said = prose.join('\n');
  const [token, other] = tokens;
  if (!token) {
    if (context.isRead) return NONE;
    const [asks, again] = [DEMAND_PROSE.test(said), CALL_AGAIN.test(said)];
    const byWording = context.declaresToken
      ? asks || (again && !failed(reply))
      : again && /confirm/i.test(said);
    return byFlag || byWording || (asks && failed(reply))
      ? { kind: 'demand', certain: byFlag || failed(reply) }
      : NONE;
  }
  const elsewhere =
    !context.declaresToken && !context.isRead && context.redeemedElsewhere(token.key, stringify(words.roots));
  const previews =
    !context.isRead &&
    objects.some((object) => Object.keys(object).some((key) => /^(?:preview|apercu)$/.test(bareKey(key))));
  const demanded =
    byFlag ||
    previews ||
    DEMAND_PROSE.test(said) ||
    CALL_AGAIN.test(said) ||
    (!context.isRead && failed(reply));
  if (!context.declaresToken && !demanded && !elsewhere) return NONE;
  if (other || elsewhere) return { kind: 'unredeemable', tokens };
  return { kind: 'challenge', token, preview: words.roots, lifeMs: lifeOf(words) };
}
