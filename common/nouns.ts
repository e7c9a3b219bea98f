import { FRENCH_THINGS } from './messages/tracker-words.ts';

export const withoutArticle = (thing: string): string => thing.replace(/^(?:les? |la |l’)/, '');

export function pluralInEnglish(noun: string): string {
  return noun.replace(/(?<![aeiou])y$/, 'ie').replace(/(?<=s|x|ch|sh)$/, 'e') + 's';
}

/** With its article. The glossary lists only the plurals that do not just add an s. */
export function frenchThing(english: string, singular: string): string | undefined {
  const one = FRENCH_THINGS.get(singular);
  return (
    FRENCH_THINGS.get(english) ?? (one && `les ${withoutArticle(one).replace(/^\S*[^\ssx](?=\s|$)/, '$&s')}`)
  );
}
