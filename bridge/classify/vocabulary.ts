import { isObject, listOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';

const LONGEST_KNOWN_KEY = 100;
const REMEMBERED_KEYS = 512;

/** A pattern that is any one of these, whole. */
export function oneOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})$`);
}

/** A pattern that finds any of these in a text, whatever its case. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

/** Lower-case words without accents, whether they were joined by case, punctuation or spaces. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** A key reduced to its letters, so that `confirmToken` and `confirm_token` compare equal. */
export function bareKey(key: string): string {
  return key
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
}

/** A test of whether a key, however it is spelt, is one of these. */
export function keyTest(...patterns: string[]): (key: string) => boolean {
  const pattern = oneOf(...patterns);
  // The same few keys come with every call.
  const verdicts = new Map<string, boolean>();
  return (key) => {
    if (key.length > LONGEST_KNOWN_KEY) return false;
    let verdict = verdicts.get(key);
    if (verdict !== undefined) return verdict;
    verdict = pattern.test(bareKey(key));
    if (verdicts.size < REMEMBERED_KEYS) verdicts.set(key, verdict);
    return verdict;
  };
}

/** How a confirm token is named, in a key or in prose. A bare `token` or a `next_page_token` is not one. */
export const TOKEN_NAME = anyOf(
  /(?:confirm(?:ation)?|approval)[ _.-]?token(?:[ _.-]?id)?/,
  /(?:jeton|token)[ _-]?(?:de[ _-]?)?confirmation/,
);

export const isTokenKey = keyTest(TOKEN_NAME.source);

/** A flag that can only mean "go ahead", and which the gate may therefore set. */
export const isFlagKey = keyTest(
  'confirm(?:ation|er|action|delete|deletion|destructive)?',
  'userconfirmed|yes|acknowledge|areyousure',
);

/** These may equally be the state of a conversion or an order. They call for a prompt, and are never set. */
export const isStateOrFlagKey = keyTest('(?:is)?confirmed|confirme|acknowledged');

export const isActionKey = keyTest('action|operation|op|method|command|verb');

export const isLabelKey = keyTest(
  '(?:new|nouveau)?(?:name|title|nom|titre)|notes?|description|tags?|etiquettes?',
);

/** `id`, `campaign_id`, `campaignIds`, `id_campagne`. */
export function isIdKey(key: string): boolean {
  return (
    key.length <= LONGEST_KNOWN_KEY &&
    /(?:^|[_ -])(?:uu)?ids?$|^id[_ -]/i.test(key.replace(/(?<=[a-z])(?=I[dD]s?$)/, '_'))
  );
}

/** A link, a domain, a mail address, an IP address or a path, anywhere in a text. */
export function isAddress(text: string): boolean {
  return /:\/\/|[\p{L}\d][.。]\p{L}{2}|\d\.\d{1,3}\.\d{1,3}\.\d|^\s{0,8}(?:\.{0,2}[/\\]|(?:javascript|data|mailto):)/iu.test(
    text,
  );
}

export const isPreviewKey = keyTest('preview|apercu');

export const isMessageKey = keyTest(
  'message|msg|error|erreur|details?|result|warning|avertissement',
  'instructions?|hint|next(?:step|action)s?|tocontinue|toconfirm|consigne',
);

/** Whether any key, at any depth, passes the test. */
export function hasKey(
  value: Json | undefined,
  test: (key: string, member: Json | undefined) => boolean,
): boolean {
  if (Array.isArray(value)) return value.some((element) => hasKey(element, test));
  return (
    isObject(value) &&
    Object.entries(value).some(([key, member]) => test(key, member) || hasKey(member, test))
  );
}

export function propertiesOf(definition: JsonObject): JsonObject {
  return objectOf(objectOf(definition['inputSchema'])['properties']);
}

export function requiredBy(definition: JsonObject): string[] {
  return listOf(objectOf(definition['inputSchema'])['required']).map(textOf);
}

/** `delete_campaign` as "Delete campaign". Other scripts and symbols are kept as they are. */
export function inPlainWords(name: string): string {
  const spaced = name.replace(
    /(\p{Ll})(\p{Lu})(?=\p{Ll})/gu,
    (_, end: string, start: string) => `${end} ${start.toLowerCase()}`,
  );
  const text = spaced.replace(/(?<=[^_.-])[_.-](?=[^_.-])/g, ' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
