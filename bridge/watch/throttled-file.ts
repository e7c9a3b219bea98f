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

  saveSoon(): void {
    this.unsaved = true;
    this.throttle.request();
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
