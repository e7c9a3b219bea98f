import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { HostId } from '../../common/hosts.ts';
import { writeAtomically } from '../store/atomic-write.ts';
import type { Secret } from '../wire/redactor.ts';
import { clearTextEntries } from './clear-text.ts';
import type { HostConfig } from './host-config.ts';
import { withoutSecrets } from './secrets-in-text.ts';

const KEPT_PER_HOST = 10;

/** Copies of hosts' configs as they were before each edit. None holds a Trackily entry's secrets. */
export class Backups {
  private readonly folder: string;

  /** `secrets` are the instances' own, which another server's entry may share. */
  constructor(
    profile: string,
    private readonly secrets: readonly Secret[] = [],
  ) {
    this.folder = join(profile, 'backups');
  }

  async keep(config: HostConfig): Promise<void> {
    if (!config.bytes?.length) return;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const earlier = this.pathsOf(config.host);
    const number = Number(earlier.at(-1)?.split('.').at(-2) ?? 0) + 1;
    const text = withoutSecrets(config.text, [
      ...clearTextEntries(config).flatMap(({ secrets }) => secrets),
      ...this.secrets,
    ]);
    await writeAtomically(join(this.folder, `${config.host}.${number}.json`), text);
    for (const path of earlier.slice(0, 1 - KEPT_PER_HOST)) await rm(path);
  }

  /** An earlier copy may hold a secret in a place where it was not recognised. */
  async erase(host: HostId, secrets: readonly Secret[]): Promise<void> {
    for (const path of this.pathsOf(host)) {
      const text = await readFile(path, 'utf8');
      const cleaned = withoutSecrets(text, secrets);
      if (cleaned !== text) await writeAtomically(path, cleaned);
    }
  }

  /** Oldest first. */
  pathsOf(host: HostId): string[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .filter((name) => /^([a-z-]+)\.\d+\.json$/.exec(name)?.[1] === host)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .map((name) => join(this.folder, name));
  }
}
