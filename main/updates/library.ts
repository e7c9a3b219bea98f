// A bundle of its own, so that only a package with a feed loads the library.
import { autoUpdater, NsisUpdater, type AppUpdater } from 'electron-updater';
import { refuseUncheckedSignatures } from './signature.ts';

export function platformUpdater(): AppUpdater {
  if (autoUpdater instanceof NsisUpdater) refuseUncheckedSignatures(autoUpdater);
  return autoUpdater;
}
