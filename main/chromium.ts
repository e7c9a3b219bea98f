import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, Menu } from 'electron';
import { stayInMenuBar } from './focus.ts';
import { confinePages } from './page-window.ts';

/** Windows shows notifications only if this is the appId that the installer gave to the shortcut. */
const APP_ID = 'app.trackily-bridge';

const DEBUGGING_SWITCHES = ['remote-debugging-port', 'remote-debugging-pipe'];

/** Sets Electron up as a quiet tray app. Must be called before the app is ready. */
export function configureChromium(profile: string): void {
  const userData = join(profile, 'electron');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setName('Trackily Bridge');
  app.setPath('userData', userData);
  app.disableHardwareAcceleration();
  // Chromium stores no secret for us. Left alone, it would add a key to the keychain and wait on a locked one.
  app.commandLine.appendSwitch('password-store', 'basic');
  app.commandLine.appendSwitch('use-mock-keychain');
  // A debugger could press Approve in a prompt's page, and no fuse turns these switches off.
  if (app.isPackaged) for (const name of DEBUGGING_SWITCHES) app.commandLine.removeSwitch(name);
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  Menu.setApplicationMenu(null);
  stayInMenuBar();
  confinePages();
}

/** On macOS, paste and the other shortcuts work only through menu items, even in an app that shows no menu. */
export function keepMacShortcuts(): void {
  if (process.platform !== 'darwin') return;
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ role: 'fileMenu' }, { role: 'editMenu' }]));
}
