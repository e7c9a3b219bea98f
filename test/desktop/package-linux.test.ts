import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sandboxArguments } from '../../bridge/cli/electron-binary.ts';
import { answer, APPROVAL, endOf, runCli, setUp, startClaude, stopApp } from '../support/desktop-bridge.ts';
import { electronBinary, pathOf } from '../support/desktop-needs.ts';
import { until } from '../support/desktop-session.ts';
import { startDesktop, type Desktop } from '../support/desktop.ts';
import { expectDemo, expectMainJob, run } from '../support/installed-bridge.ts';
import { simulatedTrackily } from '../support/simulator.ts';

const release = mkdtempSync(join(tmpdir(), 'trackily-release-'));
afterAll(() => rmSync(release, { recursive: true, force: true }));

beforeAll(async () => {
  const electron = dirname(electronBinary());
  const version = readFileSync(join(electron, 'version'), 'utf8').trim();
  const settings = [
    `electronDist=${electron}`,
    `electronVersion=${version}`,
    `directories.output=${release}`,
    'publish.provider=generic',
    // Nothing listens there, so every test also meets a dead feed.
    'publish.url=http://127.0.0.1:9/feed',
  ];
  const env = {
    ...process.env,
    TRACKILY_BRIDGE_NODE: process.execPath,
    ELECTRON_BUILDER_7ZIP_PATH: pathOf('7za'),
    ELECTRON_BUILDER_COMPRESSION_LEVEL: '1',
  };
  const args = ['--linux', 'tar.gz', ...settings.map((setting) => `-c.${setting}`)];
  await run('node_modules/.bin/electron-builder', args, { env });
}, 300_000);

async function unpack(folder: string) {
  const archive = readdirSync(release).find((name) => name.endsWith('.tar.gz'));
  mkdirSync(folder, { recursive: true });
  await run('tar', ['-xzf', join(release, archive), '--strip-components=1', '-C', folder]);
}

/** A desktop whose PATH has no Node, with the package unpacked in a path with spaces. */
async function install() {
  const desktop = await startDesktop();
  const folder = join(desktop.home, 'Mes applications', 'Trackily Bridge');
  await unpack(folder);
  const programs = join(desktop.folder, 'programs');
  mkdirSync(programs);
  for (const name of ['xdotool', 'dbus-send', 'readlink']) symlinkSync(pathOf(name), join(programs, name));
  desktop.env['PATH'] = programs;
  desktop.cli = [join(folder, 'resources/bin/trackily-bridge')];
  return { desktop, folder, app: join(folder, 'trackily-bridge-app') };
}

const loginItem = (desktop: Desktop) =>
  readFileSync(join(desktop.home, '.config/autostart/trackily-bridge.desktop'), 'utf8');

test('the main job runs through the unpacked package, with no Node on PATH', async () => {
  const { desktop, folder } = await install();
  const link = join(desktop.env['PATH'], 'trackily-bridge');
  symlinkSync(desktop.cli[0], link);
  desktop.cli = [link];
  await expectMainJob(desktop);
  expect(await runCli(desktop, ['doctor'])).toMatchObject({ code: 0 });
  await expectDemo(desktop);

  const read = (path) => readFileSync(join(folder, 'resources', path), 'utf8');
  expect(read('node/LICENSE')).toContain('Node.js is licensed');
  expect(read('licenses/engine.md')).toMatch(/## undici.*## zod/s);
  expect(read('app-update.yml')).toMatch(/^url: http:\/\/127.0.0.1:9\/feed$/m);
  expect(read('licenses/pages.md')).toContain('## preact');
  // Only what is inside the archive is checked for integrity.
  for (const name of ['main.cjs', 'engine.cjs', 'updater.cjs'])
    expect(readdirSync(join(folder, 'resources/app.asar.unpacked/dist'))).not.toContain(name);
  const prebuilds = join(folder, 'resources/app.asar.unpacked/node_modules/@github/keytar/prebuilds');
  expect(readdirSync(prebuilds)).toEqual([`linux-${process.arch}`]);
});

test('a running launcher and the host entry outlive a move and an update of the app', async () => {
  const { desktop, folder } = await install();
  const claude = await setUp(desktop, await simulatedTrackily());
  const read = async () => endOf(await claude.call('list_campaigns'));
  const config = () => readFileSync(join(desktop.home, '.config/Claude/claude_desktop_config.json'), 'utf8');
  const entry = config();

  await stopApp(desktop);
  const moved = join(desktop.home, 'moved here');
  renameSync(folder, moved);
  expect(await read()).toBe('app-not-running');
  desktop.spawn(join(moved, 'trackily-bridge-app'), [...sandboxArguments(), '--hidden']);
  await expect.poll(read).toBe('done');
  await expect.poll(() => loginItem(desktop)).toContain(moved);

  await stopApp(desktop);
  rmSync(moved, { recursive: true });
  await unpack(moved);
  appendFileSync(join(moved, 'resources/app.asar.unpacked/dist/launcher.cjs'), '// the next version');
  appendFileSync(join(moved, 'resources/node/node'), '// the next version');
  // The launcher that was running all along starts the new version.
  await expect.poll(read).toBe('done');
  const updated = (name) => readFileSync(join(desktop.profile, 'bin', name)).includes('// the next version');
  await until('the new launcher and Node', () => ['launcher.cjs', 'node'].every(updated));

  expect(await read()).toBe('done');
  expect(endOf(await (await startClaude(desktop)).call('list_campaigns'))).toBe('done');
  expect(config()).toBe(entry);
});

test('the login item starts the package with no window, and a second start opens one', async () => {
  const { desktop, app } = await install();
  await (await setUp(desktop, await simulatedTrackily())).close();
  await stopApp(desktop);

  const link = join(desktop.profile, 'run', 'link.json');
  rmSync(link, { force: true });
  desktop.spawn('/bin/sh', ['-c', `exec ${/^Exec=(.*)$/m.exec(loginItem(desktop))[1]}`]);
  await until('the app to listen', () => existsSync(link));
  // A dialog that was opened, read and answered comes later than a window would have.
  const refused = (await startClaude(desktop)).call('delete_campaign', { campaign_id: 3 });
  await answer(desktop, APPROVAL, 'Escape');
  await refused;
  expect(await desktop.windows('Trackily Bridge')).toEqual([]);

  desktop.spawn(app, sandboxArguments());
  await desktop.window('Trackily Bridge');
});

test('no variable or switch runs other code as the app, or attaches a debugger to it', async () => {
  const { desktop, app } = await install();
  const binary = readFileSync(app);
  // Electron's marker is followed by a version, a length, and a character for each fuse.
  const wire = binary.indexOf('dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX') + 34;
  const [runAsNode, , nodeOptions, inspect, integrity, onlyAsar] = binary.toString('ascii', wire, wire + 6);
  expect([runAsNode, nodeOptions, inspect, integrity, onlyAsar]).toEqual(['0', '0', '0', '1', '1']);

  const script = join(desktop.folder, 'script.cjs');
  writeFileSync(script, 'console.error("the script ran")');
  const env = { ...desktop.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: `--require ${script}` };
  const args = [script, ...sandboxArguments(), '--inspect=0', '--remote-debugging-port=0'];
  const errors = text(desktop.spawn(app, args, { env, stdio: ['ignore', 'ignore', 'pipe'] }).stderr);
  await desktop.window('Trackily Bridge');
  await stopApp(desktop);
  expect(await errors).not.toMatch(/the script ran|listening on ws:/);
});

test('the smoke test passes on the package, and fails once its launcher is broken', async () => {
  const desktop = await startDesktop();
  async function smokeTest() {
    const child = desktop.spawn(process.execPath, ['packaging/smoke-test.mjs', release], { stdio: 'pipe' });
    const [errors, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    return { code, errors };
  }
  expect(await smokeTest()).toMatchObject({ code: 0 });

  const unpacked = readdirSync(release).find((name) => name.endsWith('-unpacked'));
  writeFileSync(join(release, unpacked, 'resources/app.asar.unpacked/dist/launcher.cjs'), '');
  expect(await smokeTest()).toEqual({ code: 1, errors: expect.stringContaining('The launcher ended.') });
});
