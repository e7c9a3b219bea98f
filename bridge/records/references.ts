import { singular } from '../../common/nouns.ts';
import { AMOUNT, DESTINATION, isChangeVerb, SETTING } from '../classify/verbs.ts';
import { isIdKey, oneOf, wordsOf } from '../classify/vocabulary.ts';
import { ExactNumber, isObject, type Json, type JsonObject } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';

/** A record that a call names. */
export interface RecordRef {
  /** In the singular, with spaces: `campaign`, `traffic source`. */
  kind: string;
  /** As text, so that 18 digits stay exact. */
  id: string;
  /** The argument that names it. */
  argument: string;
  /** The call acts on it. Others are only mentioned, as the offer that a campaign is given. */
  isSubject: boolean;
}

/** Those whose resources Trackily's protocol page names. */
export const DOCUMENTED_KINDS = ['campaign', 'offer', 'landing', 'flow'];

const LONGEST_ID = 100;
const OWN_FIELD = oneOf('name|nom|status|statut|state|etat|stats?|settings?|details?|link|lien');
const FILLER = /^(?:bulk|batch|mass|all|by|ids?|an?|the|force|hard|permanently|trackily)$/;

export function keyOf({ kind, id }: Pick<RecordRef, 'kind' | 'id'>): string {
  return `${kind} ${id}`;
}

/** `campaign`, for `campaign_id`, `campaignIds` or `id_campaign`. Empty for a bare `id`. */
export function kindNamedBy(key: string): string {
  return wordsOf(key.replace(/ID(s?)$/, 'Id$1'))
    .filter((word) => !/^(?:uu)?ids?$/.test(word))
    .map(singular)
    .join(' ');
}

/** A tool's name without its verbs: `campaign budget`, for `set_campaign_budget`. */
export function nounsOf(toolName: string): string[] {
  const words = wordsOf(toolName).filter((word) => !FILLER.test(word));
  const verb = Math.max(0, words.findIndex(isChangeVerb));
  return words.toSpliced(verb, 1).map(singular);
}

function idsIn(value: Json | undefined): string[] {
  const isId = (each: Json | undefined): boolean =>
    typeof each === 'number' || each instanceof ExactNumber || (typeof each === 'string' && each !== '');
  return [decodeJsonText(value ?? null)]
    .flat()
    .filter(isId)
    .map(String)
    .filter((id) => id.length <= LONGEST_ID);
}

function mentionedIn(value: Json | undefined, argument: string): RecordRef[] {
  if (Array.isArray(value)) return value.flatMap((each) => mentionedIn(each, argument));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    const kind = isIdKey(key) ? kindNamedBy(key) : '';
    return kind
      ? idsIn(member).map((id) => ({ kind, id, argument, isSubject: false }))
      : mentionedIn(member, argument);
  });
}

/** The records that a call names, its subjects first. `knownKinds` settles what a bare `id` is the id of. */
export function recordsNamedBy(toolName: string, args: JsonObject, knownKinds: string[] = []): RecordRef[] {
  const nouns = nounsOf(toolName);
  const place = (kind: string): number => ` ${nouns.join(' ')} `.indexOf(` ${kind} `);
  // A bare `id` is the campaign's in `set_campaign_budget`, but may be the note's in `delete_campaign_note`.
  const ownsId = (kind: string): boolean => {
    if (place(kind) < 0) return false;
    const rest = nouns
      .join(' ')
      .slice(place(kind) + kind.length)
      .trim();
    const last = nouns.at(-1) ?? '';
    return (
      rest === '' ||
      [AMOUNT, DESTINATION, OWN_FIELD].some((words) => words.test(last)) ||
      Object.keys(args).some((key) => kindNamedBy(key) === rest)
    );
  };
  const ownKind = (): string =>
    knownKinds.filter(ownsId).sort((a, b) => place(b) - place(a))[0] ?? nouns.join(' ');
  const named = Object.keys(args)
    .filter(isIdKey)
    .map((argument) => ({ argument, kind: kindNamedBy(argument) || ownKind() }))
    .filter(({ kind }) => kind !== '');
  // In `update_campaign_rule` the last noun is the subject. `set_budget` has none, and acts on the one record that it names.
  const [inName] = named.filter(({ kind }) => place(kind) >= 0).sort((a, b) => place(b.kind) - place(a.kind));
  const creates = /^(?:create|add|new|creer|ajouter)$/.test(wordsOf(toolName)[0] ?? '');
  const subject = inName ?? (named.length === 1 && !creates ? named[0] : undefined);
  const refs = [
    ...named.flatMap((each) =>
      idsIn(args[each.argument]).map((id) => ({ ...each, id, isSubject: each === subject })),
    ),
    ...Object.keys(args).flatMap((argument) => mentionedIn(args[argument], argument)),
  ].sort((a, b) => Number(b.isSubject) - Number(a.isSubject));
  const seen = new Set<string>();
  return refs.filter((ref) => !seen.has(keyOf(ref)) && seen.add(keyOf(ref)));
}

export function setsFields(toolName: string): boolean {
  // The "set" of an ad set is no verb.
  return wordsOf(toolName).some(
    (word, at, words) => SETTING.test(word) && !(word === 'set' && words[at - 1] === 'ad'),
  );
}
