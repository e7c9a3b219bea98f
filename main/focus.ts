import { app, type BrowserWindow } from 'electron';

const isMac = (): boolean => process.platform === 'darwin';

/** On macOS: no Dock icon, and the focus goes back to the AI app when the last window or prompt closes. */
export function stayInMenuBar(): void {
  app.dock?.hide();
  // On every system, closing the last window would quit if nothing listened.
  app.on('window-all-closed', () => isMac() && app.hide());
}

/** With no Dock icon, a Mac user cannot find the window again once another covers it. */
export function showInDockWhileOpen(window: BrowserWindow): void {
  void app.dock?.show();
  window.once('closed', () => app.dock?.hide());
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  if (isMac()) app.show();
  window.show();
  // A menu-bar app is never the active one until it asks to be.
  if (isMac()) app.focus({ steal: true });
}
