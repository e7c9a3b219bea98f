import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { UpdateInfo } from 'electron-updater';
import { shorten, visibleText } from '../../common/plain-text.ts';
import type { RunningApp } from '../installation.ts';

const MAX_NOTE_LINES = 12;
const MAX_LINE_LENGTH = 160;

export interface Feed {
  url: string;
  /** The system checks who signed an update before it installs it. A feed's own hash proves no such thing. */
  isSignatureChecked: boolean;
}

/** From the file that electron-builder writes when it is given a feed. A checkout may have one for development. */
export function readFeed(
  { packaged, platform }: Pick<RunningApp, 'packaged' | 'platform'>,
  appPath: string,
): Feed | undefined {
  const path = packaged ? join(appPath, '..', 'app-update.yml') : join(appPath, 'dev-app-update.yml');
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const url = /^url: *'?(.+?)'?\s*$/m.exec(text)?.[1];
  return url
    ? { url, isSignatureChecked: platform === 'darwin' || /^publisherName:/m.test(text) }
    : undefined;
}

/** The feed's file of the kind that is installed here, or else its page. Never an address elsewhere. */
export function downloadLink(
  { url }: Feed,
  { files }: Pick<UpdateInfo, 'files'>,
  { env, executable }: Pick<RunningApp, 'env' | 'executable'>,
): string {
  const folder = url.replace(/\/?$/, '/');
  const ending = env['APPIMAGE']
    ? '.AppImage'
    : executable.startsWith('/opt/')
      ? '.deb'
      : executable.endsWith('.exe')
        ? `${process.arch}.exe`
        : '.tar.gz';
  const links = files.map((file) => new URL(file.url, folder).href);
  return (
    links.find((link) => link.startsWith(folder) && link.endsWith(ending)) ??
    folder.replace(/download\/$/, '')
  );
}

export function notesText({ releaseNotes }: Pick<UpdateInfo, 'releaseNotes'>): string {
  const lines = (typeof releaseNotes === 'string' ? releaseNotes : '')
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
  const shown = lines
    .slice(0, MAX_NOTE_LINES)
    .map((line) => visibleText(shorten(line.replace(/^#+ |\*\*|`/g, ''), MAX_LINE_LENGTH)));
  return [...shown, ...(lines.length > shown.length ? ['…'] : [])].join('\n');
}
