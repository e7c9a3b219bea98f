import { readQuantity } from '../../common/numbers.ts';
import type { ToolClass } from '../../common/rules.ts';
import { isObject, numberOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';
import { isGraver } from './tool-class.ts';
import { AMOUNT, DESTINATION, DESTROYING, STARTING } from './verbs.ts';
import { isActionKey, isAddress, isIdKey, isLabelKey, keyTest, oneOf, wordsOf } from './vocabulary.ts';

/** A scalar of the arguments, under the nearest key. */
interface Leaf {
  key: string;
  value: Json;
  inList: boolean;
  /** It stands for a nested object, whose own leaves follow. */
  isHolder?: boolean;
}

const isCodeKey = keyTest(
  '(?:raw)?sql(?:query|statement)?|statements?|script|shell|command|cmd|javascript|eval|expression',
);
/** These take an action or a field's name as their value: `{"field": "daily_budget", "value": 900}`. */
const isSelectorKey = keyTest(
  'field|key|property|setting|attribute|path|champ|mode|type|status|state|statut|etat',
);
const WRITING_SQL =
  /(?:^|[;)]|\*\/)\s{0,64}(?:drop\s+(?:table|database|schema|index|view|user)|truncate\s+\S+\s*(?:;|$)|truncate\s+table|delete\s+from|insert\s+into|alter\s+table|create\s+table|update\s+\S{1,128}\s+set)\b/im;
const READING_SQL = /^\s{0,64}select\s[^]{1,2000}\sfrom\s/i;
const REMOVED = oneOf('deleted|removed|purged|erased|supprimee?');
const RUNNING = oneOf('active|actif|enabled|running|live|status|state|statut|paused');
const STOPPED = /^(?:paused?|stopped|inacti(?:ve|f)|disabled|archived|off|draft|en pause)$/i;
const NOT_AN_AMOUNT = oneOf(
  '(?:day|hour|minute|second|jour|heure)s?|year|month|position|order|priority|version|page',
);
/** In `max_leads_per_day`, the day is not what is counted. */
const RATE = oneOf('per|par');
const LONGEST_WORDED = 200;

/** Also looks into JSON that was sent as a string. */
export function leavesOf(value: Json | undefined, key = '', inList = false, leaves: Leaf[] = []): Leaf[] {
  const decoded = decodeJsonText(value ?? null);
  if (Array.isArray(decoded)) {
    for (const element of decoded) leavesOf(element, key, true, leaves);
  } else if (isObject(decoded)) {
    // The key of a nested object counts too, as in `{"delete": {"id": 1}}`.
    if (key !== '') leaves.push({ key, value: true, inList, isHolder: true });
    for (const name of Object.keys(decoded)) leavesOf(decoded[name], name, false, leaves);
  } else {
    leaves.push({ key, value: decoded, inList });
  }
  return leaves;
}

/** The words of a leaf that say what is done: its key's, and its value's if that selects an action or a field. */
function wordsIn({ key, value }: Leaf): string[] {
  const selects = isActionKey(key) || isSelectorKey(key);
  return [key, selects ? textOf(value) : ''].flatMap((text) => wordsOf(text.slice(0, LONGEST_WORDED)));
}

function carriesCode({ key, value }: Leaf): boolean {
  const text = textOf(value);
  const looksLikeCode = key === 'code' && /[(;=]/.test(text);
  return text !== '' && (isCodeKey(key) || looksLikeCode || READING_SQL.test(text) || WRITING_SQL.test(text));
}

function destroys(leaf: Leaf): boolean {
  return leaf.value !== false && wordsIn(leaf).some((word) => DESTROYING.test(word) || REMOVED.test(word));
}

function startsSpending(leaf: Leaf): boolean {
  const words = wordsIn(leaf);
  const isOff = leaf.value === words.includes('paused') || STOPPED.test(textOf(leaf.value));
  return !isOff && words.some((word) => STARTING.test(word) || RUNNING.test(word));
}

/** A number is taken for an amount unless its key says otherwise. */
function isAmount({ key, value, inList }: Leaf): boolean {
  const text = inList ? '' : textOf(value);
  const isNumber =
    numberOf(value) !== undefined ||
    /^[-+$€£]?\d[\d\s.,]{0,30}[%$€£]?$/.test(text) ||
    readQuantity(text).unit !== undefined;
  if (!isNumber || isIdKey(key) || isLabelKey(key)) return false;
  const words = wordsOf(key);
  return words.some((word) => RATE.test(word)) || !words.some((word) => NOT_AN_AMOUNT.test(word));
}

/** What a change puts at stake, going by its name and its arguments. */
export interface Stakes {
  deletes: boolean;
  starts: boolean;
  /** It gives an address, or moves traffic in some other way than by an amount. */
  redirects: boolean;
  /** The key of each amount that it gives. */
  amountKeys: string[];
  /** Also true of `double_budget`, which gives none. */
  touchesAmount: boolean;
}

export function stakesOf(toolName: string, args: JsonObject, all = leavesOf(args)): Stakes {
  const name = wordsOf(toolName);
  const leaves = all.filter(({ key }) => !isIdKey(key));
  const has = (pattern: RegExp, words: string[]): boolean => words.some((word) => pattern.test(word));
  // Any number given to an existing record counts, so that a word we do not know cannot slip past a rule.
  const namesRecord = leaves.length < all.length;
  const amountKeys = leaves
    .filter((leaf) => !leaf.isHolder && (has(AMOUNT, wordsOf(leaf.key)) || (namesRecord && isAmount(leaf))))
    .map(({ key }) => key);
  return {
    deletes: has(DESTROYING, name) || all.some((leaf) => leaf.value !== null && destroys(leaf)),
    starts: has(STARTING, name) || leaves.some(startsSpending),
    redirects:
      has(DESTINATION, name) ||
      leaves.some((leaf) => isAddress(textOf(leaf.value)) || has(DESTINATION, wordsIn(leaf))),
    amountKeys,
    touchesAmount:
      amountKeys.length > 0 || has(AMOUNT, name) || leaves.some((leaf) => has(AMOUNT, wordsIn(leaf))),
  };
}

/** A read's arguments are filters, so only code, or a switch such as `delete_after: true`, makes it more. */
function spoilsRead(leaf: Leaf, definition: JsonObject): boolean {
  if (leaf.value === true) return DESTROYING.test(wordsOf(leaf.key)[0] ?? '');
  const isVouchedFor = objectOf(definition['annotations'])['readOnlyHint'] === true;
  return isVouchedFor ? WRITING_SQL.test(textOf(leaf.value)) : carriesCode(leaf);
}

/** A call is as grave as its tool, or graver: `update_campaign` is costly when it is given a budget. */
export function classOfCall(toolClass: ToolClass, definition: JsonObject, args: JsonObject): ToolClass {
  if (isGraver(toolClass, 'costly')) return toolClass;
  const leaves = leavesOf(args);
  if (toolClass === 'read')
    return leaves.some((leaf) => spoilsRead(leaf, definition)) ? 'destructive' : 'read';
  // Even with null as its value, since a server may act on a key's mere presence.
  if (leaves.some(destroys) || leaves.some(carriesCode)) return 'destructive';
  const { starts, redirects, touchesAmount } = stakesOf('', args, leaves);
  return starts || redirects || touchesAmount ? 'costly' : toolClass;
}
