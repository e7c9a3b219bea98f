import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { app } from 'electron';
import { profileFolder } from '../bridge/store/profile.ts';
import { writeAtomically } from '../bridge/store/atomic-write.ts';
import { hiddenStart, type RunningApp } from './installation.ts';
import { autostartEntry, launchAgent, windowsLoginItem } from './login-file.ts';

/** Each profile has its own item, so that a throw-away one never replaces or removes the person's. */
function itemName(profile: string): string {
  if (profile === profileFolder({})) return 'trackily-bridge';
  return `trackily-bridge-${createHash('sha256').update(profile).digest('hex').slice(0, 8)}`;
}

export async function setStartAtLogin(running: RunningApp, enabled: boolean): Promise<void> {
  const name = itemName(running.profile);
  const start = hiddenStart(running);
  if (running.platform === 'win32')
    return app.setLoginItemSettings({ ...windowsLoginItem(name, start), openAtLogin: enabled });
  const describe = running.platform === 'darwin' ? launchAgent : autostartEntry;
  const { path, text } = describe(name, start, homedir(), running.env);
  await (enabled ? writeAtomically(path, text, { mode: 0o644 }) : rm(path, { force: true }));
}

/** Uninstalling takes the item away and keeps the profile, and on Windows nothing else starts the app. */
export function restoreWindowsLoginItem(running: RunningApp): void {
  const start = hiddenStart(running);
  const { launchItems } = app.getLoginItemSettings({ path: `"${start.command}"` });
  app.setLoginItemSettings(windowsLoginItem(itemName(running.profile), start, launchItems));
}
