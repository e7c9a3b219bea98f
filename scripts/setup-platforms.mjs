// Installs what stands in for other platforms in tests: Wine with a Windows Node, and a Wayland compositor.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installCondaPackage } from './conda-package.mjs';
import { installDebianPackages } from './debian-packages.mjs';

const CACHE = join(homedir(), '.cache', 'trackily-bridge');
const WINDOWS_NODE = {
  spec: 'nodejs=22.22.2',
  platform: 'win-64',
  sha256: 'cfc634e30f0a8346eff67d9f49590c41d906907bb0cf34b8ef92a28b65c7c72a',
};

function installWindowsNode() {
  if (existsSync(join(CACHE, 'node.exe'))) return;
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, 'node-'));
  try {
    renameSync(join(installCondaPackage(work, WINDOWS_NODE), 'node.exe'), join(CACHE, 'node.exe'));
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function installActionlint() {
  const prefix = join(CACHE, 'actionlint');
  if (existsSync(join(prefix, 'bin', 'actionlint'))) return;
  const channel = ['--override-channels', '-c', 'conda-forge'];
  execFileSync('micromamba', ['create', '-y', '-p', prefix, ...channel, 'actionlint'], { stdio: 'inherit' });
}

try {
  installDebianPackages(['wine', 'wine64', 'weston'], ['--no-install-recommends']);
  installWindowsNode();
  installActionlint();
  console.log('Wine, a Windows Node, weston and actionlint are installed.');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
