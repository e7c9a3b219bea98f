import { afterName, type Secret } from '../wire/redactor.ts';

export const TRACKILY_TOKEN = /tly_ap_[^\s"'&\\]+/g;

function spellingsOf({ name, value }: Secret): RegExp {
  const characters = value.split('').map((character) => {
    const code = character.charCodeAt(0).toString(16).padStart(4, '0');
    return `(?:${/\w/.test(character) ? '' : '\\\\?'}\\u${code}|\\\\u${code}|%${code.slice(2)})`;
  });
  return name === undefined ? new RegExp(characters.join(''), 'gi') : afterName(name, characters.join(''));
}

/** Blanks anything shaped like a Trackily token, and each of `secrets` however JSON or a URL spells it. */
export function withoutSecrets(text: string, secrets: readonly Secret[]): string {
  return [...secrets.map(spellingsOf), TRACKILY_TOKEN].reduce(
    (rest, pattern) => rest.replace(pattern, 'TOKEN-REMOVED'),
    text,
  );
}

/** Where any of `secrets` is in the text, in order. */
export function offsetsOf(text: string, secrets: readonly Secret[]): number[] {
  return secrets
    .flatMap((secret) => [...text.matchAll(spellingsOf(secret))].map(({ index }) => index))
    .sort((a, b) => a - b);
}
