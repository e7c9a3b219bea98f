import type { Language } from '../../common/language.ts';
import { listMessages } from '../../common/messages/lists.ts';
import { FRENCH_VERBS } from '../../common/messages/tracker-words.ts';
import { shorten } from '../../common/plain-text.ts';
import { inPlainWords, wordsOf } from '../classify/vocabulary.ts';
import { quotedName, serverText } from './values.ts';
import { contracted, pluralInEnglish, singular, thingInFrench, withoutArticle } from '../../common/nouns.ts';
import { capitalised, inSentence, labelFor } from './words.ts';

export interface Subject {
  kind: string;
  id: string;
  name?: string;
}

export interface Action {
  tool: string;
  /** The server's own title for the tool. */
  title?: string;
  /** The one field that the call sets, which may say more than the tool's name: `daily_budget` for `budget`. */
  field?: string;
}

const ACTION_LENGTH = 80;

function nounIn(kind: string, language: Language, plural: boolean): string | undefined {
  const english = plural ? pluralInEnglish(kind) : kind;
  return language === 'fr' ? thingInFrench(english.split(' ')) : english;
}

/** "campaign “FR Nutra”", "campaign 99" or "14 campaigns". French adds the article. */
export function subjectsText(subjects: Subject[], language: Language): string {
  const [{ kind, id, name } = { kind: '', id: '' }] = subjects;
  const noun = nounIn(kind, language, subjects.length > 1) ?? kind;
  if (subjects.length > 1) return `${subjects.length} ${withoutArticle(noun)}`;
  return `${noun} ${name === undefined ? idText(id, language) : quotedName(name, language)}`;
}

/** A plain id stays exact. Any other is a text like a name. */
export function idText(id: string, language: Language): string {
  return /^[\w-]+$/.test(id) ? id : quotedName(id, language);
}

/** Undefined unless the name is a verb and nouns that we know, so that nothing is guessed. */
function sentenceOf({ tool, field }: Action, subjects: Subject[], language: Language): string | undefined {
  const words = wordsOf(tool).filter((word) => word !== 'bulk');
  const verbAt = FRENCH_VERBS.has(words[0] ?? '') ? 0 : words.length - 1;
  const [verbWord = '', nouns] = [words[verbAt], words.toSpliced(verbAt, 1)];
  const verb = language === 'fr' ? FRENCH_VERBS.get(verbWord) : capitalised(verbWord);
  if (!FRENCH_VERBS.has(verbWord) || !/^[\w.-]+$/.test(tool)) return undefined;
  const [subject] = subjects;
  if (!subject)
    return language === 'fr' && thingInFrench(nouns) ? `${verb} ${thingInFrench(nouns)}` : undefined;

  let part = nouns.filter((word) => !subject.kind.split(' ').includes(singular(word)));
  if (field && part.length > 0 && part.every((word) => wordsOf(field).includes(word))) part = wordsOf(field);
  if (part.length === 0)
    return nounIn(subject.kind, language, false) && `${verb} ${subjectsText(subjects, language)}`;
  const french = thingInFrench(part);
  const owner =
    subjects.length === 1 && subject.name !== undefined
      ? quotedName(subject.name, language)
      : subjectsText(subjects, language);
  return (
    french &&
    (language === 'fr'
      ? // "Scale" alone is of the budget, but here the name says of what.
        `${verbWord === 'scale' ? FRENCH_VERBS.get('adjust') : verb} ${french} de ${owner}`
      : `${verb} the ${inSentence(labelFor(part.join('_'), 'en'))} of ${owner}`)
  );
}

/** What happens to what: "Set the daily budget of “FR Nutra”". */
export function headlineOf(action: Action, subjects: Subject[], language: Language): string {
  const sentence = sentenceOf(action, subjects, language);
  // Only our own words are contracted, never a name.
  if (sentence) return sentence.replace(/^[^«]*/, contracted);
  const asGiven = shorten(serverText(action.title || inPlainWords(action.tool)), ACTION_LENGTH);
  const [{ kind, id, name } = { kind: '', id: '' }, ...others] = subjects;
  if (kind === '') return asGiven;
  // "Supprimer campagne" already ends with the record's kind.
  if (others.length === 0 && asGiven.toLowerCase().endsWith(` ${kind}`))
    return `${asGiven} ${name === undefined ? idText(id, language) : quotedName(name, language)}`;
  return listMessages[language].labelled(asGiven, subjectsText(subjects, language));
}
