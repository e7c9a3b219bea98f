import { accessSync, constants } from 'node:fs';
import { app, dialog } from 'electron';
import type { Language } from '../common/language.ts';
import { startMessages, trayMessages } from '../common/messages/tray.ts';

function onReadOnlyVolume(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EROFS';
  }
}

/** macOS runs a freshly downloaded app from a random path, and a disk image goes away when it is ejected. */
export function runsFromTemporaryPlace(): boolean {
  if (process.platform !== 'darwin' || !app.isPackaged) return false;
  return process.execPath.includes('/AppTranslocation/') || onReadOnlyVolume(process.execPath);
}

/** Either way this copy ends: a moved app starts again by itself. */
export async function offerToMove(language: Language): Promise<void> {
  await app.whenReady();
  const words = startMessages[language];
  const { response } = await dialog.showMessageBox({
    message: words.moveQuestion,
    detail: words.moveReason,
    buttons: [words.move, trayMessages[language].quit],
    defaultId: 0,
    cancelId: 1,
  });
  if (response !== 0 || !app.moveToApplicationsFolder()) app.quit();
}
