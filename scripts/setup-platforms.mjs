// Installs what stands in for other platforms in tests: Wine with a Windows Node, and a Wayland compositor.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createCondaEnvironment, withCondaPackage } from './conda-package.mjs';
import { installDebianPackages } from './debian-packages.mjs';
import { CACHE, runSetup } from './setup.mjs';

const WINDOWS_NODE = {
  spec: 'nodejs=22.22.2',
  platform: 'win-64',
  sha256: 'cfc634e30f0a8346eff67d9f49590c41d906907bb0cf34b8ef92a28b65c7c72a',
};

function installWindowsNode() {
  const node = join(CACHE, 'node.exe');
  if (!existsSync(node))
    withCondaPackage(WINDOWS_NODE, (prefix) => renameSync(join(prefix, 'node.exe'), node));
}

function installActionlint() {
  const prefix = join(CACHE, 'actionlint');
  if (!existsSync(join(prefix, 'bin', 'actionlint'))) createCondaEnvironment(prefix, ['actionlint']);
}

runSetup(() => {
  installDebianPackages(['wine', 'wine64', 'weston'], ['--no-install-recommends']);
  installWindowsNode();
  installActionlint();
  return 'Wine, a Windows Node, weston and actionlint are installed.';
});
