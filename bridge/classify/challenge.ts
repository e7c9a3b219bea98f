import { isObject, objectOf, stringify, without, type Json, type JsonObject } from '../wire/json.ts';
import { failed, type Reply } from '../wire/rpc.ts';
import {
  demandOf,
  demandsIn,
  reportsSuccess,
  SAYS_CALL_AGAIN,
  SAYS_CONFIRMATION_IS_NEEDED,
  SAYS_PREVIEW,
  SAYS_SET_THE_FLAG,
  SAYS_TO_CONFIRM,
} from './demands.ts';
import { namesRow, ownWordsOf, type OwnWords } from './reply-parts.ts';
import {
  isLifeKey,
  lifeOf,
  mayHaveTokenKey,
  tokensInFields,
  tokensInProse,
  tokensSent,
  type FoundToken,
} from './tokens.ts';
import { bareKey, isFlagKey, isPreviewKey, isTokenKey, keyTest } from './vocabulary.ts';

/** What is known of the call that a reply answers. */
export interface ChallengeContext {
  isRead: boolean;
  /** The schema's properties, its name for the token, and its name for a confirm flag that we have not set. */
  fields: JsonObject;
  tokenKey?: string;
  flagKey?: string;
  /** The tool's description names a confirm token. */
  describesToken: boolean;
  /** Its schema or description tells of a confirm step of any kind. */
  announcesConfirmation: boolean;
  /** The params that we sent. */
  sent: JsonObject;
  /** The challenge that they answered, if they were a redemption. */
  redeeming?: Challenge;
  /** Whether another tool is the one that takes a token of this name. */
  redeemedElsewhere(key: string, said: string): boolean;
}

export interface Challenge {
  kind: 'challenge';
  token: FoundToken;
  preview: Json[];
  /** The reply asks for confirmation, and does not merely hold the declared token. */
  demanded: boolean;
  /** False if it could be a stranger's words, quoted in the report of a change that has run. */
  certain: boolean;
  lifeMs?: number;
}

export type Finding =
  | { kind: 'none' }
  | Challenge
  /** A token that another tool takes, several to choose from, or one in a place that we do not know. */
  | { kind: 'unredeemable'; tokens: FoundToken[]; certain: boolean }
  /** Confirmation is demanded, with no token that we know. `certain`: it proves that the call did not run. */
  | { kind: 'demand'; certain: boolean };

const NONE: Finding = { kind: 'none' };
const isStampKey = keyTest('(?:created|updated)(?:at|on)?');
const isUnknownTokenKey = keyTest('token|jeton|nonce|(?:confirm(?:ation)?|approval)(?:id|code|key)');

function looksLikePreview(object: JsonObject): boolean {
  return Object.keys(object).some((key) => isPreviewKey(key) || isLifeKey(key));
}

function isDeclared({ key }: FoundToken, { tokenKey }: ChallengeContext): boolean {
  return tokenKey !== undefined && bareKey(key) === bareKey(tokenKey);
}

/** A stored record, such as a new subscriber, whose fields are its own business. */
function isRecord(object: JsonObject, context: ChallengeContext): boolean {
  if (!('id' in object)) return false;
  if (context.isRead) return true;
  if (tokensInFields(object).some((token) => isDeclared(token, context))) return false;
  if (demandsIn(object).includes('required') && looksLikePreview(object)) return false;
  const given = Object.keys(objectOf(context.sent['arguments'])).filter(
    (key) => !isTokenKey(key) && !isFlagKey(key),
  );
  const madeFromArguments = given.length > 0 && !given.includes('id') && given.every((key) => key in object);
  return madeFromArguments || Object.keys(object).some(isStampKey);
}

function ownWords(reply: Reply, context: ChallengeContext): OwnWords {
  const { isRead, tokenKey, describesToken, redeeming, fields, sent } = context;
  const expectsToken = tokenKey !== undefined || describesToken;
  const expectsProse = expectsToken && !redeeming?.token.holder;
  const words = ownWordsOf(reply, {
    isRead,
    anyWrapper: expectsToken,
    isRecord: (object) => isRecord(object, context),
    // The report of a success quotes names and notes.
    textIsData: (text) => !expectsProse && !failed(reply) && reportsSuccess(text),
    messagesAreData: (object) =>
      !expectsProse && (object['success'] ?? object['ok']) === true && demandsIn(object).length === 0,
  });
  // A tool may have a `requires_confirmation` setting of its own, or repeat a status that it was given.
  const given = objectOf(sent['arguments']);
  const isSetting = (object: JsonObject) => (key: string) =>
    key in fields &&
    (object[key] === true || object[key] === given[key]) &&
    demandOf(key, object[key]) !== undefined;
  const objects = words.objects.map((object) => without(object, isSetting(object)));
  return { ...words, objects, otherTexts: expectsProse ? words.otherTexts : [] };
}

/** Tokens where no known shape puts them. They are never redeemed, and the reply that holds them is withheld. */
function strayTokens(value: Json | undefined, context: ChallengeContext, inRow = false): FoundToken[] {
  const declares = context.tokenKey !== undefined;
  if (typeof value === 'string') return declares && !inRow ? tokensInProse(value) : [];
  if (Array.isArray(value)) return declares ? value.flatMap((each) => strayTokens(each, context, inRow)) : [];
  if (!isObject(value) || (!declares && 'id' in value)) return [];
  const isRow = inRow || 'id' in value;
  const demands = demandsIn(value).includes('required');
  const here = tokensInFields(value).filter((token) => isDeclared(token, context) || (demands && !isRow));
  const within = declares || !namesRow(value) ? Object.values(value) : [];
  return [...here, ...within.flatMap((member) => strayTokens(member, context, isRow))];
}

function demandWithoutToken(reply: Reply, words: OwnWords, context: ChallengeContext): Finding {
  const said = words.messages.join('\n');
  const awaitsPreview = context.tokenKey !== undefined && !context.redeeming;
  const demands = words.objects.flatMap(demandsIn);
  const [needed, again] = [SAYS_CONFIRMATION_IS_NEEDED.test(said), SAYS_CALL_AGAIN.test(said)];
  const wantsFlag = context.flagKey !== undefined && !context.redeeming && SAYS_SET_THE_FLAG.test(said);
  if (demands.includes('required') || wantsFlag || (needed && failed(reply)))
    return { kind: 'demand', certain: true };
  const offersMore = words.objects.some(
    (each) => looksLikePreview(each) || Object.keys(each).some(isUnknownTokenKey),
  );
  const readsAsPreview =
    offersMore || needed || again || SAYS_TO_CONFIRM.test(said) || SAYS_PREVIEW.test(said);
  const suspect =
    (demands.length > 0 && (offersMore || awaitsPreview)) ||
    (again && /confirm/i.test(said)) ||
    (needed && /\b(?:token|jeton|code)\b/i.test(said)) ||
    (awaitsPreview && readsAsPreview && !failed(reply));
  return suspect ? { kind: 'demand', certain: failed(reply) } : NONE;
}

function isDemanded(reply: Reply, { objects, messages, otherTexts }: OwnWords, isRead: boolean): boolean {
  if (objects.some((object) => demandsIn(object).length > 0)) return true;
  if (isRead) return false;
  const said = [...messages, ...otherTexts].join('\n');
  return (
    failed(reply) ||
    objects.some((object) => Object.keys(object).some(isPreviewKey)) ||
    SAYS_CONFIRMATION_IS_NEEDED.test(said) ||
    SAYS_CALL_AGAIN.test(said) ||
    (SAYS_TO_CONFIRM.test(said) && /token|jeton/i.test(said))
  );
}

/** Rule 3. A challenge is a token, plus either a demand for confirmation or a schema that declares that token. */
export function findChallenge(reply: Reply, context: ChallengeContext): Finding {
  const { isRead, tokenKey, redeeming } = context;
  if (isRead && !mayHaveTokenKey(reply)) return NONE;
  const words = ownWords(reply, context);
  const echoes = tokensSent(context.sent);
  const fresh = (tokens: FoundToken[]): FoundToken[] => {
    const distinct = new Map(tokens.toReversed().map((token) => [String(token.value), token]));
    return [...distinct.values()].filter(({ value }) => !echoes.has(String(value)));
  };

  const inFields = fresh(words.objects.flatMap(tokensInFields));
  const declared = inFields.filter((token) => isDeclared(token, context));
  const inProse = (): FoundToken[] => fresh([...words.messages, ...words.otherTexts].flatMap(tokensInProse));
  const tokens = [declared, inFields].find((found) => found.length > 0) ?? inProse();
  const [token] = tokens;
  if (!token) {
    if (isRead) return NONE;
    const demand = demandWithoutToken(reply, words, context);
    const strays = redeeming ? [] : fresh(words.data.flatMap((data) => strayTokens(data, context)));
    if (strays.length === 0) return demand;
    return { kind: 'unredeemable', tokens: strays, certain: demand.kind === 'demand' && demand.certain };
  }

  const demanded = isDemanded(reply, words, isRead);
  const elsewhere = !tokenKey && !isRead && context.redeemedElsewhere(token.key, stringify(words.roots));
  if (!tokenKey && !demanded && !elsewhere) return NONE;
  if (tokens.length > 1 || elsewhere) return { kind: 'unredeemable', tokens, certain: true };
  // An `expires_at` deeper in the preview is the offer's, not the token's.
  const lifeMs = lifeOf([token.holder ?? {}, ...words.roots.filter(isObject)], words.messages.join('\n'));
  const inPlainText = !token.holder || words.roots.some((root) => typeof root === 'string');
  const certain = isRead || context.announcesConfirmation || failed(reply) || !inPlainText;
  return { kind: 'challenge', token, preview: words.roots, demanded, certain, lifeMs };
}
