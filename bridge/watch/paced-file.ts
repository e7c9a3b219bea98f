import type { StoredFile } from '../store/stored-file.ts';
import { Pace } from './pace.ts';

/** Saves state that changes often, at most once a second. */
export class PacedFile<Content extends object> {
  private readonly pace = new Pace([1], () => void this.saveQuietly());
  private unsaved = false;

  constructor(
    private readonly file: StoredFile<Content>,
    private readonly content: () => Content,
  ) {}

  saveSoon(): void {
    this.unsaved = true;
    this.pace.request();
  }

  /** For what the person asked for, who must hear of a failure. */
  async saveNow(): Promise<void> {
    this.pace.cancel();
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
