import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { writeFile, type WriteOptions } from 'atomically';

/** How `atomically` ends the name of a file that it has not yet moved into place. */
const UNFINISHED = /\.tmp-\d{10}[\da-f]{6}$/;

/** Replaces a file in one step, or leaves it as it was. Only its owner can read it, unless `options` differ. */
export function writeAtomically(
  path: string,
  content: string | Buffer,
  options?: WriteOptions,
): Promise<void> {
  // As a stream: given a string, the library takes the short write of a full disk for a whole one.
  return writeFile(path, Readable.from(content), { mode: 0o600, timeout: 1000, ...options });
}

/** Deletes what a killed app left half written. What cannot be deleted now goes another time. */
export async function removeUnfinished(
  folder: string,
  isUnfinished: (name: string) => boolean,
): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(names.filter(isUnfinished).map((name) => rm(join(folder, name))));
}

/** Only while nothing is being written. Electron's own folders are not ours to tidy. */
export async function tidyProfile(profile: string): Promise<void> {
  const instances = await readdir(join(profile, 'instances')).catch(() => []);
  const folders = ['.', 'run', 'bin', 'backups', ...instances.map((id) => join('instances', id))];
  await Promise.all(
    folders.map((folder) => removeUnfinished(join(profile, folder), (name) => UNFINISHED.test(name))),
  );
}
