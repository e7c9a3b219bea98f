import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installedPackage, runCli, startCli, startCliInTerminal } from '../cli/run.ts';
import { APPROVAL, readPrompt } from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { simulatedTrackily } from '../support/simulator.ts';

const appRuns = (desktop) => existsSync(join(desktop.profile, 'run', 'link.json'));

test('from an editor’s terminal, add starts the app, and the doctor passes the whole chain', async () => {
  const [desktop, { url, token }] = await Promise.all([startDesktop(), simulatedTrackily()]);
  const env = { ...desktop.env, ELECTRON_RUN_AS_NODE: '1' };
  expect(await runCli(['add', url], { env, input: token })).toMatchObject({ code: 0, stderr: '' });
  expect(await desktop.keychainItems()).toContain(token);
  expect((await runCli(['connect', 'claude-desktop'], { env })).stdout).toContain('starts at login');
  expect(readdirSync(join(desktop.home, '.config', 'autostart'))).toEqual(['trackily-bridge.desktop']);

  const { code, stdout } = await runCli(['doctor', '--json'], { env });
  const passed = JSON.parse(stdout).checks.flatMap(({ link, status }) => (status === 'ok' ? [link] : []));
  expect([code, passed]).toEqual([
    0,
    ['app', 'keychain', 'address', 'token', 'protocol', 'host-entry', 'spawn'],
  ]);
});

test('with no keychain, add says so in one sentence and stores nothing, and the doctor names it', async () => {
  const [desktop, { url, token }] = await Promise.all([
    startDesktop({ keyring: 'none' }),
    simulatedTrackily(),
  ]);
  const { env } = desktop;
  expect(await runCli(['add', url], { env, input: token })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^This computer has no keychain.*\n$/),
  });
  expect(await runCli(['doctor'], { env })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/\[keychain-missing\][^]*\[no-instance\]/),
  });
});

test('start runs the app until it is told to stop, and a second start opens the window', async () => {
  const desktop = await startDesktop();
  const first = startCli(['--hidden'], { env: desktop.env });
  await expect.poll(() => appRuns(desktop), { timeout: 30_000 }).toBe(true);
  expect(await desktop.windows('Trackily Bridge')).toEqual([]);
  expect((await runCli([], { env: desktop.env })).code).toBe(0);
  await desktop.window('Trackily Bridge');
  first.child.kill();
  expect([(await first.ended).code, appRuns(desktop)]).toEqual([0, false]);
});

describe('the demo', () => {
  async function startDemo(options = {}, more = {}, start = startCli) {
    const desktop = await startDesktop(options);
    const TMPDIR = join(desktop.folder, 'tmp');
    mkdirSync(TMPDIR);
    const before = await desktop.pids();
    const demo = start(['demo'], { cli: installedPackage().cli, env: { ...desktop.env, TMPDIR, ...more } });
    const leftBehind = async () => [
      ...readdirSync(TMPDIR),
      ...['.trackily-bridge', '.config/autostart', '.config/Claude'].filter((path) =>
        existsSync(join(desktop.home, path)),
      ),
      ...(await desktop.pids()).filter((pid) => !before.includes(pid)),
    ];
    return { desktop, demo, leftBehind };
  }

  test('asks in native dialogs, runs what was approved, and touches nothing of the person’s', async () => {
    const { desktop, demo, leftBehind } = await startDemo();
    for (const [instruction, ...keys] of [
      ['Approve', 'Tab', 'Return'],
      ['Cancel', 'Return'],
      ['Cancel', 'Escape'],
      ['Cancel', 'Escape'],
    ]) {
      await demo.shows(`click ${instruction}`);
      const dialog = await readPrompt(desktop, APPROVAL);
      expect(await desktop.keychainItems()).toBe('');
      await desktop.keys(dialog, ...keys);
    }
    const { code, stdout } = await demo.ended;
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /own record:\s+Trackily executed: pause_campaign {"campaign_id":17}\n.*issued: 3\. .*: 0\./,
    );
    await expect.poll(leftBehind).toEqual([]);
  });

  test('needs no keychain, and Ctrl-C at a dialog leaves nothing', async () => {
    const { desktop, demo, leftBehind } = await startDemo({ keyring: 'none' }, {}, startCliInTerminal);
    await desktop.window(APPROVAL);
    demo.type('\u0003');
    expect((await demo.ended).code).toBe(130);
    await expect.poll(leftBehind).toEqual([]);
  });

  test('goes on without the tray app if the display cannot be opened', async () => {
    const { demo, leftBehind } = await startDemo({}, { DISPLAY: 'gone' });
    expect(await demo.ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/tray app did not start[^]*nobody to ask/),
    });
    await expect.poll(leftBehind).toEqual([]);
  });
});
