// A bundle of its own, so that only a package with a feed loads the library.
import { autoUpdater, type AppUpdater } from 'electron-updater';

export function platformUpdater(): AppUpdater {
  return autoUpdater;
}
