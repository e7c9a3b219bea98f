import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  answer,
  appPid,
  APPROVAL,
  connectedApp,
  connectedDesktop,
  endOf,
  processEnded,
  readPrompt,
  runCli,
  stopApp,
} from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';

const WINDOW = 'Trackily Bridge';
const ICON = { x: '13', y: '787' };

const coloursIn = (desktop, area) =>
  desktop.run('import', '-silent', '-window', 'root', '-crop', area, '-depth', '8', 'txt:-');

async function chooseInTrayMenu(desktop, ...keys) {
  await desktop.run('xdotool', 'mousemove', ICON.x, ICON.y, 'click', '3');
  // The menu opens over the black background, just above the icon.
  await expect.poll(() => coloursIn(desktop, '1x1+60+760')).not.toContain('#000000');
  await desktop.run('xdotool', 'key', '--delay', '80', ...keys, 'Return');
}

/** The tray icon's state, told by the colour of its tile on the screen. */
async function iconState(desktop) {
  const colours = await coloursIn(desktop, '26x26+0+774');
  const tiles = { connected: '#2557D6', waiting: '#C77700', trouble: '#C22C22', paused: '#66707E' };
  return Object.keys(tiles).find((state) => colours.includes(tiles[state]));
}

test('the icon follows the state, and Pause refuses calls until Resume', async () => {
  const { desktop, trackily, claude } = await connectedDesktop();
  const expectIcon = (state) => expect.poll(() => iconState(desktop)).toBe(state);
  await expectIcon('connected');

  await chooseInTrayMenu(desktop, 'Down', 'Down');
  await expectIcon('paused');
  expect(endOf(await claude.call('list_campaigns'))).toBe('blocked');
  await chooseInTrayMenu(desktop, 'Down', 'Down');
  await expectIcon('connected');
  expect(endOf(await claude.call('list_campaigns'))).toBe('done');

  void claude.call('delete_campaign', { campaign_id: 1 });
  await expectIcon('waiting');
  await desktop.keys(await desktop.window(APPROVAL), 'Escape');
  trackily.revokeToken(trackily.token);
  await claude.call('list_campaigns');
  await expectIcon('trouble');
});

test('the launcher starts the app again after SIGTERM, but not after Quit', async () => {
  const { desktop, claude } = await connectedDesktop();
  await stopApp(desktop);
  expect(endOf(await claude.call('list_campaigns'))).toBe('done');
  expect(await desktop.windows(WINDOW)).toEqual([]);

  await expect.poll(() => iconState(desktop)).toBe('connected');
  const second = await appPid(desktop);
  await chooseInTrayMenu(desktop, 'Up');
  await processEnded(second);
  expect(endOf(await claude.call('list_campaigns'))).toBe('app-not-running');
});

test('Quit under an open dialog ends the app, answers the caller and runs nothing', async () => {
  const { desktop, trackily, claude } = await connectedDesktop();
  const interrupted = claude.call('delete_campaign', { campaign_id: 1 });
  await desktop.window(APPROVAL);
  await expect.poll(() => iconState(desktop)).toBe('waiting');
  const pid = await appPid(desktop);
  await chooseInTrayMenu(desktop, 'Up');
  await processEnded(pid);
  expect(endOf(await interrupted)).toBe('blocked');
  expect(trackily.executions).toEqual([]);
});

test('a second start opens the window unless it is hidden, and closing the window leaves the app running', async () => {
  const desktop = await startDesktop();
  const app = await desktop.launchApp('--hidden');
  const windowCount = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length);
  await expect.poll(() => iconState(desktop)).toBe('connected');
  expect(await once(desktop.spawnApp('--hidden'), 'exit')).toEqual([0, null]);
  expect(await windowCount()).toBe(0);

  desktop.spawnApp();
  await desktop.keys(await desktop.window(WINDOW), 'alt+F4');
  await expect.poll(windowCount).toBe(0);
  await chooseInTrayMenu(desktop, 'Down');
  await desktop.window(WINDOW);
});

test('Doctor says when the system refuses notifications', async () => {
  const { desktop, claude } = await connectedDesktop();
  const faults = async () =>
    JSON.parse((await runCli(desktop, ['doctor', '--json'])).stdout).checks.flatMap(({ code }) => code ?? []);
  const decline = async () => {
    const reply = claude.call('delete_campaign', { campaign_id: 1 });
    await answer(desktop, APPROVAL, 'Escape');
    await reply;
  };
  await decline();
  expect(await faults()).toEqual([]);
  await desktop.stopNotifications();
  await decline();
  expect(await faults()).toEqual(['notifications-failed']);
});

test('a dialog on a parent window, as on Windows, is answered or withdrawn and leaves no window behind', async () => {
  const { desktop, trackily, app, claude } = await connectedApp();
  await app.evaluate(() => void Object.defineProperty(process, 'platform', { value: 'win32' }));
  const windowCount = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length);
  const withdrawn = claude.call('delete_campaign', { campaign_id: 1 });
  await expect.poll(() => desktop.windows(APPROVAL)).toHaveLength(2);
  claude.cancel(withdrawn.id);
  await desktop.windowGone(APPROVAL);

  const approved = claude.call('delete_campaign', { campaign_id: 2 });
  await expect.poll(() => desktop.windows(APPROVAL)).toHaveLength(2);
  await readPrompt(desktop, APPROVAL);
  // To whichever window has the focus, which must be the dialog and not its parent.
  await desktop.run('xdotool', 'key', '--delay', '40', 'Tab', 'Return');
  expect(endOf(await approved)).toBe('done');
  expect([await windowCount(), trackily.executions.map((each) => each.arguments)]).toEqual([
    0,
    [{ campaign_id: 2 }],
  ]);
});

test('the app window cannot answer prompts, and its payloads are checked', async () => {
  const page = await (await (await startDesktop()).launchApp()).firstWindow();
  await page.waitForFunction(() => 'bridge' in window);
  const seen = await page.evaluate(async () => ({
    promptWindow: 'promptWindow' in window,
    unknownName: await window.bridge.run('constructor', {}).catch(() => 'refused'),
    wrongInput: (await window.bridge.run('pause', { paused: 'yes' })).ok,
    paused: (await window.bridge.run('state', {})).value.paused,
  }));
  expect(seen).toEqual({ promptWindow: false, unknownName: 'refused', wrongInput: false, paused: false });
});

test('the login item starts the app hidden, on the same profile', async () => {
  const { desktop, claude } = await connectedDesktop();
  await claude.close();
  await stopApp(desktop);
  await expect.poll(() => iconState(desktop)).toBeUndefined();

  const entry = readFileSync(join(desktop.home, '.config/autostart/trackily-bridge.desktop'), 'utf8');
  desktop.spawn('sh', ['-c', `exec ${/^Exec=(.*)$/m.exec(entry)[1]}`]);
  await expect.poll(() => iconState(desktop)).toBe('connected');
  expect(entry).toContain(`"--profile=${desktop.profile}"`);
  expect(await desktop.windows(WINDOW)).toEqual([]);
});

test('the system proxy carries our request, and Chromium asks it for nothing of its own', async () => {
  const asked = [];
  const proxy = createServer(({ url }, response) => response.writeHead(502).end(void asked.push(url)));
  proxy.on('connect', ({ url }, socket) =>
    socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n', void asked.push(url)),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const desktop = await startDesktop();
  desktop.env.all_proxy = `http://127.0.0.1:${proxy.address().port}`;
  desktop.spawnApp();
  await desktop.window(WINDOW);

  expect((await runCli(desktop, ['add', 'tracker.test'], 'tly_ap_any')).code).toBe(1);
  expect(new Set(asked)).toEqual(new Set(['tracker.test:443']));
});
