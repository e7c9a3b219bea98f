import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../store/atomic-write.ts';
import { clearTextEntries, withoutTokens } from './clear-text.ts';
import type { HostConfig } from './host-config.ts';

const KEPT_PER_HOST = 10;

/** Copies of hosts' configs as they were before each edit. None holds a Trackily token. */
export class Backups {
  private readonly folder: string;

  constructor(profile: string) {
    this.folder = join(profile, 'backups');
  }

  async keep(config: HostConfig): Promise<void> {
    if (!config.bytes?.length) return;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const earlier = this.names().filter((name) => name.startsWith(`${config.host}.`));
    const number = Number(earlier.at(-1)?.split('.')[1] ?? 0) + 1;
    const tokens = clearTextEntries(config).map(({ token }) => token);
    await this.write(`${config.host}.${number}.json`, withoutTokens(config.text, tokens));
    for (const name of earlier.slice(0, 1 - KEPT_PER_HOST)) await rm(join(this.folder, name));
  }

  /** An earlier copy may hold the token in a place where it was not recognised. */
  async erase(token: string): Promise<void> {
    for (const name of this.names()) {
      const text = await readFile(join(this.folder, name), 'utf8');
      const cleaned = withoutTokens(text, [token]);
      if (cleaned !== text) await this.write(name, cleaned);
    }
  }

  /** Oldest first. */
  private names(): string[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .filter((name) => /^[a-z-]+\.\d+\.json$/.test(name))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  }

  private write(name: string, text: string): Promise<void> {
    return writeAtomically(join(this.folder, name), text);
  }
}
