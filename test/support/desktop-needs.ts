import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findElectron } from '../../bridge/cli/electron-binary.ts';

const DESKTOP_PROGRAMS = [
  'Xvfb',
  'dbus-daemon',
  'dbus-send',
  'openbox',
  'trayer',
  'dunst',
  'gnome-keyring-daemon',
  'secret-tool',
  'xdotool',
  'import',
  '7za',
];

export const pathOf = (program: string) =>
  (process.env['PATH'] ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));

export const missingElectron = () => (findElectron() ? [] : ['Electron']);

export const missingDesktop = () => [
  ...missingElectron(),
  ...DESKTOP_PROGRAMS.filter((name) => !pathOf(name)),
];

export function electronBinary() {
  const electron = findElectron();
  if (!electron) throw new Error('Electron is missing. "npm run setup:desktop" installs it.');
  return electron;
}

/** Electron as a recent Node, for tools that refuse Node 20: `spawn(command, [script], { env })`. */
export function recentNode() {
  return { command: electronBinary(), env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };
}
