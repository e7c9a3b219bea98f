import { setImmediate as breathe } from 'node:timers/promises';
import type { ActivityEntry } from '../../common/activity.ts';
import type { ActivityFilter } from '../../common/operations.ts';
import type { ActivitySeries } from './activity-series.ts';

const FORGET_AFTER_MS = 30_000;
const ENTRIES_PER_TURN = 5000;
const EXACT_FILTERS = ['instanceId', 'toolClass', 'decision', 'outcome'] as const;

/** Without case or accents: "ete" finds "Été". */
function folded(text: string): string {
  const lower = text.toLowerCase();
  return /[^ -~]/.test(lower) ? lower.normalize('NFD').replace(/\p{M}/gu, '') : lower;
}

function matcher(filter: ActivityFilter, since: number): (entry: ActivityEntry) => boolean {
  const exact = EXACT_FILTERS.filter((key) => filter[key] !== undefined);
  const words = folded(filter.search ?? '').match(/\S+/g);
  return (entry) => {
    if (entry.time < since || exact.some((key) => entry[key] !== filter[key])) return false;
    if (!words) return true;
    const text = folded(`${entry.tool} ${entry.app} ${entry.instance} ${entry.arguments}`);
    return words.every((word) => text.includes(word));
  };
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
  async find(filter: ActivityFilter, since: number): Promise<ActivityEntry[]> {
    clearTimeout(this.forgetting);
    this.forgetting = setTimeout(() => this.forget(), FORGET_AFTER_MS).unref();
    this.loaded = Promise.resolve(this.loaded)
      .catch(() => undefined)
      .then((previous) => this.load(previous));
    const { newestFirst } = await this.loaded;
    const matches = matcher(filter, since);
    const found: ActivityEntry[] = [];
    for (let start = 0; start < newestFirst.length; start += ENTRIES_PER_TURN) {
      found.push(...newestFirst.slice(start, start + ENTRIES_PER_TURN).filter(matches));
      await breathe();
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
      await breathe();
    }
    return { files, newestFirst: [...latest.values()].sort((a, b) => a.time - b.time).reverse() };
  }
}
