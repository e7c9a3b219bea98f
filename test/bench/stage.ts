import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { linkToApp } from '../../bridge/link/client.ts';
import { APPROVAL } from '../support/desktop-bridge.ts';
import { electronBinary } from '../support/desktop-needs.ts';
import { until } from '../support/desktop-session.ts';
import { Desktop } from '../support/desktop.ts';
import type { Command } from './clients.ts';
import { startFront, startLink } from './far-server.ts';

export interface Server {
  /** `lean` speaks the modern era, from memory. */
  era: 'legacy' | 'modern' | 'lean';
  url: string;
  token: string;
}

/** A private desktop with the real app in it, and both contenders set up as their users would. */
export class Stage extends Desktop {
  app;
  private instances = 0;

  async startServer(era: Server['era']): Promise<Server> {
    if (era === 'lean') {
      const { url, token } = await this.startServer('modern');
      const lean = this.spawn(process.execPath, [resolve('test/bench/lean-server.cjs'), url], {
        stdio: 'pipe',
      });
      return { era, token, url: (await once(createInterface(lean.stdout), 'line'))[0] };
    }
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

  /** Milliseconds from `act` until the window manager has one more window. Polling would take a core from the app. */
  async timeToWindow(act: () => unknown) {
    const spy = this.spawn('xprop', ['-root', '-spy', '_NET_CLIENT_LIST'], { stdio: 'pipe' });
    const lines = createInterface(spy.stdout)[Symbol.asyncIterator]();
    const count = async () => (await lines.next()).value.split('0x').length;
    const before = await count();
    const start = performance.now();
    act();
    while ((await count()) <= before);
    const time = performance.now() - start;
    spy.kill();
    return time;
  }

  /** Closes the prompt that is open. */
  async dismiss(title = APPROVAL) {
    await this.keys(await this.window(title), 'Escape');
    await this.windowGone(title);
  }

  /** The server behind TLS, as nginx gives it, at the end of a slow link. */
  async farAway(server: Server, roundTripMs: number) {
    const [key, cert] = [join(this.folder, 'key.pem'), join(this.folder, 'cert.pem')];
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=bench -addext subjectAltName=IP:127.0.0.1';
    if (!existsSync(cert)) await this.run('openssl', ...request.split(' '), '-keyout', key, '-out', cert);
    const tls = { key: readFileSync(key), cert: readFileSync(cert) };
    const front = await startFront(server.url, { tls });
    const link = await startLink(front.port, roundTripMs);
    return {
      server: { ...server, url: `https://127.0.0.1:${link.port}/mcp` },
      trust: {
        options: ['--pin', new X509Certificate(tls.cert).fingerprint256],
        env: { NODE_EXTRA_CA_CERTS: cert },
      },
      requests: () => front.requests,
      stop: () => [front, link].forEach(({ stop }) => stop()),
    };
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

  /** Shows how much of the cost is the two processes themselves. It translates nothing, so the SDK's modern server refuses it. */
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
      ...(era === 'legacy' ? [] : ['--protocol', 'auto']),
    ];
    const args = [url, '--header', `Authorization: Bearer ${token}`, ...flags];
    const base = { HOME: this.home, PATH: this.env['PATH'], ...env };
    // Offline and already installed is npx at its quickest.
    if (npx) return { command: 'npx', args: ['--offline', 'mcp-remote', ...args], env: base };
    return { command: process.execPath, args: [resolve('node_modules/.bin/mcp-remote'), ...args], env: base };
  }
}
