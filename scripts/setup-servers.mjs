// Installs the real programs that tests put around the bridge: Debian's nginx, the Python MCP SDK and Claude Code.
import { execFileSync, spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installDebianPackages } from './debian-packages.mjs';

const PYTHON_PREFIX = join(homedir(), '.cache', 'trackily-bridge', 'python-sdk');
const CONDA_PACKAGES = ['python=3.13', 'mcp=1.28.1'];

const CLAUDE_CODE_PREFIX = join(homedir(), '.cache', 'trackily-bridge', 'claude-code');
const CLAUDE_CODE_VERSION = '2.1.358';

/** Outside the project, since it weighs 300 MB and one test needs it. */
function installClaudeCode() {
  const installed = spawnSync(join(CLAUDE_CODE_PREFIX, 'node_modules', '.bin', 'claude'), ['--version']);
  if (installed.stdout?.includes(CLAUDE_CODE_VERSION)) return;
  const options = ['--prefix', CLAUDE_CODE_PREFIX, '--ignore-scripts=false', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', ...options, `@anthropic-ai/claude-code@${CLAUDE_CODE_VERSION}`], {
    stdio: 'inherit',
  });
}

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
  installClaudeCode();
  console.log('nginx, the Python SDK and Claude Code are installed.');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
