import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { askApp } from '../bridge/cli/app-link.ts';
import { hasDisplay, installedApp, packageFolder, spawnApp } from '../bridge/cli/app-process.ts';
import { findElectron } from '../bridge/cli/electron-binary.ts';
import { language } from '../bridge/cli/words.ts';
import { startEngine } from '../bridge/engine.ts';
import type { OperationInput } from '../common/operations.ts';
import { attempt } from '../common/user-error.ts';
import { isolated } from './isolation.ts';
import { say, tell } from './narration.ts';
import { terminalPerson } from './terminal-person.ts';

/** Where the person is asked. */
export type Place = keyof typeof say.places;

type Credentials = OperationInput<'instances.add'>;

interface DemoBridge {
  place: Place;
  stop(): Promise<void>;
}

export const builtFile = (name: string): string => join(packageFolder, 'dist', name);

const QUIT_TIMEOUT_MS = 5000;

/** Gently first: a killed Chromium leaves a folder of its own behind. */
async function end(app: ChildProcess): Promise<void> {
  if (!app.kill()) return;
  const timer = setTimeout(() => app.kill('SIGKILL'), QUIT_TIMEOUT_MS);
  await once(app, 'exit');
  clearTimeout(timer);
}

async function startTrayApp(
  profile: string,
  trackily: Credentials,
  signal: AbortSignal,
): Promise<DemoBridge | undefined> {
  const electron = findElectron();
  // An installer's Electron runs its own app and no other entry.
  if (!electron || installedApp || !hasDisplay()) return undefined;
  const app = spawnApp(profile, true, { stdio: 'ignore' }, { electron, entry: builtFile('demo-app.cjs') });
  const { ok } = await attempt(() => askApp(profile, 'instances.add', trackily, () => app));
  if (ok) return { place: 'desktop', stop: () => end(app) };
  await end(app);
  signal.throwIfAborted();
  tell(say.appFailed);
  return undefined;
}

async function startEngineHere(profile: string, trackily: Credentials): Promise<DemoBridge> {
  const engine = await startEngine(
    isolated({
      profile,
      person: terminalPerson,
      notifier: { notify: () => undefined },
      network: { certificateAuthorities: async () => undefined, proxyFor: async () => undefined },
      installation: {
        launcherScript: builtFile('launcher.cjs'),
        simulatorScript: builtFile('simulator.cjs'),
        node: { path: process.execPath, shipped: false },
      },
      shell: {
        locales: () => [language],
        setStartAtLogin: async () => undefined,
        chooseFileToSave: async () => null,
        quitAndRemoveProfile: () => undefined,
      },
    }),
  );
  const stop = (): Promise<void> => engine.stop({ deliberate: true });
  try {
    await engine.operations['instances.add'](trackily);
  } catch (error) {
    await stop();
    throw error;
  }
  return { place: process.stdin.isTTY ? 'terminal' : 'nobody', stop };
}

/** The tray app if there is a desktop for it, or else the same engine in this process. */
export async function startBridge(
  profile: string,
  trackily: Credentials,
  signal: AbortSignal,
): Promise<DemoBridge> {
  return (await startTrayApp(profile, trackily, signal)) ?? startEngineHere(profile, trackily);
}
