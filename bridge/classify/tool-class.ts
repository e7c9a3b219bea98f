import type { ToolClass } from '../../common/rules.ts';
import { objectOf, textOf, type JsonObject } from '../wire/json.ts';
import {
  anyOf,
  hasKey,
  isFlagKey,
  isStateOrFlagKey,
  isTokenKey,
  keyTest,
  oneOf,
  propertiesOf,
  TOKEN_NAME,
  wordsOf,
} from './vocabulary.ts';

const READING = oneOf('get|list|search|read', 'lister|lire|obtenir|rechercher');
const DESTROYING = oneOf(
  'reset|drop|clear|prune|kill|terminate|uninstall|unlink|overwrite|rotate|regenerate',
  'rollback|revert|discard|trash|expunge|evict',
  // Also when written solid with another word, as in `flushall` or `bulkdelete`; but `deleted` describes a row.
  '(?:bulk|batch|mass|force|hard)?(?:delete|remove|purge|revoke|destroy|erase|wipe|truncate|flush)(?!e?d$)[a-z]*',
  // Command-style short forms, with their one-letter prefix: `rm`, `hdel`, `zrem`.
  '[a-z]?(?:del|rem)|rm(?:dir)?',
  '(?:supprim|effac|reinitialis|revoqu)e[rz]?|suppression|detruire|vider|retirer',
);
/** Words that are often nouns too (`run`, `post`, `import`) are left out. */
const CHANGING = oneOf(
  'create|update|set|add|edit|write|modify|rename|move|insert|upsert|save|replace|duplicate|clone|generate',
  'pause|resume|enable|disable|activate|deactivate|start|stop|cancel|archive|toggle|increase|decrease|adjust',
  'send|apply|execute|exec|submit|approve|reject|assign|publish|upload|mark|ack|pop|consume|claim|acquire',
  'creer|modifier|ajouter|envoyer|activer|desactiver',
  'and|or|then|et|ou|puis',
);
const COSTLY = oneOf(
  String.raw`[a-z]*(?:budget|payout|postback|url)s?\d*`,
  '(?:max|min)?bids?|bidding|encheres?|(?:auto)?scal(?:e|ing)|destinations?',
);
/** Restoring an archived item loses nothing; restoring one of these overwrites what is there. */
const WHOLE_COPY = oneOf('backup|snapshot|database|db|dump|checkpoint|version|defaults');
const NAMES_CONFIRMATION = anyOf(TOKEN_NAME, /\b(?:tier|niveau)[\s\u2010-\u2015_-]?(?:2|ii)\b/);
const namesField = keyTest('field|key|property|setting|attribute|action|champ');

function isReadName(words: string[]): boolean {
  return READING.test(words[0] ?? '') && !words.some((word) => CHANGING.test(word) || DESTROYING.test(word));
}

function touchesMoney(name: string): boolean {
  return wordsOf(name).some((word) => COSTLY.test(word));
}

export function describesConfirmation(definition: JsonObject): boolean {
  return NAMES_CONFIRMATION.test(textOf(definition['description']));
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
    hasKey(
      definition['inputSchema'],
      (key) => isTokenKey(key) || isFlagKey(key) || (!readName && isStateOrFlagKey(key)),
    ) ||
    (!readName && describesConfirmation(definition)) ||
    words.some((word) => DESTROYING.test(word)) ||
    (words.includes('restore') && words.some((word) => WHOLE_COPY.test(word)));
  if (destructive) return 'destructive';
  if (hints['readOnlyHint'] === true || (readName && hints['readOnlyHint'] !== false)) return 'read';
  return touchesMoney(name) ? 'costly' : 'change';
}

/** A general tool such as `update_campaign` is costly when this call's arguments are. */
export function classOfCall(toolClass: ToolClass, args: JsonObject): ToolClass {
  if (toolClass !== 'change') return toolClass;
  // Some tools take the field's name as a value: {"field": "daily_budget", "value": 900}.
  return hasKey(args, (key, value) => touchesMoney(key) || (namesField(key) && touchesMoney(textOf(value))))
    ? 'costly'
    : 'change';
}

const STRICTNESS: ToolClass[] = ['read', 'change', 'costly', 'two-step', 'destructive'];

export function isWeaker(toolClass: ToolClass, than: ToolClass): boolean {
  return STRICTNESS.indexOf(toolClass) < STRICTNESS.indexOf(than);
}
