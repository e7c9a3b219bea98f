import { randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

import { causeOf, UserError } from '../../common/user-error.ts';
import { removeUnfinished, writeAtomically } from '../store/atomic-write.ts';
import { retryWhileBusy } from '../store/retry-while-busy.ts';
import { readBytes, type HostConfig } from './host-config.ts';
import { hostError } from './host-error.ts';

/**
 * Replaces the file in one step, or deletes it if `text` is undefined.
 * False, with nothing changed, if the file is no longer as it was read.
 */
export async function replaceConfig({ path, bytes }: HostConfig, text: string | undefined): Promise<boolean> {
  const target = behindLinks(path);
  // Staged first, so that the comparison comes after the slow part and just before the rename.
  const stem = `${target}.trackily-staged-`;
  const staged = stem + randomUUID();
  await removeUnfinished(dirname(target), (name) => name.startsWith(basename(stem)));
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    // A rename would get past a file that the person made read-only.
    if (old) accessSync(target, constants.W_OK);
    if (text !== undefined) {
      const chown = old && process.platform !== 'win32' ? { uid: old.uid, gid: old.gid } : false;
      await writeAtomically(staged, text, { mode: old?.mode ?? 0o600, chown });
    }
    return await retryWhileBusy(10, () => {
      const now = readBytes(path);
      if (now && bytes ? !now.equals(bytes) : now !== bytes) return false;
      if (text === undefined) rmSync(target, { force: true });
      else renameSync(staged, target);
      return true;
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw hostError('host-config-unwritable', (say) => say.unwritable(path, causeOf(error)));
  } finally {
    if (existsSync(staged)) rmSync(staged);
  }
}

/** The file that a link names, even if it does not exist yet. */
export function behindLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return resolve(realpathSync(dirname(path)), readlinkSync(path));
}
