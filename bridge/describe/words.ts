import type { Language } from '../../common/language.ts';
import { FRENCH_THINGS, FRENCH_VERBS } from '../../common/messages/tracker-words.ts';
import { fieldInFrench, frenchThing, pluralInEnglish, withAcronyms } from '../../common/nouns.ts';
import { visibleText } from '../../common/plain-text.ts';
import { inPlainWords, wordsOf } from '../classify/vocabulary.ts';

const LONGEST_PHRASE = 60;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** For the middle of a sentence. An acronym stays as it is. */
export const inSentence = (label: string): string =>
  label.replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase());

/** A field's name for a person. One that we cannot translate whole is shown as the server gave it. */
export function labelFor(key: string, language: Language): string {
  const bare = key.replace(/^is(?:_|(?=[A-Z]))(?=.)/, '');
  if (language === 'fr' && bare.length <= LONGEST_PHRASE && /^[\w -]+$/.test(bare)) {
    // "Campaign ids" are of several campaigns, which French must say.
    const words = wordsOf(bare).join(' ').replace(/ ids$/, 's id').split(' ');
    const french = fieldInFrench(words);
    if (french) return capitalised(french);
  }
  return visibleText(withAcronyms(inPlainWords(bare))) || '“”';
}

/** "Campaigns". A noun that we do not know is left as the server gave it, and tools with none get a dash. */
export function groupLabel(noun: string, language: Language): string {
  return labelFor(
    FRENCH_THINGS.has(noun) && noun !== 'stats' ? pluralInEnglish(noun) : noun || '—',
    language,
  );
}

/** The French for each word of a name that we know, alone or with the next. */
export function inFrench(name: string): string {
  const words = wordsOf(name.slice(0, 200));
  return words
    .flatMap((word, at) => [
      FRENCH_VERBS.get(word),
      frenchThing([word]),
      frenchThing(words.slice(at, at + 2)),
    ])
    .filter(Boolean)
    .join(' ');
}
