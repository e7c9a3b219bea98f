import type { ToolClass } from '../../common/rules.ts';
import { objectOf, textOf, type JsonObject } from '../wire/json.ts';
import { hasKey, isFlagKey, isTokenKey, propertiesOf, TOKEN_NAME, wordsOf } from './vocabulary.ts';

function wordSet(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

const READING = wordSet('get list search read lister lire obtenir rechercher');
const DESTROYING =
  wordSet(`delete del remove rm purge reset revoke destroy drop erase wipe clear truncate flush prune kill
  terminate uninstall unlink overwrite rotate regenerate rollback revert discard trash expunge evict
  supprimer effacer purger reinitialiser revoquer detruire vider retirer`);
/** Words that are often nouns too (`run`, `post`, `import`) count only where a verb would stand: see `isReadName`. */
const CHANGING =
  wordSet(`create update set add edit write modify rename move pause resume enable disable activate deactivate
  start stop send apply execute exec cancel archive insert upsert save submit approve reject assign duplicate clone
  increase decrease adjust toggle publish upload replace mark ack pop consume claim acquire generate then
  creer modifier ajouter envoyer activer desactiver and or et ou puis`);
const COSTLY =
  wordSet(`budget budgets bid bids bidding payout payouts scale scaling autoscale postback postbacks
  enchere encheres`);
/** Restoring an archived item loses nothing; restoring one of these overwrites what is there. */
const WHOLE_COPY = wordSet('backup snapshot database db dump checkpoint version defaults');
const ADDRESS = wordSet('url urls');
const NAMES_CONFIRMATION = new RegExp(
  String.raw`${TOKEN_NAME}|\b(?:tier|niveau)[\s\u2010-\u2015_-]?(?:2|ii)\b`,
  'i',
);

function isReadName(words: string[]): boolean {
  return READING.has(words[0] ?? '') && !words.some((word) => CHANGING.has(word) || DESTROYING.has(word));
}

function touchesMoney(name: string): boolean {
  return wordsOf(name).some((word) => COSTLY.has(word) || ADDRESS.has(word));
}

/** The first class that matches. A tool that the catalogue does not have is destructive. */
export function classOf(definition: JsonObject | undefined): ToolClass {
  if (!definition) return 'destructive';
  const name = textOf(definition['name']);
  const words = wordsOf(name);
  const hints = objectOf(definition['annotations']);
  const readName = isReadName(words);
  if (Object.keys(propertiesOf(definition)).some(isTokenKey)) return 'two-step';
  const destructive =
    hints['destructiveHint'] === true ||
    hasKey(definition['inputSchema'], (key) => isTokenKey(key) || isFlagKey(key, readName)) ||
    (!readName && NAMES_CONFIRMATION.test(textOf(definition['description']))) ||
    words.some((word) => DESTROYING.has(word)) ||
    (words.includes('restore') && words.some((word) => WHOLE_COPY.has(word)));
  if (destructive) return 'destructive';
  if (hints['readOnlyHint'] === true || (readName && hints['readOnlyHint'] !== false)) return 'read';
  return touchesMoney(name) ? 'costly' : 'change';
}

/** A general tool such as `update_campaign` is costly when this call's arguments are. */
export function classOfCall(toolClass: ToolClass, args: JsonObject): ToolClass {
  if (toolClass !== 'change') return toolClass;
  // Some tools take the field's name as a value: {"field": "daily_budget", "value": 900}.
  const namesField = (key: string): boolean =>
    /^(?:field|key|property|setting|attribute|action|champ)$/i.test(key);
  return hasKey(args, (key, value) => touchesMoney(key) || (namesField(key) && touchesMoney(textOf(value))))
    ? 'costly'
    : 'change';
}

const STRICTNESS: ToolClass[] = ['read', 'change', 'costly', 'two-step', 'destructive'];

export function isWeaker(toolClass: ToolClass, than: ToolClass): boolean {
  return STRICTNESS.indexOf(toolClass) < STRICTNESS.indexOf(than);
}
