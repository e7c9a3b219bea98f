import { join } from 'node:path';
import type { ActivityEntry } from '../../common/activity.ts';
import type { Language } from '../../common/language.ts';
import type { ActivityFilter } from '../../common/operations.ts';
import { MAX_BATCH_CALLS } from '../wire/limits.ts';
import { writeExport, type ExportFormat } from './activity-export.ts';
import { lineOf } from './activity-line.ts';
import { ActivitySearch, matcher } from './activity-search.ts';
import { ActivitySeries, DAY_MS, SEGMENT_BYTES, trustedNow } from './activity-series.ts';
import type { DamageListener } from '../store/stored-file.ts';
import { mutex } from '../store/mutex.ts';
import { REMEMBERED_MS } from './recent-runs.ts';

const WRITE_DELAY_MS = 100;
const MAX_DEFERRED = 16;
/** Per series. It is reached only when the disk is full or stalled. */
const MAX_WAITING_LENGTH = 48 * 1024 * 1024;

interface ActivityLogOptions {
  profile: string;
  retentionDays: () => number;
  language: () => Language;
  changed: () => void;
  /** `recentChanges` has changed. */
  historyChanged: () => void;
  onDamage: DamageListener;
}

interface Lane {
  series: ActivitySeries;
  /** Lines not yet written, in batches of about one file. */
  waiting: string[];
  /** Calls that wait to be sent. Those that arrive together share one write, and one wait for the disk. */
  unsent: { lines: Map<string, string>; saved: Promise<void> } | undefined;
}

function isUnsettled({ outcome }: ActivityEntry): boolean {
  return outcome === 'running' || outcome === 'waiting';
}

/** The record of every call. Reads, changes and approvals are kept apart, so a flood of one pushes out no other. */
export class ActivityLog {
  private readonly lanes: Record<'reads' | 'changes' | 'approvals', Lane>;
  private readonly search: ActivitySearch;
  /** Spares the usual view from loading the reads, which are most of the log. */
  private readonly searchOfChanges: ActivitySearch;
  /** The last few changes that can be told field by field, oldest first, for the tray. */
  readonly recentChanges = new Map<string, ActivityEntry>();
  /** Calls with no outcome yet. Each new file repeats them, so a start need not look further back. */
  private readonly unsettled = new Map<string, { lane: Lane; line: string }>();
  private readonly exclusive = mutex();
  private timer: NodeJS.Timeout | undefined;
  private readonly deferred: (() => ActivityEntry)[] = [];
  private pruneDue = false;
  private closed = false;

  constructor(private readonly options: ActivityLogOptions) {
    const lane = (name: string): Lane => ({
      series: new ActivitySeries(join(options.profile, 'activity'), name, options.onDamage),
      waiting: [],
      unsent: undefined,
    });
    this.lanes = { reads: lane('reads'), changes: lane('changes'), approvals: lane('approvals') };
    this.search = new ActivitySearch(Object.values(this.lanes).map(({ series }) => series));
    this.searchOfChanges = new ActivitySearch([this.lanes.changes.series, this.lanes.approvals.series]);
  }

  /** Settles the calls that a crash left running. Both lists are oldest first; `recent` has the same outcomes. */
  async open(): Promise<{ interrupted: ActivityEntry[]; recent: ActivityEntry[] }> {
    const since = Date.now() - REMEMBERED_MS;
    const latest = new Map<string, { lane: Lane; entry: ActivityEntry }>();
    for (const lane of [this.lanes.changes, this.lanes.approvals])
      for (const entry of await lane.series.latest(since)) latest.set(entry.id, { lane, entry });
    const entries = [...latest.values()].map(({ entry }) => entry);
    const interrupted = entries.filter(({ outcome }) => outcome === 'running');
    for (const { lane, entry } of latest.values()) {
      if (!isUnsettled(entry)) continue;
      if (entry.outcome === 'waiting') entry.decision = 'cancelled';
      entry.outcome = entry.outcome === 'running' ? 'outcome-unknown' : 'app-not-running';
      this.enqueue(lane, lineOf(entry));
    }
    await this.flush();
    void this.exclusive(() => this.deleteOld());
    const recent = entries
      .filter((entry) => entry.digest !== undefined && entry.time + entry.durationMs >= since)
      .sort((a, b) => a.time - b.time);
    for (const entry of entries.sort((a, b) => a.time - b.time)) this.remember(entry);
    return { interrupted, recent };
  }

  /** Written a moment later. Supersedes an earlier entry with the same id. */
  record(entry: ActivityEntry): void {
    if (this.closed) return;
    const [lane, line] = [this.laneOf(entry), lineOf(entry)];
    if (isUnsettled(entry)) this.unsettled.set(entry.id, { lane, line });
    else this.unsettled.delete(entry.id);
    this.enqueue(lane, line);
    if (this.remember(entry)) this.options.historyChanged();
    this.timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS);
  }

  /** For a read, whose line nothing depends on: it is made with the others of its batch, off its reply's way. */
  recordLater(entry: () => ActivityEntry): void {
    if (this.closed) return;
    if (this.deferred.push(entry) >= MAX_DEFERRED) this.enqueueDeferred();
    this.timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS);
  }

  private enqueueDeferred(): void {
    for (const entry of this.deferred.splice(0)) this.enqueue(this.lanes.reads, lineOf(entry()));
  }

  /** Resolves once the entry would survive a power cut. If it rejects, the call must not be sent. */
  async recordBeforeSending(entry: ActivityEntry): Promise<void> {
    if (this.closed) throw new Error('The activity log is closed.');
    const lane = this.laneOf(entry);
    const lines = lane.unsent?.lines ?? new Map<string, string>();
    lines.set(entry.id, lineOf({ ...entry, outcome: 'running' }));
    lane.unsent ??= {
      lines,
      saved: this.exclusive(async () => {
        lane.unsent = undefined;
        await this.drain(lane);
        await this.append(lane, [...lines.values()].join(''), true);
        for (const [id, line] of lines) this.unsettled.set(id, { lane, line });
        this.options.changed();
      }),
    };
    await lane.unsent.saved;
  }

  /** Newest first. `after` is the last entry of the page before, so that calls which arrive meanwhile repeat no row. */
  async query(
    filter: ActivityFilter,
    limit: number,
    after?: { id: string; time: number },
  ): Promise<{ total: number; start: number; entries: ActivityEntry[] }> {
    const found = await this.find(filter);
    const last = after ? found.findLastIndex(({ id, time }) => id === after.id || time > after.time) : -1;
    return { total: found.length, start: last + 1, entries: found.slice(last + 1, last + 1 + limit) };
  }

  /** The change with this id, or those of the batch with it, oldest first. */
  async changesWithId(instanceId: string | undefined, id: string): Promise<ActivityEntry[]> {
    const changes = await this.find({ kind: 'changes', instanceId });
    return changes.filter((entry) => entry.id === id || entry.batch === id).reverse();
  }

  async export(filter: ActivityFilter, format: ExportFormat, path: string): Promise<void> {
    await writeExport(await this.find(filter), format, path);
  }

  /** For when the person has shortened the retention. */
  async prune(): Promise<void> {
    await this.exclusive(() => this.deleteOld(Date.now()));
    this.options.changed();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.flush();
    this.search.forget();
    this.searchOfChanges.forget();
  }

  private async find(filter: ActivityFilter): Promise<ActivityEntry[]> {
    await this.flush();
    const matches = matcher(
      { ...filter, since: Math.max(filter.since ?? 0, this.oldestKept()) },
      this.options.language(),
    );
    return (filter.kind === 'changes' ? this.searchOfChanges : this.search).find(matches);
  }

  private remember(entry: ActivityEntry): boolean {
    const { recentChanges } = this;
    const isKept =
      !isUnsettled(entry) &&
      !entry.undone &&
      !entry.undoes &&
      entry.records?.some(({ changes }) => changes?.length);
    if (!isKept) return recentChanges.delete(entry.id);
    recentChanges.set(entry.id, entry);
    const [oldest = ''] = recentChanges.keys();
    if (recentChanges.size > MAX_BATCH_CALLS * 2) recentChanges.delete(oldest);
    return true;
  }

  private oldestKept(now = Date.now()): number {
    return now - this.options.retentionDays() * DAY_MS;
  }

  /** A call that was once approved stays with the approvals, whose lines supersede the others. */
  private laneOf({ id, decision, digest }: ActivityEntry): Lane {
    const { reads, changes, approvals } = this.lanes;
    if (decision === 'approved') return approvals;
    return this.unsettled.get(id)?.lane ?? (digest === undefined ? reads : changes);
  }

  private enqueue({ waiting }: Lane, line: string): void {
    if ((waiting.at(-1)?.length ?? Infinity) < SEGMENT_BYTES) waiting[waiting.length - 1] += line;
    else if (waiting.push(line) * SEGMENT_BYTES > MAX_WAITING_LENGTH) waiting.shift();
  }

  /** Lines that cannot be written wait for the next flush. */
  private flush(): Promise<unknown> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.enqueueDeferred();
    const lanes = Object.values(this.lanes).reverse();
    return Promise.allSettled(lanes.map((lane) => this.exclusive(() => this.drain(lane))));
  }

  private async drain(lane: Lane): Promise<void> {
    const batches = lane.waiting.splice(0);
    for (const [index, lines] of batches.entries()) {
      await this.append(lane, lines, false).catch((error: unknown) => {
        lane.waiting.unshift(...batches.slice(index));
        throw error;
      });
    }
    if (batches.length === 0) return;
    if (this.pruneDue) await this.deleteOld();
    this.options.changed();
  }

  private async append(lane: Lane, lines: string, sync: boolean): Promise<void> {
    const opening = (): string =>
      [...this.unsettled.values()].map((call) => (call.lane === lane ? call.line : '')).join('');
    if (await lane.series.append(lines, { sync, opening })) this.pruneDue = true;
  }

  /** A file that cannot be deleted now, as when a backup holds it, goes next time. */
  private async deleteOld(now?: number): Promise<void> {
    this.pruneDue = false;
    const all = Object.values(this.lanes).map(({ series }) => series);
    const segments = await Promise.all(all.map((series) => series.segments().catch(() => [])));
    const before = this.oldestKept(now ?? trustedNow(segments.flat()));
    await Promise.allSettled(all.map((series) => series.prune(before)));
  }
}
