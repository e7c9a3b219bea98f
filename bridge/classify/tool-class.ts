import type { ToolClass } from '../../common/rules.ts';
import { objectOf, textOf, type JsonObject } from '../wire/json.ts';
import {
  ALSO_A_NOUN,
  AMOUNT,
  CONJUNCTION,
  DESTINATION,
  DESTROYING,
  isChangeVerb,
  PLACE,
  READING,
  STARTING,
} from './verbs.ts';
import {
  anyOf,
  hasKey,
  isActionKey,
  isFlagKey,
  isStateOrFlagKey,
  isTokenKey,
  oneOf,
  propertiesOf,
  TOKEN_NAME,
  wordsOf,
} from './vocabulary.ts';

/** Restoring an archived item loses nothing; restoring one of these overwrites what is there. */
const WHOLE_COPY = oneOf('backup|snapshot|database|db|dump|checkpoint|version|defaults');
const CODE = oneOf('sql|shell|script|eval|evaluate|exec');
const NAMES_CONFIRMATION = anyOf(TOKEN_NAME, /\b(?:tier|niveau)[\s\u2010-\u2015_-]?(?:2|ii)\b/);
const BEFORE_THE_VERB = oneOf('this|the|a|tool|use|used|it|to|will|can|[a-z]+ly|cet?|outil|permet|de?|sert');
const DETERMINER = oneOf('an?|the|all|one|every|each|les?|la|l|une?|des');
const OPENING_LENGTH = 200;

export function describesConfirmation(definition: JsonObject): boolean {
  return NAMES_CONFIRMATION.test(textOf(definition['description']));
}

/** "Permanently deletes a campaign" gives `delete`, and "Returns and clears it" gives `return` and `clear`. */
function openingVerbs(definition: JsonObject, name: string[]): string[] {
  const words = wordsOf(textOf(definition['description']).slice(0, OPENING_LENGTH));
  const start = words.findIndex((word) => isChangeVerb(word) || !BEFORE_THE_VERB.test(word));
  const [first = '', next = '', third = ''] = words.slice(Math.max(start, 0));
  const stem = (word: string): string =>
    [word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')].find(isChangeVerb) ??
    word.replace(/s$/, '');
  // "Drop-off rate by step" only repeats the noun of `get_drop_off_rate`.
  const isNoun =
    ALSO_A_NOUN.test(stem(first)) && name.slice(1).map(stem).includes(stem(first)) && !DETERMINER.test(next);
  if (isNoun) return [];
  return (CONJUNCTION.test(next) ? [first, third] : [first]).map(stem);
}

/** A reading verb opens or ends the name, and no word of it stands as a verb of change. */
function isReadName(definition: JsonObject, name: string[], opening: string[]): boolean {
  const [first = '', second = ''] = name;
  if (!READING.test(first)) {
    // `mailing_list {action}` manages a list.
    const takesAction = Object.keys(propertiesOf(definition)).some(isActionKey);
    return (
      READING.test(name.at(-1) ?? '') &&
      !takesAction &&
      !name.some((word) => isChangeVerb(word) || CONJUNCTION.test(word))
    );
  }
  if (
    name.includes('then') ||
    name.includes('puis') ||
    (CONJUNCTION.test(second) && !READING.test(name[2] ?? ''))
  )
    return false;
  const firstMayBeNoun = ALSO_A_NOUN.test(first) && !READING.test(opening[0] ?? '');
  const standsAsVerb = (word: string, position: number): boolean =>
    !ALSO_A_NOUN.test(word) ||
    CONJUNCTION.test(name[position - 1] ?? '') ||
    (position === 1 && firstMayBeNoun && !PLACE.test(word));
  return !name.some((word, position) => isChangeVerb(word) && standsAsVerb(word, position));
}

function isRead(definition: JsonObject, name: string[], opening: string[]): boolean {
  const { readOnlyHint, destructiveHint } = objectOf(definition['annotations']);
  if (destructiveHint === true || readOnlyHint === false) return false;
  if (isReadName(definition, name, opening) && !opening.some(isChangeVerb)) return true;
  // The hint is believed of `run_report`, but not of `delete_campaign`.
  const destroys = (word: string, position: number): boolean =>
    DESTROYING.test(word) && (position === 0 || !ALSO_A_NOUN.test(word));
  return readOnlyHint === true && !name.some(destroys) && !opening.some(destroys);
}

/** A tool that is not known to read is at least a change. */
export function classOf(definition: JsonObject): ToolClass {
  if (Object.keys(propertiesOf(definition)).some(isTokenKey)) return 'two-step';
  const name = wordsOf(textOf(definition['name']));
  const opening = openingVerbs(definition, name);
  const schema = definition['inputSchema'];
  if (hasKey(schema, (key) => isTokenKey(key) || isFlagKey(key))) return 'destructive';
  if (isRead(definition, name, opening)) return 'read';
  const destructive =
    objectOf(definition['annotations'])['destructiveHint'] === true ||
    hasKey(schema, isStateOrFlagKey) ||
    describesConfirmation(definition) ||
    [...name, ...opening].some((word) => DESTROYING.test(word)) ||
    name.some((word) => CODE.test(word)) ||
    (name.includes('restore') && name.some((word) => WHOLE_COPY.test(word)));
  if (destructive) return 'destructive';
  return name.some((word) => AMOUNT.test(word) || DESTINATION.test(word) || STARTING.test(word))
    ? 'costly'
    : 'change';
}

const GRAVITY: ToolClass[] = ['read', 'change', 'costly', 'two-step', 'destructive'];

export function isGraver(toolClass: ToolClass, than: ToolClass): boolean {
  return GRAVITY.indexOf(toolClass) > GRAVITY.indexOf(than);
}
