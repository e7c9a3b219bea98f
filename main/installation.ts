import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import type { Installation } from '../bridge/platform.ts';

export type Command = NonNullable<Installation['startCommand']>;

/** How this copy of the app was started. */
export interface RunningApp {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  executable: string;
  appFolder: string;
  packaged: boolean;
  profile: string;
  /** From `--node`: the Node that ran the command line. */
  node: string | undefined;
  /** Switches that Electron needs again at the next start. */
  switches: string[];
}

const pathsOf = ({ platform }: RunningApp): typeof posix => (platform === 'win32' ? win32 : posix);

function nodeOf(running: RunningApp): Installation['node'] {
  const { join, delimiter } = pathsOf(running);
  const name = running.platform === 'win32' ? 'node.exe' : 'node';
  if (running.packaged) return { path: join(running.appFolder, '..', 'node', name), shipped: true };
  // Hosts pass on little of PATH, so the command in their config must be absolute.
  const onPath = (running.env['PATH'] ?? '').split(delimiter).map((folder) => join(folder, name));
  return { path: running.node ?? onPath.find((path) => existsSync(path)) ?? name, shipped: false };
}

/** Starts this app again with no window, for the launcher and at login. */
export function hiddenStart(running: RunningApp): Command {
  const { platform, env, executable, packaged } = running;
  const args = [
    ...running.switches,
    ...(packaged ? [] : [running.appFolder]),
    '--hidden',
    `--profile=${running.profile}`,
    ...(packaged ? [] : [`--node=${nodeOf(running).path}`]),
  ];
  if (platform === 'darwin') {
    // Without -n, a copy that runs on another profile would be taken for this one.
    const bundle = posix.join(executable, '..', '..', '..');
    return { command: '/usr/bin/open', args: ['-g', '-n', '-a', bundle, '--args', ...args] };
  }
  // An AppImage is mounted somewhere new each time. Its variables also leak into whatever another AppImage starts.
  const inAppImage = env['APPDIR'] !== undefined && executable.startsWith(`${env['APPDIR']}/`);
  return { command: (inAppImage && env['APPIMAGE']) || executable, args };
}

export function installationOf(running: RunningApp): Installation {
  // Plain Node cannot read inside an asar archive.
  const unpacked = running.appFolder.replace(/app\.asar$/, 'app.asar.unpacked');
  const program = (name: string): string => pathsOf(running).join(unpacked, 'dist', name);
  return {
    // On Windows, a descendant of Claude that outlives it breaks Claude's updates.
    startCommand: running.platform === 'win32' ? undefined : hiddenStart(running),
    launcherScript: program('launcher.cjs'),
    simulatorScript: program('simulator.cjs'),
    node: nodeOf(running),
  };
}
