import { join } from 'node:path';
import type { Surroundings } from '../bridge/surroundings.ts';

/** Keeps an engine away from all that outlives its profile: the keychain, hosts' configs and the login item. */
export function isolated({ installation, shell, ...others }: Omit<Surroundings, 'secrets'>): Surroundings {
  const secrets = new Map<string, string>();
  return {
    ...others,
    secrets: {
      get: async (account) => secrets.get(account) ?? null,
      set: async (account, secret) => void secrets.set(account, secret),
      delete: async (account) => void secrets.delete(account),
      accounts: async () => [...secrets.keys()],
    },
    system: { platform: process.platform, env: {}, home: join(others.profile, 'home') },
    // Or a launcher would start the ordinary app on this profile.
    installation: { ...installation, startCommand: undefined },
    shell: { ...shell, setStartAtLogin: async () => undefined },
  };
}
