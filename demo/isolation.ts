import { join } from 'node:path';
import type { Platform } from '../bridge/platform.ts';

/** Keeps an engine away from all that outlives its profile: the keychain, hosts' configs and the login item. */
export function isolated({ installation, shell, ...others }: Omit<Platform, 'keychain'>): Platform {
  const keychain = new Map<string, string>();
  return {
    ...others,
    keychain: {
      get: async (account) => keychain.get(account) ?? null,
      set: async (account, secret) => void keychain.set(account, secret),
      delete: async (account) => void keychain.delete(account),
      accounts: async () => [...keychain.keys()],
    },
    system: { platform: process.platform, env: {}, home: join(others.profile, 'home') },
    // Or a launcher would start the ordinary app on this profile.
    installation: { ...installation, startCommand: undefined },
    shell: { ...shell, setStartAtLogin: async () => undefined },
  };
}
