import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { claudeDesktopProcesses, isRunning } from '../../bridge/hosts/claude-processes.ts';

test.each([
  ['darwin', '/Applications/Claude.app/Contents/MacOS/Claude', true],
  ['darwin', '/Users/Compte privé/Applications/Claude.app/Contents/MacOS/Claude', true],
  ['darwin', '/Applications/Claude.app/Contents/Helpers/chrome-native-host', false],
  ['darwin', '/Users/z/.local/bin/claude', false],
  ['win32', 'C:\\Users\\Compte privé\\AppData\\Local\\AnthropicClaude\\app-1.1.0\\claude.exe\r', true],
  ['win32', 'C:\\Program Files\\WindowsApps\\Claude_1.1.0.0_x64__pzs8sxrjxfjjc\\app\\Claude.exe\r', true],
  ['win32', 'C:\\Users\\z\\.local\\bin\\claude.exe\r', false],
  ['linux', 'claude-desktop', true],
  ['linux', '/usr/lib/claude-desktop/node_modules/electron/dist/electron --no-sandbox app.asar', true],
  ['linux', '/tmp/.mount_claudeAbC/usr/lib/electron', true],
  ['linux', '/usr/lib/claude-desktop/claude-desktop --type=zygote', false],
  ['linux', '/usr/lib/claude-desktop/chrome_crashpad_handler', false],
  ['linux', 'node /usr/bin/trackily-bridge connect claude-desktop', false],
  ['linux', 'claude --resume', false],
])('on %s, %j is Claude Desktop: %s', async (platform, program, matches) => {
  const run = async () => `    7 \r\n   42 ${program}\n`;
  expect(await claudeDesktopProcesses({ platform, env: {}, home: '' }, run)).toEqual(matches ? [42] : []);
});

test.runIf(process.platform === 'linux')('a real process is found, and seen to end', async () => {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { argv0: 'claude-desktop' });
  onTestFinished(() => void child.kill());
  expect(await claudeDesktopProcesses({ platform: 'linux', env: {}, home: '' })).toContain(child.pid);
  expect(isRunning(child.pid)).toBe(true);
  child.kill();
  await once(child, 'exit');
  expect(isRunning(child.pid)).toBe(false);
});
