import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Parts } from './parts.ts';

/** The profile can be pointed at any folder, so only what the bridge puts there is deleted. */
const OURS =
  /^(?:instances|preferences|hosts|alerts|watches)\.json(?:\.|$)|^(?:instances|run|bin|backups|activity|electron)$/;

export async function removeEverything({ instances, hosts, surroundings, stop }: Parts): Promise<void> {
  const { profile, shell } = surroundings;
  await hosts.removeAll();
  for (const { id } of instances.all()) await instances.remove(id);
  await shell.setStartAtLogin(false);
  await stop({ deliberate: true });
  const ours = (await readdir(profile)).filter((name) => OURS.test(name));
  // Windows cannot delete the files that the app and running launchers hold open.
  await Promise.allSettled(ours.map((name) => rm(join(profile, name), { recursive: true, force: true })));
  await rmdir(profile).catch(() => undefined);
  shell.quit();
}
