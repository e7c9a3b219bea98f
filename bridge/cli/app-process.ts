import { spawn, spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { basename, dirname, join } from 'node:path';
import { blockedSandbox, findElectron, sandboxArguments } from './electron-binary.ts';
import { cliError, words } from './words.ts';

/** This code runs from a file in dist/. */
export const packageFolder: string = dirname(dirname(fileURLToPath(import.meta.url)));

const DOWNLOAD_TIMEOUT_MS = 600_000;

const INSTALLED_APPS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'MacOS/Trackily Bridge',
  win32: 'Trackily Bridge.exe',
};

/** The app's own executable, when this code came with an installer. */
export const installedApp: string | undefined =
  basename(packageFolder) === 'app.asar.unpacked'
    ? join(packageFolder, '..', '..', INSTALLED_APPS[process.platform] ?? 'trackily-bridge-app')
    : undefined;

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env['DISPLAY'] || process.env['WAYLAND_DISPLAY']);
}

/** The electron package fetches its binary at first use. */
function downloadElectron(): void {
  let installer: string;
  try {
    installer = createRequire(import.meta.url).resolve('electron/install.js');
  } catch {
    return;
  }
  console.error(words.downloading);
  spawnSync(process.execPath, [installer], { stdio: 'ignore', timeout: DOWNLOAD_TIMEOUT_MS });
}

function requireElectron(): string {
  if (!hasDisplay()) throw cliError('display-missing', (say) => say.displayMissing);
  if (installedApp) return installedApp;
  if (!findElectron()) downloadElectron();
  const electron = findElectron();
  if (!electron) throw cliError('electron-missing', (say) => say.electronMissing(packageFolder));
  return electron;
}

export function spawnApp(
  profile: string,
  hidden: boolean,
  options: SpawnOptions,
  { electron, entry } = { electron: requireElectron(), entry: packageFolder },
): ChildProcess {
  // Editors built on Electron set it in their terminals, and it would start a bare Node instead of the app.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const switches = [...(hidden ? ['--hidden'] : []), `--profile=${profile}`, `--node=${process.execPath}`];
  return spawn(electron, [...sandboxArguments(), entry, ...switches], { env, ...options });
}

/** Runs the app for as long as the command does, and gives its exit code. */
export async function runApp(profile: string, hidden: boolean): Promise<number> {
  const app = spawnApp(profile, hidden, { stdio: 'inherit' });
  // Electron dies on the spot if it gets one signal twice, and a terminal has already sent it ours.
  const stop = (): void => void (app.killed || app.kill('SIGTERM'));
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, stop);
  const [code, signal] = (await once(app, 'exit')) as [number | null, string | null];
  // Chromium aborts when it cannot have its sandbox.
  const helper = (signal === 'SIGTRAP' || signal === 'SIGABRT') && blockedSandbox(app.spawnfile);
  if (helper)
    throw cliError('sandbox-blocked', (say) => say.sandboxBlocked(`'${helper.replaceAll("'", `'\\''`)}'`));
  return code ?? 1;
}
