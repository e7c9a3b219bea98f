import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where `npm run setup:servers` puts them. */
export const NGINX = '/usr/sbin/nginx';
export const PYTHON = join(homedir(), '.cache', 'trackily-bridge', 'python-sdk', 'bin', 'python');

export const CLAUDE_CODE = join(
  homedir(),
  '.cache',
  'trackily-bridge',
  'claude-code',
  'node_modules',
  '.bin',
  'claude',
);

export const missingClaudeCode = () => (existsSync(CLAUDE_CODE) ? [] : ['Claude Code']);

export const missingServers = () =>
  Object.entries({ nginx: NGINX, 'the Python SDK': PYTHON }).flatMap(([name, path]) =>
    existsSync(path) ? [] : [name],
  );

/** Where `npm run setup:platforms` puts them. */
export const WINDOWS_NODE = join(homedir(), '.cache', 'trackily-bridge', 'node.exe');
export const ACTIONLINT = join(homedir(), '.cache', 'trackily-bridge', 'actionlint', 'bin', 'actionlint');

export const missingPlatforms = () =>
  Object.entries({
    Wine: '/usr/bin/wine',
    'a Windows Node': WINDOWS_NODE,
    weston: '/usr/bin/weston',
    actionlint: ACTIONLINT,
  }).flatMap(([name, path]) => (existsSync(path) ? [] : [name]));
