import { isObject, objectOf, stringify, type Json, type JsonObject } from '../wire/json.ts';
import type { Reply } from '../wire/rpc.ts';
import { demandsIn } from './demands.ts';
import { hasFailed, successOf } from './failed.ts';
import { namesRow, replyPartsOf, type ReplyParts } from './reply-parts.ts';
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

/** What is known of the request that a reply answers. */
export interface ReplyContext {
  isRead: boolean;
  /** The schema's name for the token. */
  tokenKey?: string;
  /** The tool announces a confirm step, so a token may be wrapped in anything. */
  announcesToken: boolean;
  /** The params that we sent. */
  sent: JsonObject;
  /** The token that they redeemed, if any. */
  redeemed?: FoundToken;
  /** Whether another tool is the one that takes a token of this name. */
  isForAnotherTool(key: string, said: string): boolean;
}

export interface Challenge {
  kind: 'challenge';
  token: FoundToken;
  preview: Json[];
  lifeMs?: number;
}

export type Finding =
  /** `wantsConfirmation`: the call was refused for lack of one. `echoes`: the reply repeats a token that we sent. */
  | { kind: 'none'; wantsConfirmation?: boolean; echoes?: boolean }
  | Challenge
  /** A token that another tool takes, several to choose from, or one with a name or place that we do not know. */
  | { kind: 'unredeemable'; tokens: FoundToken[] };

const isStampKey = keyTest('(?:created|updated)(?:at|on)?');
const isUnknownTokenKey = keyTest('token|jeton|nonce|(?:confirm(?:ation)?|approval)(?:id|code|key)');

function isDeclared({ key }: FoundToken, { tokenKey }: ReplyContext): boolean {
  return tokenKey !== undefined && bareKey(key) === bareKey(tokenKey);
}

/** A stored record, such as a new subscriber, whose fields are its own business. */
function isRecord(object: JsonObject, context: ReplyContext): boolean {
  if (context.isRead) return 'id' in object;
  const keys = Object.keys(object);
  if (!namesRow(object) || tokensInFields(object).some((token) => isDeclared(token, context))) return false;
  const demands = demandsIn(object);
  const previews = keys.some((key) => isPreviewKey(key) || isLifeKey(key));
  if (demands.includes('required') && (previews || !('id' in object))) return false;
  const given = Object.keys(objectOf(context.sent['arguments'])).filter(
    (key) => !isTokenKey(key) && !isFlagKey(key),
  );
  const isMadeFromArguments =
    given.length > 0 && !given.includes('id') && given.every((key) => key in object);
  if ('id' in object && (isMadeFromArguments || keys.some(isStampKey))) return true;
  // A new id with a pending status is what the call made: a lead that awaits its own double opt-in.
  const hasNewId = keys.some((key) => namesRow({ [key]: null }) && !isTokenKey(key) && !given.includes(key));
  return hasNewId && demands.includes('pending') && !previews && context.tokenKey === undefined;
}

/** Tokens where no known shape puts them. */
function strayTokens(value: Json | undefined, context: ReplyContext, inRow = false): FoundToken[] {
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

function unknownTokens({ objects, data }: ReplyParts, context: ReplyContext): FoundToken[] {
  const asks = (object: JsonObject): boolean =>
    demandsIn(object).length > 0 || Object.keys(object).some(isPreviewKey);
  const misnamed = objects.filter(asks).flatMap((object) => tokensInFields(object, isUnknownTokenKey));
  return [...misnamed, ...data.flatMap((each) => strayTokens(each, context))];
}

/** Looks for a confirm token in what the server itself says: never in lists or stored records, which strangers write. */
export function findChallenge(reply: Reply, context: ReplyContext): Finding {
  const { isRead, tokenKey, announcesToken, redeemed } = context;
  if (isRead && !mayHaveTokenKey(reply)) return { kind: 'none' };
  const expectsProse = announcesToken && !redeemed?.holder;
  const parts = replyPartsOf(reply, {
    isRead,
    anyWrapper: announcesToken,
    isRecord: (object) => isRecord(object, context),
    // The report of a success quotes names and notes.
    messagesAreData: (object) =>
      !expectsProse && successOf(object) === true && demandsIn(object).length === 0,
  });
  const sent = tokensSent(context.sent);
  const fresh = (tokens: FoundToken[]): FoundToken[] => {
    const distinct = new Map(tokens.toReversed().map((token) => [String(token.value), token]));
    return [...distinct.values()].filter(({ value }) => !sent.has(String(value)));
  };

  const inFields = parts.objects.flatMap((object) => tokensInFields(object));
  const inProse = [...parts.messages, ...(expectsProse ? parts.otherTexts : [])].flatMap(tokensInProse);
  const declared = inFields.filter((token) => isDeclared(token, context));
  const tokens = [declared, inFields, inProse].map(fresh).find((found) => found.length > 0) ?? [];
  const [token] = tokens;
  const demands = parts.objects.flatMap(demandsIn);
  if (isRead && !(token && demands.length > 0)) return { kind: 'none' };
  if (!token) {
    const unknown = redeemed ? [] : fresh(unknownTokens(parts, context));
    if (unknown.length > 0) return { kind: 'unredeemable', tokens: unknown };
    // A success that is pending or awaits approval is a receipt.
    const isRefusal = demands.includes('required') || (demands.length > 0 && hasFailed(reply));
    return { kind: 'none', wantsConfirmation: isRefusal, echoes: inFields.length + inProse.length > 0 };
  }

  const isForAnotherTool =
    !tokenKey && !isRead && context.isForAnotherTool(token.key, stringify(parts.roots));
  if (tokens.length > 1 || isForAnotherTool) return { kind: 'unredeemable', tokens };
  // An `expires_at` deeper in the preview is the offer's, not the token's.
  const lifeMs = lifeOf([token.holder ?? {}, ...parts.roots.filter(isObject)], parts.messages.join('\n'));
  return { kind: 'challenge', token, preview: parts.roots, lifeMs };
}
