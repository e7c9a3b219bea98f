import { watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isRunning } from './claude-processes.ts';
import { behindLinks } from './replace-config.ts';

const QUIT_POLL_MILLISECONDS = 500;
const REPAIRS_IN_A_ROW = 3;
/** A repair that lasts this long ends the row. */
const LASTING_MILLISECONDS = 60 * 60_000;

export type Occasion = 'rewritten' | 'quit';

/** Says when one host's config deserves another look. While nothing happens, it runs no timer. */
export class HostWatch {
  private watchers: FSWatcher[] = [];
  private settling?: NodeJS.Timeout;
  private polling?: NodeJS.Timeout;
  private repairs = 0;
  private repairedAt = 0;

  constructor(
    private readonly settleMilliseconds: number,
    private readonly look: (occasion: Occasion) => void,
  ) {}

  /** Watches folders, since a host replaces its file rather than writing in it. */
  follow(files: readonly string[]): void {
    const earlier = this.watchers;
    this.watchers = files.flatMap((file) => {
      try {
        return [...new Set([file, behindLinks(file)])].map((path) => this.watchFile(path));
      } catch {
        // No such folder, or no watch to be had: the looks at start and after a quit remain.
        return [];
      }
    });
    for (const watcher of earlier) watcher.close();
  }

  /** The host may yet write what it remembers over our edit, until these processes end. */
  awaitQuit(processIds: readonly number[]): void {
    clearInterval(this.polling);
    if (processIds.length === 0) return;
    this.polling = setInterval(() => {
      if (processIds.some(isRunning)) return;
      clearInterval(this.polling);
      this.allowRepairs();
      this.look('quit');
    }, QUIT_POLL_MILLISECONDS).unref();
  }

  /** Counts a repair. False once the host has undone several in a row: it then has the last word until it quits. */
  mayRepair(): boolean {
    if (this.repairs === REPAIRS_IN_A_ROW) return false;
    this.repairs = Date.now() - this.repairedAt < LASTING_MILLISECONDS ? this.repairs + 1 : 1;
    this.repairedAt = Date.now();
    return true;
  }

  allowRepairs(): void {
    this.repairs = 0;
  }

  close(): void {
    this.follow([]);
    this.awaitQuit([]);
    clearTimeout(this.settling);
    this.settling = undefined;
  }

  private watchFile(path: string): FSWatcher {
    const watcher = watch(dirname(path), { persistent: false }, (_event, name) => {
      if (name !== null && name !== basename(path)) return;
      this.settling ??= setTimeout(() => {
        this.settling = undefined;
        this.look('rewritten');
      }, this.settleMilliseconds).unref();
    });
    return watcher.on('error', () => watcher.close());
  }
}
