import { constants, copyFile, mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ActivityEntry } from '../../common/activity.ts';
import { parseLines } from './activity-line.ts';
import type { DamageListener } from '../store/stored-file.ts';

export const DAY_MS = 86_400_000;
const WEEK_MS = 7 * DAY_MS;
/** Small enough to parse without holding up the relay. */
export const SEGMENT_BYTES = 512 * 1024;
const SERIES_BYTES = 48 * 1024 * 1024;
const LINE_FEED = 0x0a;

export interface Segment {
  path: string;
  started: number;
  modified: number;
  bytes: number;
}

/**
 * The time from which retention is counted. After a gap of over a week, which may be a clock set ahead, it stays at
 * the gap's start until the log has been written to for a week more.
 */
export function trustedNow(segments: Segment[]): number {
  const now = Date.now();
  const times = [...segments.map(({ modified }) => modified).filter((time) => time < now), now].sort(
    (a, b) => a - b,
  );
  const beforeRecentGap = times.find((time, index) => {
    const next = times[index + 1] ?? time;
    return next - time > WEEK_MS && now - next < WEEK_MS;
  });
  return beforeRecentGap ?? now;
}

function ifMissing<Value>(value: Value): (error: NodeJS.ErrnoException) => Value {
  return (error) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return value;
    throw error;
  };
}

async function syncFolder(path: string): Promise<void> {
  // Windows cannot sync a folder, and NTFS journals new names itself.
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/** One kind of entry, in files that each span a day at most, so that pruning only ever deletes whole files. */
export class ActivitySeries {
  private current: Pick<Segment, 'path' | 'started' | 'bytes'> | undefined;
  private nameSynced = false;

  constructor(
    private readonly folder: string,
    private readonly name: string,
    private readonly onDamage: DamageListener,
  ) {}

  /** Oldest first. */
  async segments(): Promise<Segment[]> {
    const pattern = new RegExp(`^${this.name}-(\\d+)\\.jsonl$`);
    const files = await readdir(this.folder).catch(ifMissing([]));
    const found = files.map(async (file): Promise<Segment[]> => {
      const started = pattern.exec(file)?.[1];
      const path = join(this.folder, file);
      const stats = started && (await stat(path).catch(ifMissing(undefined)));
      return stats ? [{ path, started: Number(started), modified: stats.mtimeMs, bytes: stats.size }] : [];
    });
    return (await Promise.all(found)).flat().sort((a, b) => a.started - b.started);
  }

  /** A damaged file's good lines stay in use; a copy is set aside, once, before pruning can take the rest. */
  async read({ path }: Segment): Promise<ActivityEntry[]> {
    const bytes = await readFile(path).catch(ifMissing(undefined));
    const { entries, damaged } = parseLines(new TextDecoder().decode(bytes));
    if (damaged) {
      const keptAt = `${path}.damaged`;
      await copyFile(path, keptAt, constants.COPYFILE_EXCL).then(
        () => this.onDamage(path, keptAt),
        () => undefined,
      );
    }
    return entries;
  }

  /** The entries of the files written to since `since`, and of the last two: a crash may have torn the last one's opening. */
  async latest(since: number): Promise<ActivityEntry[]> {
    const recent = (await this.segments()).filter(
      ({ modified }, index, all) => modified >= since || index >= all.length - 2,
    );
    return (await Promise.all(recent.map((segment) => this.read(segment)))).flat();
  }

  /** One call at a time. `opening` goes first if a new file is started, in which case the result is true. */
  async append(lines: string, { sync, opening }: { sync: boolean; opening: () => string }): Promise<boolean> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    let segment = this.current ?? (await this.segments()).at(-1);
    const now = Date.now();
    if (!segment || segment.bytes >= SEGMENT_BYTES || now - segment.started >= DAY_MS) {
      const started = Math.max(now, (segment?.started ?? 0) + 1);
      segment = { path: join(this.folder, `${this.name}-${started}.jsonl`), started, bytes: 0 };
    }
    this.current = segment;
    const file = await open(segment.path, 'a+', 0o600);
    try {
      const { size } = await file.stat();
      const isNew = size === 0;
      if (isNew) this.nameSynced = false;
      const torn = !isNew && (await file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer[0] !== LINE_FEED;
      const bytes = Buffer.from((torn ? '\n' : '') + (isNew ? opening() : '') + lines);
      await file.appendFile(bytes);
      segment.bytes = size + bytes.length;
      if (sync) await Promise.all([file.datasync(), this.syncName()]);
      return isNew;
    } finally {
      await file.close();
    }
  }

  async prune(before: number): Promise<void> {
    let bytes = 0;
    for (const segment of (await this.segments()).reverse()) {
      bytes += segment.bytes;
      if (segment.modified < before || bytes > SERIES_BYTES) await rm(segment.path, { force: true });
    }
  }

  private async syncName(): Promise<void> {
    if (this.nameSynced) return;
    await Promise.all([syncFolder(this.folder), syncFolder(dirname(this.folder))]);
    this.nameSynced = true;
  }
}
