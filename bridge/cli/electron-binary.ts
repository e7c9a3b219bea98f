import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

/** The folder of the `electron` package. Loading the package itself would start a download. */
function electronPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}

/** An Electron that is already on this computer. The last place is where `npm run setup:desktop` may put one. */
export function findElectron(): string | undefined {
  const installed = electronPackage();
  return [
    process.env['ELECTRON_OVERRIDE_DIST_PATH'],
    installed && join(installed, 'dist'),
    join(homedir(), '.cache', 'trackily-bridge', 'electron'),
  ]
    .flatMap((folder) => (folder ? [join(folder, EXECUTABLES[process.platform] ?? 'electron')] : []))
    .find((path) => existsSync(path));
}

/** Chromium refuses to start as root with its sandbox on. Everyone else keeps it. */
export function sandboxArguments(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}

/** The sandbox helper that must be made setuid, where the system keeps user namespaces from unpackaged programs. */
export function blockedSandbox(
  electron: string,
  restriction = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns',
): string | undefined {
  const helper = join(dirname(electron), 'chrome-sandbox');
  const isRestricted = existsSync(restriction) && readFileSync(restriction, 'utf8').trim() === '1';
  const isSetuid = ((statSync(helper, { throwIfNoEntry: false })?.mode ?? 0) & 0o4000) !== 0;
  return isRestricted && !isSetuid ? helper : undefined;
}
