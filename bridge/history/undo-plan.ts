import type { ActivityEntry, RecordChange } from '../../common/activity.ts';
import { OPPOSITES } from '../classify/verbs.ts';
import {
  bareKey,
  isFlagKey,
  isIdKey,
  isLabelKey,
  isTokenKey,
  propertiesOf,
  requiredBy,
  wordsOf,
} from '../classify/vocabulary.ts';
import { amountOf, keyOfField, type Difference, type Field } from '../records/fields.ts';
import { pairsOf } from '../records/pairs.ts';
import { nounsOf, recordsNamedBy, setsFields, type RecordRef } from '../records/references.ts';
import type { Tool } from '../upstream/catalogue.ts';
import { isObject, numberOf, objectOf, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { decodeJsonText, tryParseJson } from '../wire/parse-json.ts';
import { HIDDEN } from '../wire/redactor.ts';

export interface UndoCall {
  name: string;
  arguments: JsonObject;
}

/** One record's part of one change. */
export interface Reversal {
  entry: ActivityEntry;
  record: RecordChange;
  changes: Difference[];
  /** The record now, if it has been read. A tool may require fields that the change left alone. */
  current?: Field[];
}

interface Original extends Reversal {
  args: JsonObject;
  subject: RecordRef;
  /** The record's id, with the type that the call gave it. */
  id: Json;
}

const typesOf = ({ definition }: Tool, key: string): Json[] =>
  [objectOf(propertiesOf(definition)[key])['type'] ?? []].flat();

/** An earlier value in the form that the tool takes: a record may give as text, "1 400,00 €", what a tool wants as a number. */
function asArgument(key: string, before: Json | undefined, types: Json[], example?: Json): Json | undefined {
  if (before === undefined || before === null)
    return types.includes('null') ? null : isLabelKey(key) && !types.includes('array') ? '' : undefined;
  const wantsNumber =
    types.length > 0
      ? !types.includes('string') && (types.includes('number') || types.includes('integer'))
      : numberOf(example) !== undefined;
  if (wantsNumber && typeof before === 'string')
    return isIdKey(key) ? tryParseJson(before) : amountOf(key, before)?.value;
  if (types.join() === 'boolean' && (before === 0 || before === 1)) return before === 1;
  return types.join() === 'string' && numberOf(before) !== undefined ? String(before) : before;
}

function withValue(holder: JsonObject, [key = '', ...deeper]: string[], value: Json): JsonObject {
  return { ...holder, [key]: deeper.length === 0 ? value : withValue(objectOf(holder[key]), deeper, value) };
}

/** Adds the id, and what the tool requires besides. Undefined if something required is not known. */
function completed(tool: Tool, given: JsonObject, original: Original): UndoCall | undefined {
  const { subject, id, current, entry } = original;
  const keys = Object.keys(propertiesOf(tool.definition));
  const namesIt = (key: string): boolean =>
    recordsNamedBy(tool.name, { [key]: id }, [subject.kind]).some(
      ({ kind, isSubject }) => isSubject && kind === subject.kind,
    );
  const idKey =
    tool.name === entry.tool
      ? subject.argument
      : (keys.find(namesIt) ??
        (keys.length === 0 && namesIt(subject.argument) ? subject.argument : undefined));
  if (idKey === undefined) return undefined;
  const isList = typesOf(tool, idKey).includes('array') || /ids$/i.test(idKey);
  const args: JsonObject = { [idKey]: isList ? [id] : id, ...given };
  for (const key of requiredBy(tool.definition).filter(
    (each) => !(each in args) && !isTokenKey(each) && !isFlagKey(each),
  )) {
    const field = current?.find(
      (each) => each.path.length === 1 && bareKey(keyOfField(each)) === bareKey(key),
    );
    const logged = entry.argumentsCut ? undefined : original.args[key];
    args[key] = field ? asArgument(key, field.value, typesOf(tool, key)) : logged;
    if (args[key] === undefined) return undefined;
  }
  return stringify(args).includes(HIDDEN) ? undefined : { name: tool.name, arguments: args };
}

function bySameTool(tool: Tool | undefined, original: Original): UndoCall | undefined {
  if (!tool) return undefined;
  const { args, subject, changes } = original;
  const earlier = changes.map(({ path, before = null }) => ({ path, value: before }));
  const pairs = pairsOf(tool.name, args, subject, earlier);
  if (pairs.length === 0) return undefined;
  // `{"field": "daily_budget", "value": 900}` keeps its field.
  let given: JsonObject = Object.fromEntries(
    Object.entries(args).filter(([, value]) =>
      pairs.some(({ path, argument }) => value === path.at(-1) && !argument.includes(textOf(value))),
    ),
  );
  for (const { path, argument, before, after } of pairs) {
    const value = asArgument(
      keyOfField({ path }),
      before,
      argument.length === 1 ? typesOf(tool, argument.join()) : [],
      after,
    );
    if (value === undefined) return undefined;
    given = withValue(given, argument, value);
  }
  for (const key of Object.keys(given))
    if (typeof args[key] === 'string' && isObject(given[key])) given[key] = stringify(given[key] ?? null);
  return completed(tool, given, original);
}

function byUpdateTool(tool: Tool, original: Original): UndoCall | undefined {
  if (!setsFields(tool.name)) return undefined;
  const keys = Object.keys(propertiesOf(tool.definition));
  const given: JsonObject = {};
  for (const { path, before } of original.changes) {
    const key = keys.find((each) => bareKey(each) === bareKey(keyOfField({ path })));
    const value = key && asArgument(key, before, typesOf(tool, key));
    if (key === undefined || value === undefined) return undefined;
    given[key] = value;
  }
  const call = completed(tool, given, original);
  // The same test as a dialog's, so that `set_campaign_tag` is not taken to set a campaign's name.
  const fields = original.changes.map(({ path, after = null }) => ({ path, value: after }));
  return call && pairsOf(tool.name, given, original.subject, fields).length === fields.length
    ? call
    : undefined;
}

function byOppositeVerb(tools: Tool[], original: Original): UndoCall | undefined {
  const words = wordsOf(original.entry.tool);
  const opposites: string[] = OPPOSITES.flatMap(([off, on]) =>
    words.includes(off) ? [on] : words.includes(on) ? [off] : [],
  );
  const length = (tool: Tool): number => wordsOf(tool.name).length;
  const candidates = tools.filter((tool) => wordsOf(tool.name).some((word) => opposites.includes(word)));
  const isAboutIt = (tool: Tool): boolean =>
    nounsOf(tool.name).join() === nounsOf(original.entry.tool).join();
  return firstCall(
    candidates.filter(isAboutIt).sort((a, b) => length(a) - length(b)),
    (tool) => completed(tool, {}, original),
  );
}

function firstCall(tools: Tool[], build: (tool: Tool) => UndoCall | undefined): UndoCall | undefined {
  for (const tool of tools) {
    const call = build(tool);
    if (call) return call;
  }
  return undefined;
}

/** The same tool with the earlier values; else an update tool that takes those fields; else the opposite verb. */
export function undoCallFor(reversal: Reversal, tools: Tool[]): UndoCall | undefined {
  const { entry, record, changes } = reversal;
  const args = objectOf(tryParseJson(entry.arguments));
  const subject = recordsNamedBy(entry.tool, args, [record.kind]).find(
    ({ kind, id }) => kind === record.kind && id === record.id,
  );
  if (
    !subject ||
    changes.length === 0 ||
    record.whole !== undefined ||
    record.changes?.some(({ cut }) => cut)
  )
    return undefined;
  const id =
    [decodeJsonText(args[subject.argument] ?? null)].flat().find((each) => String(each) === record.id) ??
    record.id;
  const original = { ...reversal, args, subject, id };
  return (
    bySameTool(
      tools.find(({ name }) => name === entry.tool),
      original,
    ) ??
    firstCall(tools, (tool) => byUpdateTool(tool, original)) ??
    byOppositeVerb(tools, original)
  );
}
