import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type * as z from 'zod';
import { localize } from '../../common/language.ts';
import { fileMessages } from '../../common/messages/files.ts';
import { causeOf, UserError } from '../../common/user-error.ts';
import { writeAtomically } from './atomic-write.ts';

/** Told of a file that could not be used. It is now at `keptAt`, which is `path` if it could not even be opened. */
export type DamageListener = (path: string, keptAt: string) => void;

type Stored = Record<string, unknown>;

export interface FileFormat<Content> {
  schema: z.ZodType<Content>;
  /** The first turns version 1 into version 2, and so on. The current version is one more than their number. */
  migrations: ((older: Stored) => Stored)[];
}

/** A JSON file in the profile: versioned, replaced atomically, and never overwritten if it could not be read. */
export class StoredFile<Content extends object> {
  private writing: Promise<unknown> = Promise.resolve();
  /** Why the file could not be opened. It may be whole, so it stays where it is for the next start. */
  private unreadable: string | undefined;

  constructor(
    readonly path: string,
    private readonly format: FileFormat<Content>,
    private readonly onDamage: DamageListener,
  ) {}

  /** Undefined if the file does not exist, or cannot be used. */
  read(): Content | undefined {
    let keptAt = this.path;
    try {
      const content = this.parse(readFileSync(this.path));
      if (content) return content;
      const aside = `${this.path}.damaged-${Date.now()}`;
      renameSync(this.path, aside);
      keptAt = aside;
    } catch (error) {
      if (causeOf(error) === 'ENOENT') return undefined;
      this.unreadable = causeOf(error);
    }
    this.onDamage(this.path, keptAt);
    return undefined;
  }

  /** After a `read` that gave nothing: whether the file once existed, even if it was set aside at an earlier start. */
  wasLost(): boolean {
    return this.unreadable !== undefined || this.damagedCopies().length > 0;
  }

  /** The paths at which it has been set aside, oldest first. */
  damagedCopies(): string[] {
    const folder = dirname(this.path);
    const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
    return paths.filter((path) => basename(path).startsWith(`${basename(this.path)}.damaged-`)).sort();
  }

  /** Writes reach the disk in the order of the calls. Rejects with `file-not-saved`. */
  write(content: Content): Promise<void> {
    if (this.unreadable) return Promise.reject(this.error('notOverwritten', this.unreadable));
    const text = `${JSON.stringify({ version: this.format.migrations.length + 1, ...content }, null, 2)}\n`;
    const written = writeAtomically(this.path, text).catch((error: unknown) => {
      throw this.error('notSaved', causeOf(error));
    });
    this.writing = written.catch(() => undefined);
    return written;
  }

  /** Resolves once no write is under way. */
  async settled(): Promise<void> {
    await this.writing;
  }

  private parse(bytes: Buffer): Content | undefined {
    const { schema, migrations } = this.format;
    try {
      const { version, ...content } = JSON.parse(new TextDecoder().decode(bytes)) as Stored;
      if (typeof version !== 'number' || version < 1 || version > migrations.length + 1) return undefined;
      return schema.parse(migrations.slice(version - 1).reduce((older, migrate) => migrate(older), content));
    } catch {
      return undefined;
    }
  }

  private error(message: keyof typeof fileMessages.en, cause: string): UserError {
    return new UserError(
      'file-not-saved',
      localize(fileMessages, (say) => say[message](this.path, cause)),
    );
  }
}
