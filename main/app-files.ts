import { join } from 'node:path';

/** The folder that holds package.json: a checkout, an npm package, or an installer's app.asar. */
export const appFolder: string = join(import.meta.dirname, '..');

export const appIcon: string = join(appFolder, 'assets', 'icon-128.png');

/** Our own, since a Linux desktop may have none for a dialog of that type. */
export const warningIcon: string = join(appFolder, 'assets', 'warning.png');
