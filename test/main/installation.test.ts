import { expect, test } from 'vitest';
import { installationOf } from '../../main/installation.ts';
import { autostartEntry, launchAgent } from '../../main/login-file.ts';

const installed = { env: {}, packaged: true, profile: '/p', node: undefined, switches: [] };
const linux = {
  ...installed,
  platform: 'linux',
  executable: '/mnt/a/bridge',
  appFolder: '/mnt/a/resources/app.asar',
};

test('from source, the app is started again with its folder, its profile and the Node that ran it', () => {
  const running = {
    ...linux,
    packaged: false,
    executable: '/e/electron',
    appFolder: '/src',
    node: '/bin/node20',
  };
  expect(installationOf(running)).toEqual({
    startCommand: {
      command: '/e/electron',
      args: ['/src', '--hidden', '--profile=/p', '--node=/bin/node20'],
    },
    launcherScript: '/src/dist/launcher.cjs',
    simulatorScript: '/src/dist/simulator.cjs',
    node: { path: '/bin/node20', shipped: false },
  });
});

test("an AppImage is started by its file, and another program's AppImage is never taken for ours", () => {
  const started = (env) => installationOf({ ...linux, env }).startCommand.command;
  expect(started({ APPDIR: '/mnt/a', APPIMAGE: '/apps/Bridge.AppImage' })).toBe('/apps/Bridge.AppImage');
  expect(started({ APPDIR: '/mnt/b', APPIMAGE: '/apps/Editor.AppImage' })).toBe('/mnt/a/bridge');
});

test('on macOS the bundle is opened in the background, and its own Node runs the launcher', () => {
  const bundle = '/Applications/Trackily Bridge.app';
  const paths = {
    executable: `${bundle}/Contents/MacOS/Trackily Bridge`,
    appFolder: `${bundle}/Contents/Resources/app.asar`,
  };
  expect(installationOf({ ...installed, ...paths, platform: 'darwin' })).toMatchObject({
    startCommand: {
      command: '/usr/bin/open',
      args: ['-g', '-n', '-a', bundle, '--args', '--hidden', '--profile=/p'],
    },
    launcherScript: `${bundle}/Contents/Resources/app.asar.unpacked/dist/launcher.cjs`,
    node: { path: `${bundle}/Contents/Resources/node/node`, shipped: true },
  });
});

test('on Windows the launcher never starts the app', () => {
  const paths = { executable: 'C:\\B\\Bridge.exe', appFolder: 'C:\\B\\resources\\app.asar' };
  const { startCommand, node } = installationOf({ ...installed, ...paths, platform: 'win32' });
  expect([startCommand, node.path]).toEqual([undefined, 'C:\\B\\resources\\node\\node.exe']);
});

test('login items keep awkward paths whole', () => {
  const start = { command: '/opt/R&D <1>/bridge', args: ['--profile=/home/"a" $b\\100%'] };
  const entry = autostartEntry('n', start, '/h', { XDG_CONFIG_HOME: '/c' });
  expect(entry.path).toBe('/c/autostart/n.desktop');
  expect(entry.text).toContain(
    String.raw`Exec="/opt/R&D <1>/bridge" "--profile=/home/\\"a\\" \\$b\\\\100%%"`,
  );
  const agent = launchAgent('n', start, '/h');
  expect(agent.path).toBe('/h/Library/LaunchAgents/n.plist');
  expect(agent.text).toContain('<array><string>/opt/R&amp;D &lt;1>/bridge</string><string>--profile=');
});
