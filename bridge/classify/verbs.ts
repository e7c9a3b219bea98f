import { oneOf } from './vocabulary.ts';

// Words as `wordsOf` gives them. Only READING lets anything run: the other lists can only make a call graver.

export const READING = oneOf(
  'get|list|search|read|count|show|find|fetch|retrieve|describe|lookup|view|inspect',
  'liste|recherche|lire|obtenir|voir|(?:list|recherch|cherch|affich|compt|trouv|consult|montr|recuper)er',
);

export const DESTROYING = oneOf(
  'reset|drop|clear|prune|kill|terminate|uninstall|unlink|overwrite|rotate|regenerate|merge',
  'rollback|revert|discard|trash|expunge|evict',
  // Also when written solid with another word, as in `flushall` or `bulkdelete`; but `deleted` describes a row.
  '(?:bulk|batch|mass|force|hard)?(?:delete|remove|purge|revoke|destroy|erase|wipe|truncate|flush)(?!e?d$)[a-z]*',
  // Command-style short forms, with their one-letter prefix: `rm`, `hdel`, `zrem`.
  '[a-z]?(?:del|rem)|rm(?:dir)?',
  '(?:supprim|effac|reinitialis|revoqu|vid|retir|fusionn)e[rz]?|suppression|effacement|detrui(?:re|t)',
);

export const STARTING = oneOf(
  'resume|unpause|launch|start|restart|enable|(?:re)?activate|publish',
  '(?:(?:re)?lanc|(?:re)?activ|demarr|publi)er|reprendre',
);

const ALTERING = oneOf(
  'create|update|set|add|edit|write|modify|change|rename|move|insert|upsert|save|replace|duplicate|clone|copy|generate',
  'pause|disable|deactivate|stop|cancel|archive|restore|toggle|increase|decrease|raise|lower|adjust|scale|block|unblock',
  'send|apply|execute|exec|run|submit|approve|reject|assign|upload|import|export|sync|share|post|put|patch|push|refund',
  'mark|ack|pop|consume|claim|acquire|lock|subscribe|unsubscribe|manage|append|join|leave|transfer|pay|charge',
  '(?:cre|modifi|ajout|desactiv|renomm|remplac|import|export|archiv|bloqu|rembours|desabonn|annul)er?|envoyer|envoie|met(?:tre)?|definir?|definit',
);

export function isChangeVerb(word: string): boolean {
  return ALTERING.test(word) || STARTING.test(word) || DESTROYING.test(word);
}

/** These name things as often as actions, so only their place in a name tells which they are. */
export const ALSO_A_NOUN = oneOf(
  'list|liste|search|recherche|count|view|show',
  'drop|trash|reset|merge|rollback|kill|suppression|effacement|vide|launch|start|restart|resume|update|set|edit|change|move',
  'copy|duplicate|clone|pause|stop|archive|increase|decrease|scale|block|run|upload|import|export|sync|share|post|patch',
  'push|refund|mark|pop|claim|lock|join|leave|transfer|pay|charge|lower',
);

/** Where things are kept: `list_trash` lists them, whereas `list_import` fills a mailing list. */
export const PLACE = oneOf('trash|archive');

export const CONJUNCTION = oneOf('and|or|then|et|ou|puis');

export const AMOUNT = oneOf(
  String.raw`[a-z]*(?:budget|payout)s?\d*`,
  '(?:max|min)?bids?|bidding|(?:auto)?scal(?:e|ing)|cp[acmlv]|spend|(?:amount|price|cost|cap|limit|weight|refund)s?',
  '(?:enchere|montant|plafond|cout|depense|commission)s?|prix|poids',
);

export const DESTINATION = oneOf(
  String.raw`[a-z]*(?:postback|url)s?\d*`,
  '(?:destination|hostname|adresse)s?',
);

/** These give a field the value that they are passed, whereas `increase_budget` adds it. */
export const SETTING = oneOf(
  'set|update|edit|change|modify|replace|rename|patch|put|definir|modifier|changer|remplacer|renommer',
);

export const SCALING = oneOf('scale|increase|raise|boost|augmenter');

/** The first of each pair turns a record off, and the second turns it back on. */
export const OPPOSITES = [
  ['pause', 'resume'],
  ['pause', 'unpause'],
  ['disable', 'enable'],
  ['deactivate', 'activate'],
  ['stop', 'start'],
  ['archive', 'restore'],
  ['archive', 'unarchive'],
  ['suspendre', 'reprendre'],
  ['desactiver', 'activer'],
  ['archiver', 'restaurer'],
] as const;
