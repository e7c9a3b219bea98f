import { singular } from '../../common/nouns.ts';
import { AMOUNT } from '../classify/verbs.ts';
import { bareKey, isIdKey, isLabelKey, keyTest, oneOf, wordsOf } from '../classify/vocabulary.ts';
import { isObject, textOf, type JsonObject } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';
import { HIDDEN } from '../wire/redactor.ts';
import { amountOf, fieldsOf, isSameUnit, keyOfField, pathOf, type Difference, type Field } from './fields.ts';
import { kindNamedBy, nounsOf, setsFields, type RecordRef } from './references.ts';

/** A field's value now, and the one that it is to get. Either is missing for a row that is added or removed. */
export interface Pair extends Difference {
  /** For a member of a list's row: the ids or the name that tell that row from the others, or its position. */
  row?: JsonObject;
}

/** An argument, and the field that it sets. */
export interface ArgumentPair extends Pair {
  /** Where the value sits in the arguments. */
  argument: string[];
}

const isPatchKey = keyTest(
  'changes|updates?|fields|data|patch|values|attributes|body|params|modifications|champs',
);
/** What a campaign's bids and budgets can be set for, one at a time. */
const PART = oneOf('zone|placement|site|widget|publisher|keyword|creative|segment|ad|ad set|ad group');
const isFieldNameKey = keyTest('field|key|property|setting|attribute|champ');
const isValueKey = keyTest('(?:new)?value|valeur');

/** The values that a call gives, under the names that it gives them. */
function givenValues(
  args: JsonObject,
  { kind, argument: idKey }: RecordRef,
): (Field & { argument: string[] })[] {
  const keys = Object.keys(args).filter((key) => key !== idKey);
  const [nameKey, valueKey] = [keys.find(isFieldNameKey), keys.find(isValueKey)];
  if (nameKey && valueKey)
    return [{ path: [textOf(args[nameKey])], value: args[valueKey] ?? null, argument: [valueKey] }];
  return keys.flatMap((key) => {
    const isPatch = isPatchKey(key) || bareKey(key) === bareKey(kind);
    const value = isPatch ? decodeJsonText(args[key] ?? null) : args[key];
    return fieldsOf({ [key]: value }).map((field) => ({
      ...field,
      argument: field.path,
      path: (isPatch && isObject(value) ? field.path.slice(1) : field.path).map((step) =>
        step.replace(/^new(?:_|(?=[A-Z]))/, ''),
      ),
    }));
  });
}

/** Pairs an argument with a field only when the tool sets fields and their names agree. */
export function pairsOf(
  toolName: string,
  args: JsonObject,
  subject: RecordRef,
  fields: Field[],
): ArgumentPair[] {
  if (!setsFields(toolName)) return [];
  const otherNouns = nounsOf(toolName).filter((noun) => !subject.kind.split(' ').includes(noun));
  const values = givenValues(args, subject);
  const namesPart = (given: Field): boolean => {
    const key = keyOfField(given);
    const kind = kindNamedBy(key);
    if (AMOUNT.test(kind) || (Array.isArray(given.value) && !isIdKey(key))) return false;
    if (otherNouns.slice(0, -1).includes(kind)) return true;
    return PART.test(kind) && !fields.some((field) => kindNamedBy(keyOfField(field)) === kind);
  };
  // The bid of `set_country_bid`, or one that comes with a zone, is not the campaign's own.
  if (values.some(namesPart)) return [];
  return values.flatMap((given) => {
    const key = keyOfField(given);
    // The `name` of `set_campaign_tag` is the tag's.
    if (
      isLabelKey(key) &&
      otherNouns.length > 0 &&
      !wordsOf(key).some((word) => otherNouns.includes(singular(word)))
    )
      return [];
    const alike =
      given.path.length === 1 ? fields.filter((field) => bareKey(keyOfField(field)) === bareKey(key)) : [];
    const field =
      fields.find((each) => pathOf(each) === pathOf(given)) ?? (alike.length === 1 ? alike[0] : undefined);
    return field && field.value !== HIDDEN
      ? [{ path: field.path, before: field.value, after: given.value, argument: given.argument }]
      : [];
  });
}

/** Both sides as numbers, if they are amounts in the same unit. */
export function amountsOf(pair: Pair): { before: number; after: number } | undefined {
  const key = keyOfField(pair);
  const [was, becomes] = [pair.before, pair.after].map((value) => amountOf(key, value));
  return was && becomes && isSameUnit(was.unit, becomes.unit) && !isLabelKey(key)
    ? { before: was.value, after: becomes.value }
    : undefined;
}
