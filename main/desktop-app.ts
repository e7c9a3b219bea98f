import { app, BaseWindow, powerMonitor } from 'electron';
import { AppWindow } from './app-window.ts';
import { keepMacShortcuts } from './chromium.ts';
import { coalesce } from './coalesce.ts';
import type { EngineThread } from './engine-thread/start.ts';
import { exit } from './exit.ts';
import type { RunningApp } from './installation.ts';
import { openOnLateClick } from './notifications.ts';
import { restoreWindowsLoginItem } from './start-at-login.ts';
import { TrayIcon } from './tray-icon.ts';
import type { Feed } from './updates/feed.ts';
import { Updates } from './updates/updates.ts';

/** Windows gives an app five seconds. */
const SESSION_END_MS = 4000;

/** At logout Windows tells only windows, and Electron ends the process as soon as their handlers return. */
function stopAtSessionEnd(engine: EngineThread): void {
  new BaseWindow({ show: false }).on('session-end', () => {
    engine.stopSync(SESSION_END_MS);
    app.quit();
  });
}

/** Ties a running engine to the tray, the window, sleep and quitting. */
export async function attachDesktop(
  engine: EngineThread,
  running: RunningApp,
  feed: Feed | undefined,
): Promise<AppWindow> {
  let deliberate = false;
  let stopping: Promise<void> | undefined;
  // Also reached by SIGTERM and by logging out, after which a launcher may start the app again.
  app.on('before-quit', (event) => {
    event.preventDefault();
    stopping ??= engine.stop({ deliberate }).finally(exit);
  });

  await app.whenReady();
  keepMacShortcuts();
  powerMonitor.on('suspend', () => engine.suspend());
  powerMonitor.on('resume', () => engine.resume());

  if (running.platform === 'win32') {
    stopAtSessionEnd(engine);
    if ((await engine.operations.state({})).preferences.startAtLogin) restoreWindowsLoginItem(running);
  }

  const window = new AppWindow(engine.operations);
  openOnLateClick(() => window.open({ screen: 'alerts' }));
  const updates = feed && new Updates(feed, running, engine, () => void tray.refresh());
  const tray: TrayIcon = new TrayIcon(engine.operations, updates, {
    open: (destination) => window.open(destination),
    quit() {
      deliberate = true;
      app.quit();
    },
  });
  engine.onChange(
    coalesce((topic) => {
      window.changed(topic);
      if (topic === 'state' || topic === 'alerts') void tray.refresh();
    }),
  );
  await tray.refresh();
  updates?.start();
  return window;
}
