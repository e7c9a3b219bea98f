import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startBridge } from '../support/bridge.ts';

// What only macOS and Windows do cannot run here, so these tests check what Electron is asked for.
let electron;
let windows;
let toasts;

/** An emitter on which any other method exists, and records its calls. */
const recorder = (members = {}) =>
  new Proxy(Object.assign(new EventEmitter(), members), {
    get: (target, name) =>
      name in target || name === 'then' ? target[name] : (target[name] = vi.fn<() => void>()),
  });

beforeEach(() => {
  [windows, toasts] = [[], []];
  function Window(options) {
    const window = recorder({ options, webContents: recorder({ ipc: recorder() }), loadURL: async () => {} });
    window.destroy = () => window.emit('closed');
    return windows[windows.push(window) - 1];
  }
  function Notification() {
    return toasts[toasts.push(recorder()) - 1];
  }
  electron = {
    ...Object.fromEntries(
      ['Menu', 'dialog', 'nativeTheme', 'powerMonitor', 'protocol'].map((name) => [name, recorder()]),
    ),
    app: recorder({ dock: recorder(), getLoginItemSettings: () => ({ launchItems: [] }) }),
    BaseWindow: Window,
    BrowserWindow: Window,
    Notification: Object.assign(Notification, {
      isSupported: vi.fn<() => void>(),
      handleActivation: vi.fn<() => void>(),
    }),
  };
  vi.resetModules();
  vi.doMock('electron', () => electron);
  vi.doMock('../../main/exit.ts', () => ({ exit() {} }));
  vi.doMock('../../main/tray-icon.ts', () => ({
    TrayIcon: class {
      refresh() {}
    },
  }));
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

async function startOn(platform: string, realEngine?) {
  const { attachDesktop } = await import('../../main/desktop-app.ts');
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const engine =
    realEngine ?? recorder({ operations: { state: () => ({ preferences: { startAtLogin: true } }) } });
  const running = {
    platform,
    env: {},
    switches: [],
    executable: 'C:\\Bridge.exe',
    packaged: true,
    profile: 'C:\\Zoé',
  };
  return { appWindow: await attachDesktop(engine, running, undefined) };
}

const ALERT = { title: { en: 'Title' }, body: { en: 'Body' } };

test('on macOS the window has a Dock icon for as long as it is open, and asks for permission to notify', async () => {
  const { appWindow } = await startOn('darwin');
  const { show, hide } = electron.app.dock;
  appWindow.open();
  expect([show, hide, electron.Notification.isSupported].map(({ mock }) => mock.calls.length)).toEqual([
    1, 0, 1,
  ]);
  windows[0].destroy();
  expect(hide).toHaveBeenCalledOnce();
});

test.each([
  ['darwin', 1],
  ['win32', 0],
])('on %s, closing the last window hides the app %i times', async (platform, times) => {
  const { stayInMenuBar } = await import('../../main/focus.ts');
  await startOn(platform);
  stayInMenuBar();
  electron.app.emit('window-all-closed');
  expect(electron.app.hide).toHaveBeenCalledTimes(times);
});

test('a macOS dialog is wide, marks its indents, leaves the Dock icon alone and leaves no window behind', async () => {
  const { showDialog } = await import('../../main/prompts/native-dialog.ts');
  await startOn('darwin');
  const closed = vi.fn<() => void>();
  electron.dialog.showMessageBox.mockImplementation(
    async (parent) => parent.on('closed', closed) && { response: 1 },
  );
  const context = { signal: new AbortController().signal, shown() {} };
  const { button } = await showDialog(
    { detail: '   Name: a' },
    { buttons: ['cancel', 'approve'] },
    'en',
    context,
  );
  expect(button).toBe('approve');
  expect(electron.dialog.showMessageBox.mock.calls[0][1]).toMatchObject({
    detail: '│ Name: a',
    textWidth: 440,
  });
  expect(windows[0].setVisibleOnAllWorkspaces.mock.calls[0][1].skipTransformProcessType).toBe(true);
  expect([electron.app.focus.mock.calls, closed.mock.calls]).toEqual([[[{ steal: true }]], [[]]]);
});

test('a checklist takes the window that was started for it, and one that is not needed closes unseen', async () => {
  const { openChecklistAhead, showPromptWindow } = await import('../../main/prompts/prompt-window.ts');
  vi.useFakeTimers();
  const closed = vi.fn<(position: number) => void>();
  openChecklistAhead();
  void showPromptWindow({ kind: 'approval', prompt: { layout: 'checklist' } }, 'en', new AbortController());
  openChecklistAhead();
  windows.forEach((window, position) => window.on('closed', () => closed(position)));
  vi.advanceTimersByTime(60_000);
  expect([windows.length, closed.mock.calls, windows[1].show.mock.calls]).toEqual([2, [[1]], []]);
});

test('the end of a Windows session has stopped the engine by the time that its handler returns', async () => {
  const bridge = await startBridge();
  await bridge.engine.stop({ deliberate: false });
  const { startEngineThread } = await import('../../main/engine-thread/start.ts');
  await startOn('win32', await startEngineThread(bridge.platform, console.error));
  const link = join(bridge.profile, 'run', 'link.json');
  expect([windows[0].options, existsSync(link)]).toEqual([{ show: false }, true]);
  windows[0].emit('session-end');
  expect(existsSync(link)).toBe(false);
});

test('a start on Windows restores a login item that a reinstall took away', async () => {
  await startOn('win32');
  expect(electron.app.setLoginItemSettings).toHaveBeenCalledExactlyOnceWith(
    expect.objectContaining({ openAtLogin: true, args: ['--hidden', '--profile=C:\\Zoé'] }),
  );
});

test('a Windows toast from before a restart opens Alerts, and one that reports its own click does not', async () => {
  const { showNotification } = await import('../../main/notifications.ts');
  const open = vi.spyOn((await startOn('win32')).appWindow, 'open').mockReturnValue();
  expect(electron.Notification.isSupported).toHaveBeenCalled();
  const [[activated]] = electron.Notification.handleActivation.mock.calls;
  vi.useFakeTimers();
  showNotification(ALERT, 'en', () => {});
  activated();
  toasts[0].emit('click');
  vi.advanceTimersByTime(5000);
  expect(open).not.toHaveBeenCalled();
  activated();
  vi.advanceTimersByTime(5000);
  expect(open).toHaveBeenCalledExactlyOnceWith({ screen: 'alerts' });
});

test('a notification that the system refuses is remembered for Doctor until one is shown', async () => {
  const { notificationFailure, showNotification } = await import('../../main/notifications.ts');
  showNotification(ALERT, 'en', () => {});
  toasts[0].emit('failed', {}, 'not allowed');
  expect(notificationFailure()).toBe('not allowed');
  toasts[0].emit('show');
  expect(notificationFailure()).toBeUndefined();
});

test('the system’s certificates are read once, however many trackers ask', async () => {
  const readAuthorities = vi.fn<() => Promise<string[]>>(async () => []);
  vi.doMock('../../main/certificates.ts', () => ({ readAuthorities }));
  const { systemNetwork } = await import('../../main/system-network.ts');
  await Promise.all([systemNetwork.certificateAuthorities(), systemNetwork.certificateAuthorities()]);
  expect(readAuthorities).toHaveBeenCalledOnce();
});
