import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';

interface Setting {
  env: Record<string, string>;
  cli?: string;
  input?: string;
}

/** `script` from util-linux gives a program a real terminal. */
export const hasTerminal = process.platform === 'linux';

function follow(command: string, args: string[], env: Setting['env']) {
  const child = spawn(command, args, { env: { LANG: 'en_US.UTF-8', ...env } });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => undefined);
  let read = 0;
  return {
    child,
    ended: once(child, 'close').then(([code]) => ({ code, ...output })),
    /** Waits for text that comes after what was last waited for. */
    async shows(text: string) {
      await expect.poll(() => output.stdout.slice(read), { timeout: 25_000 }).toContain(text);
      read = output.stdout.indexOf(text, read) + text.length;
    },
    type: (keys: string) => void child.stdin.write(keys),
  };
}

export function startCli(args: string[], { env, cli = resolve('dist/cli.cjs'), input = '' }: Setting) {
  const running = follow(process.execPath, [cli, ...args], env);
  running.child.stdin.end(input);
  return running;
}

export const runCli = (args: string[], setting: Setting) => startCli(args, setting).ended;

/** All that the terminal shows is in `stdout`. */
export function startCliInTerminal(args: string[], { env, cli = resolve('dist/cli.cjs') }: Setting) {
  const line = [process.execPath, cli, ...args].map((word) => `'${word}'`).join(' ');
  return follow('script', ['-qefc', `exec ${line}`, '/dev/null'], { PATH: process.env['PATH'], ...env });
}

/** The files of the npm package, far from any node_modules. Gives the folder and its command line. */
export function installedPackage() {
  const folder = join(scratchFolder(), 'Mes téléchargements');
  for (const name of ['dist', 'assets', 'package.json'])
    cpSync(name, join(folder, name), { recursive: true });
  return { folder, cli: join(folder, 'dist', 'cli.cjs') };
}
