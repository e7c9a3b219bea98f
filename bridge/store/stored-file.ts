import { readFileSync, renameSync } from 'node:fs';
import type * as z from 'zod';
import { writeAtomically } from './atomic-write.ts';

/** Told when a file that cannot be understood has been moved to `keptAt`. */
export type DamageListener = (path: string, keptAt: string) => void;

const FORMAT_VERSION = 1;

/** A JSON file in the profile: versioned, replaced atomically, and set aside rather than overwritten if damaged. */
export class StoredFile<Content extends object> {
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<Content>,
    private readonly onDamage: DamageListener,
  ) {}

  /** Undefined if the file does not exist, or was damaged. */
  read(): Content | undefined {
    let bytes: Buffer;
    try {
      bytes = readFileSync(this.path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
    try {
      const { version, ...content } = JSON.parse(new TextDecoder().decode(bytes)) as { version?: unknown };
      if (version === FORMAT_VERSION) return this.schema.parse(content);
    } catch {
      // Falls through: whatever the cause, the person keeps the file.
    }
    const keptAt = `${this.path}.damaged-${Date.now()}`;
    renameSync(this.path, keptAt);
    this.onDamage(this.path, keptAt);
    return undefined;
  }

  /** Writes reach the disk in the order of the calls. */
  write(content: Content): Promise<void> {
    const text = `${JSON.stringify({ version: FORMAT_VERSION, ...content }, null, 2)}\n`;
    const written = writeAtomically(this.path, text);
    this.writing = written.catch(() => undefined);
    return written;
  }

  /** Resolves once no write is under way. */
  async settled(): Promise<void> {
    await this.writing;
  }
}
