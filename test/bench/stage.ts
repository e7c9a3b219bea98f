import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { linkToApp } from '../../bridge/link/client.ts';
import { electronBinary } from '../support/desktop-needs.ts';
import { until } from '../support/desktop-session.ts';
import { Desktop } from '../support/desktop.ts';
import type { Command } from './clients.ts';

export interface Server {
  era: 'legacy' | 'modern';
  url: string;
  token: string;
}

/** A private desktop with the real app in it, and both contenders set up as their users would. */
export class Stage extends Desktop {
  app;
  private instances = 0;

  async startServer(era: Server['era']): Promise<Server> {
    const child = this.spawn(process.execPath, [resolve('dist/simulator.cjs'), '--era', era, '--no-record'], {
      stdio: 'pipe',
    });
    const [line] = await once(createInterface(child.stdout), 'line');
    return { era, ...JSON.parse(line) };
  }

  async startApp() {
    this.app = this.spawnApp('--hidden', `--node=${process.execPath}`);
    await until('the app', () => this.appAnswers());
  }

  /** Also stops an app that a launcher started. */
  async stopApp() {
    const isApp = (pid: number) => /--hidden/.test(readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
    const pid = await until('the app’s process', async () => (await this.pids()).find(isApp));
    process.kill(pid, 'SIGTERM');
    await until(
      'the app to stop',
      () => !existsSync(`/proc/${pid}/cmdline`) || readFileSync(`/proc/${pid}/cmdline`).length === 0,
    );
  }

  private async appAnswers() {
    const attempt = await linkToApp(this.profile, undefined, () => undefined);
    return attempt.kind === 'linked' && attempt.socket.destroy();
  }

  /** Adds the server through the command line, and gives the entry that Claude Desktop would run. */
  async bridge({ url, token }: Server, ...options: string[]): Promise<Command> {
    const name = `bench-${++this.instances}`;
    const cli = resolve('dist/cli.cjs');
    const adding = this.spawn(process.execPath, [cli, 'add', url, '--name', name, ...options], {
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    adding.stdin.end(token);
    if ((await once(adding, 'exit'))[0] !== 0) throw new Error(`Could not add ${url}`);
    const config = join(this.home, '.config', 'Claude', 'claude_desktop_config.json');
    mkdirSync(dirname(config), { recursive: true });
    await this.run(process.execPath, cli, 'connect', 'claude-desktop');
    return JSON.parse(readFileSync(config, 'utf8')).mcpServers[name];
  }

  /** Shows how much of the cost is the two processes themselves. It speaks the legacy era only. */
  async bareRelay({ url, token }: Server): Promise<Command> {
    const [script, socket] = [
      resolve('test/bench/bare-relay.cjs'),
      join(this.folder, `bare-${++this.instances}`),
    ];
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    await once(
      this.spawn(electronBinary(), [script, 'app', socket, url, token], { env, stdio: 'pipe' }).stdout,
      'data',
    );
    return { command: process.execPath, args: [script, 'launcher', socket] };
  }

  /** mcp-remote with its best flags, straight on Node unless `npx` is asked for. */
  rival({ era, url, token }: Server, { npx = false, env = {} } = {}): Command {
    const flags = [
      '--no-oauth',
      '--transport',
      'http-only',
      '--silent',
      ...(era === 'modern' ? ['--protocol', 'auto'] : []),
    ];
    const args = [url, '--header', `Authorization: Bearer ${token}`, ...flags];
    const base = { HOME: this.home, PATH: this.env['PATH'], ...env };
    // Offline and already installed is npx at its quickest.
    if (npx) return { command: 'npx', args: ['--offline', 'mcp-remote', ...args], env: base };
    return { command: process.execPath, args: [resolve('node_modules/.bin/mcp-remote'), ...args], env: base };
  }
}
