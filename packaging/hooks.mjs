// Called by electron-builder; see electron-builder.yml.
import { join } from 'node:path';
import { Arch } from 'electron-builder';
import { shipNode } from './ship-node.mjs';

/** False means that electron-builder neither rebuilds nor collects node_modules: all but keytar is bundled. */
export function beforeBuild() {
  return false;
}

/**
 * Runs before signing, so the macOS signature covers Node.
 * @param {import('electron-builder').AfterPackContext} context
 */
export async function afterPack({ packager, appOutDir, electronPlatformName, arch }) {
  const folder = join(packager.getResourcesDir(appOutDir), 'node');
  await shipNode(folder, { platform: electronPlatformName, arch: Arch[arch] }, process.env);
}
