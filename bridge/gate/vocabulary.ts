import { isObject, objectOf, type Json, type JsonObject } from '../wire/json.ts';

/** Lower-case words without accents, whether they were joined by case, punctuation or spaces. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2');
  return spaced
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** A key reduced to its letters, so that `confirmToken` and `confirm_token` compare equal. */
export function bareKey(key: string): string {
  return key
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
}

/** How a confirm token is named, in a key or in prose. A bare `token` or a `next_page_token` is not one. */
export const TOKEN_NAME = String.raw`(?:(?:confirm(?:ation)?|approval)[ _.-]?token(?:[ _.-]?id)?|(?:jeton|token)[ _-]?(?:de[ _-]?)?confirmation)`;

const TOKEN_KEY = new RegExp(`^${TOKEN_NAME}$`);
const MAY_CONFIRM = /onfirm|pproval|yes|cknowledge|sure/i;
const FLAG_KEY =
  /^(?:confirm(?:ed|ation|e|er)?|(?:user|is)confirmed|confirm(?:action|delete|deletion|destructive)|yes|acknowledged?|areyousure)$/;

export function isTokenKey(key: string): boolean {
  return MAY_CONFIRM.test(key) && TOKEN_KEY.test(bareKey(key));
}

/** On a read, `confirmed` is a filter on conversions or orders. */
export function isFlagKey(key: string, onRead = false): boolean {
  return (
    MAY_CONFIRM.test(key) &&
    FLAG_KEY.test(bareKey(key)) &&
    !(onRead && /confirme?d|confirme$|acknowledged/.test(bareKey(key)))
  );
}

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

/** `delete_campaign` as "Delete campaign". Other scripts and symbols are kept as they are. */
export function inPlainWords(name: string): string {
  const spaced = name.replace(
    /(\p{Ll})(\p{Lu})(?=\p{Ll})/gu,
    (_, end: string, start: string) => `${end} ${start.toLowerCase()}`,
  );
  const text = spaced.replace(/(?<=[^_.-])[_.-](?=[^_.-])/g, ' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
