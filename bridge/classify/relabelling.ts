import { ExactNumber, type Json, type JsonObject } from '../wire/json.ts';
import { isChangeVerb, CONJUNCTION } from './verbs.ts';
import { isAddress, isLabelKey, oneOf, propertiesOf, wordsOf } from './vocabulary.ts';

const UPDATING = oneOf('update|rename|edit|modify|modifier|renommer');
const EVERY_RECORD = /^(?:all|any|tou(?:s|t|tes))$/i;

/** The kind of record that a tool updates: `campaign`, for `update_campaign` or `set_campaign_name`. */
function updatedKind(toolName: string): string[] | undefined {
  const words = wordsOf(toolName);
  const setsLabel = words[0] === 'set' && isLabelKey(words.at(-1) ?? '');
  const verb = setsLabel || UPDATING.test(words[0] ?? '') ? 0 : words.length - 1;
  if (!setsLabel && !UPDATING.test(words[verb] ?? '')) return undefined;
  const rest = words.toSpliced(verb, 1);
  // In `update_tag`, the label's word is the kind itself.
  const kind = rest.length > 1 && isLabelKey(rest.at(-1) ?? '') ? rest.slice(0, -1) : rest;
  return kind.length === 0 || kind.some((word) => isChangeVerb(word) || CONJUNCTION.test(word))
    ? undefined
    : kind;
}

/** With a bare `id`, a longer kind may be a field instead, as in `update_user_role`. */
function identifies(key: string, kind: string[]): boolean {
  const spelt = wordsOf(key).join(' ');
  return (
    spelt === `${kind.join(' ')} id` ||
    spelt === `id ${kind.join(' ')}` ||
    (spelt === 'id' && kind.length === 1)
  );
}

function isOneId(value: Json | undefined): boolean {
  if (typeof value === 'string') return /^[\w-]+$/.test(value) && !EVERY_RECORD.test(value);
  return (typeof value === 'number' && value >= 0) || value instanceof ExactNumber;
}

function isPlainText(value: Json | undefined): boolean {
  return typeof value === 'string' && !isAddress(value) && !/^\s*[[{]/.test(value);
}

/** An update or rename of one record, which gives it only a name, notes, a description or tags. */
export function isRelabelling(toolName: string, args: JsonObject): boolean {
  const kind = updatedKind(toolName);
  if (!kind) return false;
  const [id, ...others] = Object.keys(args).filter((key) => !isLabelKey(key));
  const labels = Object.keys(args)
    .filter(isLabelKey)
    .map((key) => args[key]);
  const namesOneRecord = id !== undefined && others.length === 0 && identifies(id, kind) && isOneId(args[id]);
  return namesOneRecord && labels.length > 0 && labels.flat().every(isPlainText);
}

/** Whether some call of the tool could be one, going by its schema. */
export function canRelabel(toolName: string, definition: JsonObject): boolean {
  const kind = updatedKind(toolName);
  const keys = Object.keys(propertiesOf(definition));
  return kind !== undefined && keys.some(isLabelKey) && keys.some((key) => identifies(key, kind));
}
