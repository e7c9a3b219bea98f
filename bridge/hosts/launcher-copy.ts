import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ToolListChoice } from '../../common/host-limits.ts';
import { causeOf } from '../../common/user-error.ts';
import { writeAtomically } from '../store/atomic-write.ts';
import { retryWhileBusy } from '../store/retry-while-busy.ts';
import type { Installation } from '../platform.ts';
import { hostError } from './host-error.ts';

export type LaunchCommand = { command: string; args: string[] };

export interface LauncherPaths {
  profile: string;
  node: string;
  script: string;
}

export function commandFor(
  { profile, node, script }: LauncherPaths,
  handle: string,
  tools: ToolListChoice = 'auto',
): LaunchCommand {
  const choice = tools === 'auto' ? [] : ['--tools', tools];
  return { command: node, args: [script, '--profile', profile, '--instance', handle, ...choice] };
}

/** The launcher, and a shipped Node, inside the profile: there, no update or move of the app changes their path. */
export class LauncherCopy {
  private readonly folder: string;
  private readonly script: string;
  private readonly node: string;

  constructor(
    private readonly profile: string,
    private readonly installation: Installation,
    private readonly platform: NodeJS.Platform,
  ) {
    this.folder = join(profile, 'bin');
    this.script = join(this.folder, 'launcher.cjs');
    const { path, shipped } = installation.node;
    this.node = shipped ? join(this.folder, platform === 'win32' ? 'node.exe' : 'node') : path;
  }

  get paths(): LauncherPaths {
    return { profile: this.profile, node: this.node, script: this.script };
  }

  exists(): boolean {
    return existsSync(this.folder);
  }

  /** Writes only what differs. A running launcher keeps the files that it started from. */
  async refresh(): Promise<void> {
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      // Read, not copied: it may be inside an asar archive.
      const script = await readFile(this.installation.launcherScript);
      const copy = await readFile(this.script).catch(() => undefined);
      if (!copy?.equals(script)) await writeAtomically(this.script, script);
      if (this.installation.node.shipped) await this.refreshNode();
    } catch (error) {
      throw hostError('launcher-not-copied', (say) => say.launcherNotCopied(this.folder, causeOf(error)));
    }
    for (const name of await readdir(this.folder)) {
      // Windows refuses while the program runs; a later start tries again.
      if (name.endsWith('.spare')) await rm(join(this.folder, name)).catch(() => undefined);
    }
  }

  private async refreshNode(): Promise<void> {
    const source = await stat(this.installation.node.path);
    const copy = await stat(this.node).catch(() => undefined);
    // Size and date, since Node is some 100 MB. File systems round dates by up to two seconds.
    if (copy?.size === source.size && Math.abs(copy.mtimeMs - source.mtimeMs) <= 2000) return;

    const spare = (): string => `${this.node}.${randomUUID()}.spare`;
    const staged = spare();
    await pipeline(
      createReadStream(this.installation.node.path),
      createWriteStream(staged, { mode: 0o700, flush: true }),
    );
    await utimes(staged, source.atime, source.mtime);
    // Windows lets a running program be renamed, but not replaced.
    const setAside = copy && this.platform === 'win32' ? spare() : undefined;
    if (setAside) await rename(this.node, setAside);
    try {
      await retryWhileBusy(100, () => rename(staged, this.node));
    } catch (error) {
      if (setAside) await rename(setAside, this.node);
      throw error;
    }
  }
}
