import type { Language } from './language.ts';
import { watchMessages, type Noun } from './messages/watches.ts';
import { fieldInFrench, pluralInEnglish, withAcronyms } from './nouns.ts';
import { isolated, shorten, visibleText } from './plain-text.ts';
import type { Matches, RecordCondition } from './watches.ts';

/** Drops the middle of a long name, since campaigns are often told apart by how their names end. */
export function shortName(name: string, length = 80): string {
  if (name.length <= length) return name;
  const end = name.slice(-Math.floor(length / 2)).replace(/^\p{Cs}/u, '');
  return shorten(name, length - end.length) + end;
}

const inFrench = (english: string): string | undefined => fieldInFrench(english.split(' '));

/** A kind of record, as one and as several: `campaign` gives "campagne" and "campagnes". */
export function nounOf(kind: string, language: Language): Noun {
  const one = visibleText(shorten(kind, 40));
  const many = pluralInEnglish(one);
  const french = language === 'fr' ? inFrench(one) : undefined;
  return french ? { one: french, many: inFrench(many) ?? french } : { one, many };
}

/** `daily_budget` as "daily budget", or "budget quotidien". */
function keyLabel(key: string, language: Language): string {
  const words = key
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (start) => ` ${start.toLowerCase()}`)
    .replaceAll('_', ' ');
  if (language === 'en') return words;
  // In lower case, "roi" is a king.
  return inFrench(words.toLowerCase()) ?? withAcronyms(words);
}

/** For a field of a list's records, such as `stats.roi`. */
export function fieldLabel(field: string, language: Language): string {
  return visibleText(
    shortName(
      field
        .split('.')
        .map((key) => keyLabel(key, language))
        .join(' › '),
      160,
    ),
  );
}

/** For a resource's field, such as "top campaigns › FR Nutra › roi". What leads to it may be a name, and stays as it is. */
export function pathLabel(label: string, language: Language): string {
  const steps = label.split(' › ');
  return visibleText(steps.with(-1, keyLabel(steps.at(-1) ?? '', language)).join(' › '));
}

export function numberText(number: number, language: Language): string {
  return number.toLocaleString(language, { maximumSignificantDigits: 15 }).replace('-', '−');
}

/** "roi below 0 and spend above 100". */
export function conditionsText(where: RecordCondition[], language: Language): string {
  const words = watchMessages[language];
  return where
    .map(
      ({ field, side, limit }) =>
        `${fieldLabel(field, language)} ${words[side](numberText(limit, language))}`,
    )
    .join(words.and);
}

/** "BE Nutra (roi −42, spend 593)". */
export function matchText({ name, paused, figures }: Matches['records'][number], language: Language): string {
  return `${isolated(name)} (${figures[language]}${paused ? `, ${watchMessages[language].paused}` : ''})`;
}
