import { FRENCH_THINGS } from '../../../common/messages/tracker-words.ts';
import { singular } from '../../../common/nouns.ts';
import { READING } from '../../classify/verbs.ts';
import { oneOf, wordsOf } from '../../classify/vocabulary.ts';
import { DOCUMENTED_KINDS } from '../../records/references.ts';
import type { Tool } from '../../upstream/catalogue.ts';
import { needsOnlyPaging } from './paging.ts';

const LISTING = oneOf('list|liste|lister');
const FILLER = oneOf('all|my|the|every|les?|la|des?|mes|tou(?:te)?s|chaque');

const nounIn = (words: string[]): string =>
  words
    .filter((word) => !FILLER.test(word))
    .map(singular)
    .join(' ');

/** Singular nouns come first in the glossary, and win. */
const FROM_FRENCH = new Map(
  [...FRENCH_THINGS]
    .toReversed()
    .map(([english, french]) => [nounIn(wordsOf(french.replace('l’', ''))), nounIn(wordsOf(english))]),
);

/** One name for a kind of record, however it is spelt: `Campaigns`, `campagne` and `campaign` are the same. */
export function kindNamed(name: string): string {
  const noun = nounIn(wordsOf(name));
  return FRENCH_THINGS.has(noun) ? noun : (FROM_FRENCH.get(noun) ?? noun);
}

/** `trackily://campaign/7` is campaign 7, and `trackily://campaign/{id}` is their template. */
export function recordAt(uri: string): { kind: string; start: string; id: string } | undefined {
  const [, start, noun, id] =
    /^([^{]*\/([\w-]+)\/)([^/?#{]*\d[^/?#{]*|\{\w+\})$/.exec(uri.slice(0, 2000)) ?? [];
  return start && noun && id ? { kind: kindNamed(noun), start, id } : undefined;
}

/** `trackily://campaigns` may hold the whole list of campaigns. */
export function kindListedAt(uri: string): string {
  return kindNamed(uri.slice(uri.lastIndexOf('/')));
}

/** The tool that lists each kind: `list_campaigns`, `campaigns.list`, or else such as `get_campaigns`. */
export function listTools(tools: Tool[]): Map<string, Tool> {
  const [prefix] = wordsOf(tools[0]?.name ?? '');
  const hasPrefix = tools.every(({ name }) => wordsOf(name)[0] === prefix);
  const candidates = tools.filter(needsOnlyPaging).flatMap((tool) => {
    const words = wordsOf(tool.name);
    const at = words.findIndex((word) => READING.test(word));
    // A server may start every name with a word of its own.
    const after = words.slice(at + 1).filter((word) => !LISTING.test(word));
    const noun = after.length > 0 ? after : words.slice(hasPrefix && at > 1 ? 1 : 0, at);
    const lists = words.some((word) => LISTING.test(word));
    const kind = kindNamed(noun.join(' '));
    const isPlural = /[sx]$/.test(noun.at(-1) ?? '') && DOCUMENTED_KINDS.includes(kind);
    return kind && (lists || isPlural) ? [{ kind, tool, lists }] : [];
  });
  const chosen = new Map<string, Tool>();
  for (const { kind, tool } of candidates.toSorted((a, b) => Number(b.lists) - Number(a.lists)))
    if (!chosen.has(kind)) chosen.set(kind, tool);
  return chosen;
}

/** The documented kinds first. A selection of one of them, such as "losing campaign", is no kind of its own. */
export function kindsToOffer(found: string[]): string[] {
  const documented = DOCUMENTED_KINDS.filter((kind) => found.includes(kind));
  const others = found.filter((kind) => !documented.includes(kind.split(' ').at(-1) ?? ''));
  return [...documented, ...new Set(others.sort())];
}
