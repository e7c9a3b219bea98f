import type { ActivityEntry, ActivityRow, RecordChange } from '../../common/activity.ts';
import { lineText } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import { historyMessages } from '../../common/messages/history.ts';
import { listMessages } from '../../common/messages/lists.ts';
import { isolated, shorten, visibleText } from '../../common/plain-text.ts';
import type { Line } from '../../common/prompts.ts';
import { OPPOSITES } from '../classify/verbs.ts';
import { wordsOf } from '../classify/vocabulary.ts';
import { headlineOf, subjectsText } from '../describe/headline.ts';
import { pairLines } from '../describe/record-lines.ts';
import { capitalised, inSentence, labelFor } from '../describe/words.ts';
import { keyOfField } from '../records/fields.ts';
import { recordsNamedBy } from '../records/references.ts';
import { detailsOf } from '../records/row-pairs.ts';
import type { Tool } from '../upstream/catalogue.ts';
import { objectOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { differenceIn } from './record-changes.ts';
import { canUndo } from './undo.ts';

const CHANGES_IN_SENTENCE = 3;
const VALUE_IN_SENTENCE = 70;
const SWITCHES: string[] = OPPOSITES.flat();

function linesOf({ changes = [] }: RecordChange, language: Language): Line[] {
  return pairLines(changes.map(differenceIn).flatMap(detailsOf), { language });
}

/** "FR Nutra: daily budget 1,400 → 16,800". A pause, a deletion and a call that did not run are told by their action. */
export function sentenceOf(entry: ActivityEntry, language: Language): string {
  const subjects =
    entry.records ??
    recordsNamedBy(entry.tool, objectOf(tryParseJson(entry.arguments))).filter(({ isSubject }) => isSubject);
  const [record, ...others] = entry.records ?? [];
  const changes = record ? linesOf(record, language).filter(({ before }) => before !== undefined) : [];
  const isSwitch = wordsOf(entry.tool).some((word) => SWITCHES.includes(word));
  if (!record || others.length > 0 || changes.length === 0 || record.whole !== undefined || isSwitch)
    return headlineOf({ tool: entry.tool }, subjects, language);

  const told = changes.slice(0, CHANGES_IN_SENTENCE).map(({ label, before = '', value }) => {
    const line = {
      depth: 0,
      label: '',
      before: shorten(before, VALUE_IN_SENTENCE),
      value: shorten(value, VALUE_IN_SENTENCE),
    };
    return `${isolated(inSentence(label))} ${lineText(line, language)}`;
  });
  if (changes.length > told.length) told.push(listMessages[language].more(changes.length - told.length));
  const name =
    record.name === undefined
      ? capitalised(subjectsText([record], language))
      : isolated(visibleText(record.name));
  return listMessages[language].labelled(name, told.join(', '));
}

export function rowOf(entry: ActivityEntry, tools: Tool[], language: Language): ActivityRow {
  const lines = (entry.records ?? []).flatMap((record) => [
    { depth: 0, label: '', value: capitalised(subjectsText([record], language)) },
    ...linesOf(record, language).map((line) => ({ ...line, depth: line.depth + 1 })),
  ]);
  return { ...entry, sentence: sentenceOf(entry, language), lines, canUndo: canUndo(entry, tools) };
}

/** Returns a function that gives the words of an entry's row. It keeps what rows share, since a search reads them all. */
export function rowWords(language: Language): (entry: ActivityEntry) => string {
  const words = historyMessages[language];
  const known = new Map<string, string>();
  const once = (key: string, write: () => string): string =>
    known.get(key) ?? (known.set(key, write()).get(key) as string);
  return ({ tool, decision, outcome, undone, reason = '', records }) => {
    let text = `${once(tool, () => headlineOf({ tool }, [], language))} ${words.decisions[decision]} ${words.outcomes[outcome]} ${reason}`;
    if (undone) text += ` ${words.undone}`;
    for (const { kind, id, name = '', changes = [] } of records ?? []) {
      text += ` ${once(`${tool} ${kind}`, () => [undefined, ''].map((name) => headlineOf({ tool }, [{ kind, id: '', name }], language)).join(' '))} ${id} ${name}`;
      for (const { path, before = '', after = '' } of changes) {
        const key = keyOfField({ path });
        text += ` ${once(` ${key}`, () => labelFor(key, language))} ${before} ${after}`;
      }
    }
    return text;
  };
}
