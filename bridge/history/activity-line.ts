import type { ActivityEntry } from '../../common/activity.ts';
import { shorten } from '../../common/plain-text.ts';
import { isObject, stringify } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';

/** Version 2 only added members, so a line of version 1 is read as it is. */
const FORMAT_VERSION = 2;
const LINE_STARTS = [1, FORMAT_VERSION].map((version) => `{"version":${version},`);
const MAX_ARGUMENTS_LENGTH = 16_000;
const MAX_VALUE_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;

/** Long values are shortened one by one, so that the id after a landing page's HTML is still there. */
function cutArguments(text: string): string {
  const parsed = tryParseJson(text, { levels: 1 });
  if (!isObject(parsed)) return shorten(text, MAX_ARGUMENTS_LENGTH);
  const members = Object.entries(parsed).map(([key, value]) => {
    const written = typeof value === 'string' ? value : stringify(value ?? null);
    return [key, written.length > MAX_VALUE_LENGTH ? shorten(written, MAX_VALUE_LENGTH) : value] as const;
  });
  return shorten(stringify(Object.fromEntries(members)), MAX_ARGUMENTS_LENGTH);
}

/** Names each member, so that nothing else that the caller's object holds reaches the disk. */
export function lineOf(entry: ActivityEntry): string {
  const cut = entry.arguments.length > MAX_ARGUMENTS_LENGTH;
  const stored = {
    version: FORMAT_VERSION,
    id: entry.id,
    time: entry.time,
    app: shorten(entry.app, MAX_NAME_LENGTH),
    instanceId: entry.instanceId,
    instance: entry.instance,
    tool: shorten(entry.tool, MAX_NAME_LENGTH),
    toolClass: entry.toolClass,
    arguments: cut ? cutArguments(entry.arguments) : entry.arguments,
    argumentsCut: cut || entry.argumentsCut,
    digest: entry.digest,
    decision: entry.decision,
    outcome: entry.outcome,
    durationMs: entry.durationMs,
    records: entry.records,
    batch: entry.batch,
    reason: entry.reason,
    undoes: entry.undoes,
    undone: entry.undone,
  };
  return `${JSON.stringify(stored)}\n`;
}

const TEXT_MEMBERS = ['id', 'app', 'instance', 'tool', 'arguments', 'decision', 'outcome'] as const;

function entryOf(line: string): ActivityEntry | undefined {
  const start = LINE_STARTS.find((each) => line.startsWith(each));
  if (!start) return undefined;
  try {
    const entry = JSON.parse(`{${line.slice(start.length)}`) as ActivityEntry;
    const whole =
      typeof entry.time === 'number' && TEXT_MEMBERS.every((key) => typeof entry[key] === 'string');
    return whole ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** A crash leaves the start of a line, and a power cut may leave zeros. */
function isTorn(line: string): boolean {
  const written = line.replaceAll('\0', '').trim();
  return LINE_STARTS.some((start) => written.startsWith(start) || start.startsWith(written));
}

/** `damaged`: some line is neither an entry nor what an interrupted write leaves. */
export function parseLines(text: string): { entries: ActivityEntry[]; damaged: boolean } {
  const entries: ActivityEntry[] = [];
  let damaged = false;
  for (const line of text.split('\n')) {
    const entry = entryOf(line);
    if (entry) entries.push(entry);
    else damaged ||= !isTorn(line);
  }
  return { entries, damaged };
}
