import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';

/** Its stdin closes when the app has ended. Chromium's other processes follow a moment later. */
const SCRIPT = `
const [, profile, chromiumData] = process.argv;
process.stdin.resume().on('close', () => setTimeout(() => {
  fs.rmSync(chromiumData, { recursive: true, force: true, maxRetries: 10 });
  fs.rmdirSync(profile);
}, 1000));`;

/** Chromium writes its folder again as it quits, so only a process that outlives it can finish the removal. */
export function removeProfileLater(node: string, profile: string, chromiumData: string): void {
  spawn(node, ['-e', SCRIPT, profile, chromiumData], {
    cwd: tmpdir(),
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', console.error);
}
