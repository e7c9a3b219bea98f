import { execFile } from 'node:child_process';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import type { System } from './known-hosts.ts';

/** Runs a program and resolves with what it printed. */
export type RunProgram = (command: string, args: string[]) => Promise<string>;

interface ProcessListing {
  /** Prints a process a line: its id, then its program. */
  command(env: NodeJS.ProcessEnv): [string, string[]];
  /** Claude Code's program is also called `claude`, so the folder counts. */
  claudeDesktop: RegExp;
}

const LINUX: ProcessListing = {
  command: () => ['ps', ['-xww', '-o', 'pid=,args=']],
  claudeDesktop:
    /^(?:\S*\/)?(?:claude-desktop|(?:claude-desktop|\.mount_claude)\S*\/(?:electron|claude))(?!\S| --type=)/i,
};

const LISTINGS: Partial<Record<NodeJS.Platform, ProcessListing>> = {
  darwin: {
    command: () => ['/bin/ps', ['-xww', '-o', 'pid=,comm=']],
    claudeDesktop: /\/Claude\.app\/Contents\/MacOS\/Claude$/,
  },
  win32: {
    command: (env) => [
      win32.join(env['SystemRoot'] || 'C:\\Windows', 'System32\\WindowsPowerShell\\v1.0\\powershell.exe'),
      [
        '-NoProfile',
        '-NonInteractive',
        '-Command',
        "Get-Process claude* | ForEach-Object { '{0} {1}' -f $_.Id, $_.Path }",
      ],
    ],
    claudeDesktop: /\\(?:AnthropicClaude|WindowsApps\\Claude_[^\\]+)\\(?:.*\\)?claude\.exe$/i,
  },
};

const runProgram: RunProgram = async (command, args) => {
  const options = { timeout: 5000, windowsHide: true, maxBuffer: 16 * 1024 * 1024 };
  return (await promisify(execFile)(command, args, options)).stdout;
};

/** The ids of Claude Desktop's processes. None if the system will not list them: edits do not depend on it. */
export async function claudeDesktopProcesses(
  system: System,
  run: RunProgram = runProgram,
): Promise<number[]> {
  const { command, claudeDesktop } = LISTINGS[system.platform] ?? LINUX;
  const listing = await run(...command(system.env)).catch(() => '');
  return [...listing.matchAll(/^ *(\d+) +(.+)$/gm)]
    .filter(([, , program = '']) => claudeDesktop.test(program.trim()))
    .map(([, id]) => Number(id));
}

export function isRunning(processId: number): boolean {
  try {
    // Signal 0 is not sent; it only asks.
    return process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
