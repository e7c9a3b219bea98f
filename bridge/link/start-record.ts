import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Installation } from '../platform.ts';
import { DESKTOP_VARIABLES, pickVariables, readRunFile, runFilePath } from './run-files.ts';
import { writeRunFile } from './write-run-file.ts';

/** What decides the app's language, look, keychain and where it finds hosts. Nothing else is written down. */
const SETTING_VARIABLES = [
  'HOME PATH TMPDIR LANG LANGUAGE LC_ALL LC_MESSAGES GTK_THEME SSL_CERT_DIR',
  'XDG_CONFIG_HOME XDG_DATA_HOME XDG_DATA_DIRS XDG_CURRENT_DESKTOP XDG_SESSION_TYPE',
].flatMap((names) => names.split(' '));
/** These may be relative, and a launcher starts the app in another folder. */
const PATH_VARIABLES = ['CLAUDE_CONFIG_DIR', 'SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS'];
const PROXY_VARIABLES = ['https_proxy', 'all_proxy', 'no_proxy', 'auto_proxy'].flatMap((name) => [
  name,
  name.toUpperCase(),
]);

/** True after a move, and after an update to an AppImage with another name. */
export function startHasChanged(profile: string, { startCommand }: Installation): boolean {
  const last = readRunFile(profile, 'start');
  return !isDeepStrictEqual(last && { command: last.command, args: last.args }, startCommand);
}

/** Tells launchers how to start the app, or that they must not. */
export function recordStart(profile: string, { startCommand }: Installation): Promise<void> {
  if (!startCommand) return rm(runFilePath(profile, 'start'), { force: true });
  const withoutPassword = PROXY_VARIABLES.filter((name) => !process.env[name]?.includes('@'));
  const env = pickVariables([...DESKTOP_VARIABLES, ...SETTING_VARIABLES, ...withoutPassword]);
  for (const [name, path] of Object.entries(pickVariables(PATH_VARIABLES))) env[name] = resolve(path);
  return writeRunFile(profile, 'start', { ...startCommand, env });
}
