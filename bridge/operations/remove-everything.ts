import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { reportOf } from '../../common/user-error.ts';
import { isAccountOf } from '../instance/credentials.ts';
import type { Platform } from '../platform.ts';
import type { AppServices } from './services.ts';

/** The profile can be pointed at any folder, so only what the bridge puts there is deleted. */
const OURS =
  /^(?:instances|preferences|hosts|alerts|watches|missed)\.json(?:\.|$)|^(?:instances|run|bin|backups|activity|electron)$/;

/** A token outlives its instance when the list of instances was damaged, or the address was edited by hand. */
async function forgetStrayTokens({ profile, keychain }: Platform): Promise<void> {
  const accounts = await keychain.accounts().catch((error: unknown) => {
    if (reportOf(error).code === 'keychain-missing') return [];
    throw error;
  });
  for (const account of accounts) if (isAccountOf(profile, account)) await keychain.delete(account);
}

export async function removeEverything({ instances, hosts, platform, stop }: AppServices): Promise<void> {
  const { profile, shell } = platform;
  await hosts.removeAll();
  for (const { id } of instances.all()) await instances.remove(id);
  await forgetStrayTokens(platform);
  await shell.setStartAtLogin(false);
  await stop({ deliberate: true });
  const ours = (await readdir(profile)).filter((name) => OURS.test(name));
  // Windows cannot delete the files that the app and running launchers hold open.
  await Promise.allSettled(ours.map((name) => rm(join(profile, name), { recursive: true, force: true })));
  await rmdir(profile).catch(() => undefined);
  shell.quitAndRemoveProfile();
}
