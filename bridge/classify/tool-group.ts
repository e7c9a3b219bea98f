import { singular } from '../../common/nouns.ts';
import { isChangeVerb, READING } from './verbs.ts';
import { wordsOf } from './vocabulary.ts';

/** What trackers are made of. These settle names with several nouns, such as `list_winning_campaigns`. */
const KNOWN_NOUN =
  /\b(?:traffic source|saved report|ad set|campaign|offer|landing|flow|network|domain|rule|audience|postback|pixel|webhook|alert|tag|blacklist|report|click|conversion|setting)\b/;

/** The noun that a tool is about. It depends on the name alone, so that no change to the list moves a tool from under a rule. */
export function groupOf(toolName: string): string {
  const words = wordsOf(toolName.slice(0, 200)).map(singular);
  const isNoun = (word: string): boolean =>
    !isChangeVerb(word) && !READING.test(word) && !/^(?:bulk|batch|all|an?|the|and|or|by)$/.test(word);
  return KNOWN_NOUN.exec(words.join(' '))?.[0] ?? words.find(isNoun) ?? '';
}
