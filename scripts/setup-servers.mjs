// Installs the real programs that tests put around the bridge: Debian's nginx, the Python MCP SDK and Claude Code.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createCondaEnvironment } from './conda-package.mjs';
import { installDebianPackages } from './debian-packages.mjs';
import { CACHE, runSetup } from './setup.mjs';

const PYTHON_PREFIX = join(CACHE, 'python-sdk');
const CONDA_PACKAGES = ['python=3.13', 'mcp=1.28.1'];

const CLAUDE_CODE_PREFIX = join(CACHE, 'claude-code');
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
  createCondaEnvironment(PYTHON_PREFIX, CONDA_PACKAGES);
}

runSetup(() => {
  installDebianPackages(['nginx']);
  installPythonSdk();
  installClaudeCode();
  return 'nginx, the Python SDK and Claude Code are installed.';
});
