import { join } from 'node:path';
import type { Settings } from 'electron';
import type { Command } from './installation.ts';

export interface LoginFile {
  path: string;
  text: string;
}

/** The Desktop Entry specification escapes twice: once inside the quotes, and once as a value of the file. */
function execArgument(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}

export function autostartEntry(
  name: string,
  { command, args }: Command,
  home: string,
  env: NodeJS.ProcessEnv,
): LoginFile {
  return {
    path: join(env['XDG_CONFIG_HOME'] || join(home, '.config'), 'autostart', `${name}.desktop`),
    text: `[Desktop Entry]
Type=Application
Name=Trackily Bridge
Exec=${[command, ...args].map(execArgument).join(' ')}
Terminal=false
`,
  };
}

/** Unlike Electron's login item on macOS, a launch agent carries arguments and needs no notarised app. */
export function launchAgent(name: string, { command, args }: Command, home: string): LoginFile {
  const string = (text: string): string =>
    `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`;
  return {
    path: join(home, 'Library', 'LaunchAgents', `${name}.plist`),
    text: `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key><array>${[command, ...args].map(string).join('')}</array>
  <key>RunAtLoad</key><true/>
</dict>
</plist>
`,
  };
}

/** Electron quotes each argument itself. An item that the person turned off in Windows stays off. */
export function windowsLoginItem(
  name: string,
  { command, args }: Command,
  existing: { name: string; enabled: boolean }[] = [],
): Settings {
  return {
    name,
    path: command,
    args,
    openAtLogin: true,
    enabled: existing.find((item) => item.name === name)?.enabled ?? true,
  };
}
