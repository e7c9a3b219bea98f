import type { Language } from '../../common/language.ts';
import { recordMessages } from '../../common/messages/records.ts';
import { visibleText } from '../../common/plain-text.ts';
import type { CallSummary, Line } from '../../common/prompts.ts';
import { stakesOf, type Stakes } from '../classify/call-class.ts';
import { AMOUNT, SCALING } from '../classify/verbs.ts';
import { bareKey, hasKey, wordsOf } from '../classify/vocabulary.ts';
import { amountOf, isLive, keyOfField, pathOf, type Field } from '../records/fields.ts';
import type { LookedUp } from '../records/named-records.ts';
import { amountsOf, type Pair } from '../records/pairs.ts';
import { keyOf, nounsOf } from '../records/references.ts';
import { detailsOf } from '../records/row-pairs.ts';
import { without, type Json } from '../wire/json.ts';
import type { Redactor } from '../wire/redactor.ts';
import { actionOf, subjectOf, type DescribedCall } from './call-label.ts';
import { headlineOf, idText, subjectsText, type Subject } from './headline.ts';
import { previewLines } from './preview-lines.ts';
import { argumentLines, wholeLines } from './readable-lines.ts';
import {
  currencyOf,
  figureText,
  figuresText,
  isResultKey,
  pairLines,
  settingFigures,
  type RecordContext,
} from './record-lines.ts';
import { quotedName, valueText } from './values.ts';
import { warningsAbout } from './warnings.ts';
import { capitalised } from './words.ts';

const fieldsIn = ({ reading }: LookedUp): Field[] => (reading.kind === 'found' ? reading.fields : []);

/** Whether the person is shown this field as a value before the change. Live figures are shown too, and do not count. */
export function isShownAsBefore(field: Field, lookedUp: LookedUp, preview: Json[]): boolean {
  if (lookedUp.pairs.some((pair) => pathOf(pair) === pathOf(field))) return true;
  if (isLive(field)) return false;
  const name = bareKey(keyOfField(field));
  const inPreview = hasKey(
    preview,
    (key, value) => bareKey(key.slice(0, 100)).includes(name) || value === keyOfField(field),
  );
  return inPreview || (lookedUp.pairs.length === 0 && settingFigures(fieldsIn(lookedUp)).includes(field));
}

function spendsMore(call: DescribedCall, stakes: Stakes, pairs: Pair[]): boolean {
  const rises = (pair: Pair): boolean => {
    const { before = 0, after = 0 } = amountsOf(pair) ?? {};
    return after > before && wordsOf(keyOfField(pair)).some((word) => AMOUNT.test(word));
  };
  const scalesDown = Object.entries(call.arguments).some(
    ([key, value]) => (amountOf(key, value)?.value ?? 0) < 0,
  );
  return (
    stakes.starts ||
    pairs.some(rises) ||
    (!scalesDown && wordsOf(call.name).some((word) => SCALING.test(word)))
  );
}

/** `alone`: the headline names this record and no other, so a warning need not. */
function recordWarnings(
  each: LookedUp,
  { spends, alone }: { spends: boolean; alone: boolean },
  context: RecordContext,
): string[] {
  const words = recordMessages[context.language];
  const record = capitalised(subjectsText([subjectOf(each)], context.language));
  if (each.reading.kind === 'missing') return [words.missing(record)];
  const loss = fieldsIn(each).findLast(
    (field) => isResultKey(keyOfField(field)) && (amountOf('', field.value)?.value ?? 0) < 0,
  );
  if (!loss || !spends || !each.ref.isSubject) return [];
  const figure = figureText(loss, context);
  return [alone ? words.losingAlone(figure) : words.losing(record, figure)];
}

function notesOn(lookedUp: LookedUp[], language: Language): string[] {
  const words = recordMessages[language];
  const groups = new Map<string, { reason: string; subjects: Subject[] }>();
  for (const { ref, reading } of lookedUp) {
    if (reading.kind !== 'unavailable' || (!ref.isSubject && reading.reason === 'notOffered')) continue;
    const key = `${ref.kind} ${reading.reason}`;
    const group = groups.get(key) ?? { reason: words.reasons[reading.reason], subjects: [] };
    groups.set(key, group);
    group.subjects.push(ref);
  }
  return [...groups.values()].map(({ reason, subjects }) =>
    words.notLookedUp(subjectsText(subjects, language), reason),
  );
}

/** What the person is shown, made from the very value that will be sent. `reply` is the server's preview. */
export function summaryOf(
  given: DescribedCall,
  lookedUp: LookedUp[],
  reply: Json[],
  redactor: Redactor,
  language: Language,
): CallSummary {
  const call = { ...given, arguments: redactor.redact(given.arguments) };
  const words = recordMessages[language];
  const stakes = stakesOf(call.name, call.arguments);
  const deletes = call.callClass !== 'read' && stakes.deletes;
  const subjects = lookedUp.filter(({ ref }) => ref.isSubject);
  const names = new Map(lookedUp.map((each) => [keyOf(each.ref), subjectOf(each).name]));
  const contextOf = (each: LookedUp): RecordContext => ({
    language,
    currency: currencyOf(fieldsIn(each)),
    nameOf: (kind, id) => names.get(keyOf({ kind, id })),
  });
  const details = new Map(
    subjects.map((each) => [
      each,
      each.pairs.flatMap((pair) => detailsOf({ ...pair, after: redactor.redact(pair.after ?? null) })),
    ]),
  );
  const pairsIn = (each: LookedUp): Pair[] => details.get(each) ?? [];
  // Removing a campaign's tag loses none of its figures.
  const losesFigures = ({ ref }: LookedUp): boolean =>
    deletes &&
    nounsOf(call.name).every((noun) => ref.kind.split(' ').includes(noun) || isLive({ path: [noun] }));
  const figuresOf = (each: LookedUp): string =>
    figuresText(
      fieldsIn(each),
      { settings: each.pairs.length === 0, history: losesFigures(each) },
      contextOf(each),
    );

  const [only] = subjects.length === 1 ? subjects : [];
  const changes: Line[] = only
    ? pairLines(pairsIn(only), contextOf(only))
    : subjects
        .filter(({ reading }) => reading.kind === 'found')
        .flatMap((each) => {
          const { id, name } = subjectOf(each);
          const heading = [
            name === undefined ? idText(id, language) : quotedName(name, language),
            figuresOf(each),
          ]
            .filter(Boolean)
            .join(' · ');
          return [
            { depth: 0, label: '', value: heading },
            ...pairLines(pairsIn(each), contextOf(each)).map((line) => ({ ...line, depth: line.depth + 1 })),
          ];
        });

  const preview = previewLines(redactor.redact(reply), call, language);
  const pairs = [...subjects.flatMap(pairsIn), ...(deletes ? [] : preview.pairs)];
  const spends = spendsMore(call, stakes, pairs);
  const repeats = (line: Line): boolean =>
    (line.before === undefined &&
      only !== undefined &&
      line.value === valueText('name', subjectOf(only).name, language)) ||
    changes.some(
      ({ label, before, value }) => label === line.label && before === line.before && value === line.value,
    );

  // An argument that already has a line above, or its place in the footer, is not listed again.
  const isId = (key: string): boolean => key === only?.ref.argument && !Array.isArray(call.arguments[key]);
  const isPaired = (key: string): boolean =>
    subjects.length > 0 &&
    subjects.every((each) => each.pairs.some(({ argument }) => argument.join() === key));
  const figures = only && figuresOf(only);
  return {
    headline: headlineOf(actionOf(call, subjects), subjects.map(subjectOf), language),
    tool: visibleText(call.name),
    id:
      only && isId(only.ref.argument)
        ? { argument: visibleText(only.ref.argument), value: idText(only.ref.id, language) }
        : undefined,
    toolClass: call.callClass,
    deletes,
    warnings: [
      ...new Set([
        ...(deletes ? [words.deletes] : []),
        ...pairs.flatMap((pair) => warningsAbout(pair, language)),
        ...lookedUp.flatMap((each) =>
          recordWarnings(each, { spends, alone: each === only }, contextOf(each)),
        ),
      ]),
    ],
    changes,
    figures: figures
      ? { depth: 0, label: losesFigures(only) ? words.lost : words.now, value: figures }
      : undefined,
    notes: notesOn(lookedUp, language),
    arguments: argumentLines(call.arguments, language),
    otherArguments: argumentLines(
      without(call.arguments, (key) => isId(key) || isPaired(key)),
      language,
    ),
    preview: preview.lines.filter((line) => !repeats(line)),
    wholeReply: preview.abridged ? wholeLines(redactor.redact(reply), language) : undefined,
  };
}
