import type { HostId } from '../../common/hosts.ts';
import type { Backups } from './backups.ts';
import { readConfig, type HostConfig } from './host-config.ts';
import { hostError } from './host-error.ts';
import { replaceConfig } from './replace-config.ts';

const TRIES = 4;

export interface ConfigEdit {
  before: HostConfig;
  /** Undefined if there is no file afterwards. */
  after: string | undefined;
  changed: boolean;
}

/** Reads, backs up and replaces a config. If another program writes meanwhile, starts again from what it wrote. */
export async function editConfig(
  host: HostId,
  path: string,
  backups: Backups,
  edit: (config: HostConfig) => string | undefined,
): Promise<ConfigEdit> {
  for (let tries = 0; tries < TRIES; tries++) {
    const before = readConfig(host, path);
    const after = edit(before);
    if ((after ?? '') === (before.bytes?.toString() ?? '')) return { before, after, changed: false };
    await backups.keep(before);
    if (await replaceConfig(before, after)) return { before, after, changed: true };
  }
  throw hostError('host-config-changed', (say) => say.keepsChanging(path));
}
