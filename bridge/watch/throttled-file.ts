import type { StoredFile } from '../store/stored-file.ts';
import { Throttle } from './throttle.ts';

/** Saves state that changes often, at most once a second. */
export class ThrottledFile<Content extends object> {
  private readonly throttle = new Throttle([1], () => void this.saveQuietly());
  private unsaved = false;

  constructor(
    private readonly file: StoredFile<Content>,
    private readonly content: () => Content,
  ) {}

  /** `now` is once this turn's changes are made. `later` goes with the next write, or on closing. */
  save(when: 'now' | 'soon' | 'later'): void {
    this.unsaved = true;
    if (when === 'soon') this.throttle.request();
    else if (when === 'now') queueMicrotask(() => void (this.unsaved && this.saveQuietly()));
  }

  /** For what the person asked for, who must hear of a failure. */
  async saveNow(): Promise<void> {
    this.throttle.cancel();
    this.unsaved = false;
    await this.file.write(this.content()).catch((error: unknown) => {
      this.unsaved = true;
      throw error;
    });
  }

  async close(): Promise<void> {
    if (this.unsaved) await this.saveQuietly();
    await this.file.settled();
  }

  /** A full disk must not stop alerts: the next save tries again. */
  private saveQuietly(): Promise<void> {
    return this.saveNow().catch(() => undefined);
  }
}
