import type { Language } from '../../../common/language.ts';
import { alertMessages } from '../../../common/messages/alerts.ts';
import { watchMessages } from '../../../common/messages/watches.ts';
import type { UserError } from '../../../common/user-error.ts';
import { conditionsText, fieldLabel, nounOf } from '../../../common/watch-text.ts';
import type { Matches, RecordRule } from '../../../common/watches.ts';
import { plain } from '../alert-text.ts';
import { matchLines } from '../announcer.ts';
import { watchError } from '../watch-words.ts';
import { kindNamed } from './kinds.ts';
import { fieldsIn } from './record-list.ts';
import type { RecordLists } from './record-lists.ts';
import { fieldNamed } from './templates.ts';

const RECORDS_IN_DIALOG = 4;
const MAX_NAMES_IN_ADVICE = 60;

const listed = (names: string[]): string =>
  names
    .slice(0, MAX_NAMES_IN_ADVICE)
    .map((name) => plain(name))
    .join(', ') || 'none';

/** A watch that could never fire would pass for a quiet day. */
export function contradictionIn({ where }: RecordRule): UserError | undefined {
  const impossible = where.find((low) =>
    where.some(
      (high) =>
        low.field === high.field && low.side === 'above' && high.side === 'below' && high.limit <= low.limit,
    ),
  );
  return (
    impossible &&
    watchError('watch-field', (words, language) => words.impossible(fieldLabel(impossible.field, language)))
  );
}

/** The rule in the tracker's own names, or else advice for the model that wrote it. */
export async function resolveRule(asked: RecordRule, lists: RecordLists): Promise<RecordRule | string> {
  const [kind, kinds] = [kindNamed(asked.kind), await lists.kinds()];
  if (!kinds.includes(kind))
    return `This tracker has no list of "${plain(asked.kind)}" to watch. Its kinds are: ${listed(kinds)}.`;
  const unknownIn = (fields: string[]): RecordRule['where'] =>
    asked.where.filter(({ field }) => !fieldNamed(field, fields));
  const list = await lists.recent(kind, (fields) => unknownIn(fields).length);
  if (list.rows.length === 0) return `This tracker has no ${kind} yet, so its fields are not known.`;
  const fields = fieldsIn(list);
  const [unknown] = unknownIn(fields);
  if (unknown)
    return `No ${kind} has a number named "${plain(unknown.field)}". The fields are: ${listed(fields)}.`;
  const rule = {
    ...asked,
    kind,
    where: asked.where.map((each) => ({ ...each, field: fieldNamed(each.field, fields) ?? '' })),
  };
  return contradictionIn(rule)?.message ?? rule;
}

export function questionAbout(
  rule: RecordRule,
  matches: Matches,
  intervalSeconds: number,
  language: Language,
): string {
  const [words, shared] = [watchMessages[language], alertMessages[language]];
  const noun = nounOf(rule.kind, language);
  return [
    words.question,
    shared.labelled(words.every(noun), conditionsText(rule.where, language)) +
      (rule.skipPaused ? ` (${words.skipsPaused})` : ''),
    words.promise(intervalSeconds / 60),
    '',
    words.now(words.matching(matches.count, matches.total, noun)),
    ...matchLines(matches, RECORDS_IN_DIALOG, shared, language).map((line) => `• ${line}`),
    ...(matches.problem ? [`⚠ ${matches.problem[language]}`] : []),
  ].join('\n');
}
