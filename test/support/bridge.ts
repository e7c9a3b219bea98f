import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { startEngine } from '../../bridge/engine.ts';
import type { Platform } from '../../bridge/platform.ts';
import type { Alert } from '../../common/alerts.ts';
import type { startSimulator } from '../../demo/server/simulator.ts';
import { ScriptedPerson } from './person.ts';
import { RawClient } from './raw-client.ts';
import { scratchFolder } from './scratch.ts';
import { simulatedTrackily } from './simulator.ts';

export function launcherEntry(profile: string, instance = 'trackily') {
  return {
    command: process.execPath,
    args: [resolve('dist/launcher.cjs'), '--profile', profile, '--instance', instance],
  };
}

/** A host that spawns `entry`, and closes with the test. */
export function startClient(entry, era: 'legacy' | 'modern' = 'legacy') {
  const client = new RawClient(entry, era);
  onTestFinished(() => client.close());
  return client;
}

/**
 * The real engine in this process, in a scratch home, reached through real launchers. The person, the keychain
 * and the notifier are the test's own; test/desktop covers the real ones.
 */
export async function startBridge(overrides: Partial<Platform> = {}) {
  const home = scratchFolder();
  mkdirSync(join(home, '.config', 'Claude'), { recursive: true });
  const person = new ScriptedPerson();
  const keychain = new Map<string, string>();
  const alerts: Alert[] = [];
  const platform: Platform = {
    profile: join(home, 'profile'),
    person,
    keychain: {
      get: async (account) => keychain.get(account) ?? null,
      set: async (account, secret) => void keychain.set(account, secret),
      delete: async (account) => void keychain.delete(account),
      accounts: async () => [...keychain.keys()],
    },
    notifier: { notify: (alert) => void alerts.push(alert) },
    network: { certificateAuthorities: async () => undefined, proxyFor: async () => undefined },
    installation: {
      launcherScript: resolve('dist/launcher.cjs'),
      simulatorScript: resolve('dist/simulator.cjs'),
      node: { path: process.execPath, shipped: false },
    },
    shell: {
      locales: () => ['en'],
      setStartAtLogin: async () => {},
      chooseFileToSave: async (name) => join(home, name),
      quitAndRemoveProfile() {},
    },
    system: { platform: 'linux', env: {}, home },
    ...overrides,
  };
  const clients: RawClient[] = [];
  const bridge = {
    home,
    profile: platform.profile,
    platform,
    person,
    keychain,
    alerts,
    /** What a command needs to find this bridge. */
    env: { HOME: home, TRACKILY_BRIDGE_HOME: platform.profile },
    engine: await startEngine(platform),
    run: (name, input = {}) => bridge.engine.operations[name](input),
    add: ({ url, token }, more = {}) =>
      bridge.run('instances.add', { address: url, token, allowTwin: true, ...more }),
    activity: async () => (await bridge.run('activity.query', { filter: {}, limit: 500 })).entries,
    /** A launcher that has not yet been spoken to. */
    launch(era: 'legacy' | 'modern' = 'legacy', instance?: string) {
      clients.push(new RawClient(launcherEntry(platform.profile, instance), era));
      return clients.at(-1);
    },
    async connect(era: 'legacy' | 'modern' = 'legacy', options = {}) {
      const client = bridge.launch(era);
      await client.open(options);
      return client;
    },
    async restart(whileStopped?: () => unknown) {
      await bridge.engine.stop({ deliberate: false });
      await whileStopped?.();
      bridge.engine = await startEngine(platform);
    },
  };
  onTestFinished(async () => {
    await Promise.all(clients.map((client) => client.close()));
    await bridge.engine.stop({ deliberate: true });
  });
  return bridge;
}

/** A bridge with the simulated instance added as `trackily`. */
export async function startBridgeOnSimulator(
  options: Parameters<typeof startSimulator>[0] = { era: 'legacy' },
) {
  const simulator = await simulatedTrackily(options);
  const bridge = await startBridge();
  const instance = await bridge.add(simulator);
  return { bridge, simulator, instance, person: bridge.person };
}
