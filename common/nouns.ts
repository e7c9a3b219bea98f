import { FRENCH_STATES, FRENCH_THINGS } from './messages/tracker-words.ts';

const ACRONYM = /\b(?:roi|roas|url|epc|cp[acml]|ctr|https?|ip)\b/gi;

const MAX_WORDS = 12;

export const withAcronyms = (text: string): string =>
  text.replace(ACRONYM, (acronym) => acronym.toUpperCase());

export const withoutArticle = (thing: string): string => thing.replace(/^(?:les? |la |l’)/, '');

export function pluralInEnglish(noun: string): string {
  return noun.replace(/(?<![aeiou])y$/, 'ie').replace(/(?<=s|x|ch|sh)$/, 'e') + 's';
}

/** Enough for the nouns of tool names: `campaigns`, `entries`, `addresses`. */
export function singular(word: string): string {
  return /(?:ss|us|stats|poids|pays)$/.test(word)
    ? word
    : word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch)es$|s$/, '');
}

/** With its article. The glossary lists only the plurals that do not just add an s. */
export function frenchThing(words: string[]): string | undefined {
  const one = FRENCH_THINGS.get(words.map(singular).join(' '));
  return (
    FRENCH_THINGS.get(words.join(' ')) ??
    (one && `les ${withoutArticle(one).replace(/^\S*[^\ssx](?=\s|$)/, '$&s')}`)
  );
}

/** French contracts "de le" and "de les". */
export const contracted = (text: string): string =>
  text.replace(/\bde le /g, 'du ').replace(/\bde les /g, 'des ');

/** "campaign" as "la campagne", and "campaign budget" as "le budget de la campagne". Undefined if any word is unknown. */
export function thingInFrench(words: string[]): string | undefined {
  if (words.length > MAX_WORDS) return undefined;
  const whole = frenchThing(words);
  if (whole) return whole;
  for (let cut = 1; cut < words.length; cut++) {
    const [owner, part] = [frenchThing(words.slice(0, cut)), frenchThing(words.slice(cut))];
    if (owner && part) return contracted(`${part} de ${owner}`);
  }
  return undefined;
}

/** A field's name or a kind of record, with no article. */
export function fieldInFrench(words: string[]): string | undefined {
  const french = FRENCH_STATES.get(words.join(' ')) ?? thingInFrench(words);
  return french && withoutArticle(french);
}
