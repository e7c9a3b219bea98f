import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ActivityEntry, Effect } from '../../common/activity.ts';
import type { Language } from '../../common/language.ts';
import type { ActivityFilter } from '../../common/operations.ts';
import { searchFor } from '../../common/plain-text.ts';
import { stakesOf, type Stakes } from '../classify/call-class.ts';
import { rowWords } from './activity-rows.ts';
import type { ActivitySeries } from './activity-series.ts';

const FORGET_AFTER_MS = 30_000;
const ENTRIES_PER_TURN = 5000;

function effectTest(effect: Effect | undefined): (entry: ActivityEntry) => boolean {
  const known = new Map<string, Stakes>();
  const stakes = (tool: string): Stakes =>
    known.get(tool) ?? (known.set(tool, stakesOf(tool, {})).get(tool) as Stakes);
  const changed = ({ outcome }: ActivityEntry): boolean =>
    outcome === 'ok' || outcome === 'outcome-unknown' || outcome === 'running';
  switch (effect) {
    case undefined:
      return () => true;
    case 'changed':
      return changed;
    case 'not-done':
      return (entry) => !changed(entry);
    case 'money':
      return (entry) => changed(entry) && (entry.toolClass === 'costly' || stakes(entry.tool).touchesAmount);
    case 'deleted':
      return (entry) =>
        changed(entry) &&
        (stakes(entry.tool).deletes || entry.records?.some(({ whole }) => whole !== undefined) === true);
  }
}

export function matcher(filter: ActivityFilter, language: Language): (entry: ActivityEntry) => boolean {
  const { kind, instanceId, since = 0, search = '' } = filter;
  const [hasEffect, holdsWords, wordsOfRow] = [
    effectTest(filter.effect),
    searchFor(search),
    rowWords(language),
  ];
  return (entry) =>
    entry.time >= since &&
    (kind === undefined || (kind === 'reads') === (entry.toolClass === 'read')) &&
    (instanceId === undefined || entry.instanceId === instanceId) &&
    hasEffect(entry) &&
    (search.trim() === '' ||
      holdsWords(`${entry.tool} ${entry.app} ${entry.instance} ${entry.arguments} ${wordsOfRow(entry)}`));
}

/** The rows of a batch arrive together, and their ids end in a rising number. */
function inOrder(one: ActivityEntry, other: ActivityEntry): number {
  return (
    one.time - other.time ||
    (one.batch && one.batch === other.batch
      ? one.id.length - other.id.length || (one.id < other.id ? -1 : 1)
      : 0)
  );
}

interface Loaded {
  files: Map<string, { bytes: number; entries: ActivityEntry[] }>;
  newestFirst: ActivityEntry[];
}

/** Holds the log in memory only while someone is looking at it, and works in slices so that calls keep flowing. */
export class ActivitySearch {
  private loaded: Promise<Loaded> | undefined;
  private forgetting: NodeJS.Timeout | undefined;

  /** For one id, a later series supersedes an earlier one. */
  constructor(private readonly series: ActivitySeries[]) {}

  /** Newest first. */
  async find(matches: (entry: ActivityEntry) => boolean): Promise<ActivityEntry[]> {
    clearTimeout(this.forgetting);
    this.forgetting = setTimeout(() => this.forget(), FORGET_AFTER_MS).unref();
    this.loaded = Promise.resolve(this.loaded)
      .catch(() => undefined)
      .then((previous) => this.load(previous));
    const { newestFirst } = await this.loaded;

    const found: ActivityEntry[] = [];
    for (let start = 0; start < newestFirst.length; start += ENTRIES_PER_TURN) {
      found.push(...newestFirst.slice(start, start + ENTRIES_PER_TURN).filter(matches));
      await nextTurn();
    }
    return found;
  }

  forget(): void {
    clearTimeout(this.forgetting);
    this.loaded = undefined;
  }

  private async load(previous: Loaded | undefined): Promise<Loaded> {
    const files: Loaded['files'] = new Map();
    let reread = false;
    for (const series of this.series) {
      for (const segment of await series.segments()) {
        const known = previous?.files.get(segment.path);
        const same = known?.bytes === segment.bytes;
        files.set(segment.path, same ? known : { bytes: segment.bytes, entries: await series.read(segment) });
        reread ||= !same;
      }
    }
    if (!reread && previous?.files.size === files.size) return previous;
    const latest = new Map<string, ActivityEntry>();
    for (const { entries } of files.values()) {
      for (const entry of entries) latest.set(entry.id, entry);
      await nextTurn();
    }
    return { files, newestFirst: [...latest.values()].sort(inOrder).reverse() };
  }
}
