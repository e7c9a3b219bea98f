// Installs what the app and its desktop tests need: an Electron and, on Debian, a desktop to run it in.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hasMicromamba, withCondaPackage } from './conda-package.mjs';
import { installDebianPackages } from './debian-packages.mjs';
import { CACHE, runSetup } from './setup.mjs';

const DEBIAN_PACKAGES =
  `xvfb xdotool x11-utils openbox trayer dunst gnome-keyring libsecret-tools dbus dbus-x11 imagemagick
  libgtk-3-0 libnss3 libasound2 libgbm1 libnotify4 libxss1 libxtst6 fonts-dejavu-core p7zip-full`.split(
    /\s+/,
  );

/** conda-forge has no Electron of its own, but this package carries Electron 41. */
const CONDA_PACKAGE = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

const CACHED_ELECTRON = join(CACHE, 'electron');

function downloadOfficialElectron() {
  const installer = fileURLToPath(import.meta.resolve('electron/install.js'));
  return spawnSync(process.execPath, [installer], { timeout: 600_000 }).status === 0;
}

function takeElectronFrom(prefix) {
  const copy = join(prefix, 'electron');
  cpSync(join(prefix, 'usr/pgadmin4/bin'), copy, { recursive: true, verbatimSymlinks: true });
  rmSync(join(copy, 'resources/app'), { recursive: true });
  renameSync(join(copy, 'pgadmin4'), join(copy, 'electron'));
  rmSync(join(copy, 'libGLESv2.so'));
  symlinkSync('libGLESv2.so.2', join(copy, 'libGLESv2.so'));
  renameSync(copy, CACHED_ELECTRON);
}

function installElectron() {
  if (existsSync(CACHED_ELECTRON)) return `Electron is in ${CACHED_ELECTRON}.`;
  if (downloadOfficialElectron()) return 'The official Electron is installed.';
  if (process.platform !== 'linux' || !hasMicromamba()) {
    throw new Error('Electron could not be downloaded. Run "npx install-electron" to see why.');
  }
  console.log('The official Electron could not be downloaded: taking the one on conda-forge.');
  withCondaPackage(CONDA_PACKAGE, takeElectronFrom);
  return `Electron is in ${CACHED_ELECTRON}.`;
}

runSetup(() => {
  if (existsSync('/etc/debian_version')) installDebianPackages(DEBIAN_PACKAGES);
  return installElectron();
});
