// Installs the real servers that tests put behind the bridge: Debian's nginx, and the Python MCP SDK.
import { execFileSync, spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installDebianPackages } from './debian-packages.mjs';

const PYTHON_PREFIX = join(homedir(), '.cache', 'trackily-bridge', 'python-sdk');
const CONDA_PACKAGES = ['python=3.13', 'mcp=1.28.1'];

function installPythonSdk() {
  if (spawnSync(join(PYTHON_PREFIX, 'bin', 'python'), ['-c', 'import mcp']).status === 0) return;
  if (spawnSync('micromamba', ['--version']).status !== 0)
    throw new Error('The Python SDK comes from conda-forge: install micromamba first.');
  const channel = ['--override-channels', '-c', 'conda-forge'];
  execFileSync('micromamba', ['create', '-y', '-p', PYTHON_PREFIX, ...channel, ...CONDA_PACKAGES], {
    stdio: 'inherit',
  });
}

try {
  installDebianPackages(['nginx']);
  installPythonSdk();
  console.log(`nginx is installed, and the Python SDK is in ${PYTHON_PREFIX}.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
