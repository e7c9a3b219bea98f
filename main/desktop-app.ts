import { app, powerMonitor } from 'electron';
import type { Engine } from '../bridge/platform.ts';
import { AppWindow } from './app-window.ts';
import { keepMacShortcuts } from './chromium.ts';
import { coalesce } from './coalesce.ts';
import { exit } from './exit.ts';
import { TrayIcon } from './tray-icon.ts';

/** Ties a running engine to the tray, the window, sleep and quitting. */
export async function attachDesktop(engine: Engine): Promise<AppWindow> {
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

  const window = new AppWindow(engine.operations);
  const tray = new TrayIcon(engine.operations, {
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
  return window;
}
