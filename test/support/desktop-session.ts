import { execFile, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { electronBinary } from './desktop-needs.ts';

const PROMPTER = 'org.gnome.keyring.SystemPrompter.service';

/** Resolves with the first truthy result of `probe`, which may throw until then. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>, timeout = 30_000) {
  // Most probes start a process, so the pause grows, or waiting would take a core from the app.
  for (
    let pause = 25, end = Date.now() + timeout;
    Date.now() < end;
    await sleep((pause = Math.min(pause + 15, 150)))
  ) {
    const value = await Promise.resolve()
      .then(probe)
      .catch(() => undefined);
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export function withDescendants(pid: number): number[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return [pid, ...children.flatMap((child) => withDescendants(Number(child)))];
  } catch {
    return [];
  }
}

/** A home folder, a display and a session bus of its own, with the processes that run in them. */
export class DesktopSession {
  readonly folder = mkdtempSync(join(tmpdir(), 'trackily-'));
  readonly home = join(this.folder, 'home');
  readonly env: Record<string, string> = {
    PATH: process.env['PATH'] ?? '',
    HOME: this.home,
    XDG_RUNTIME_DIR: join(this.folder, 'run'),
    LANG: 'C.UTF-8',
    NO_AT_BRIDGE: '1',
    ELECTRON_OVERRIDE_DIST_PATH: dirname(electronBinary()),
  };
  private readonly children: ChildProcess[] = [];

  async open() {
    const services = join(this.folder, 'services');
    for (const folder of [this.home, this.env['XDG_RUNTIME_DIR'], services])
      mkdirSync(folder, { mode: 0o700 });
    // The bus may start the password prompt and nothing else, so "no keyring" really means none.
    symlinkSync(`/usr/share/dbus-1/services/${PROMPTER}`, join(services, PROMPTER));
    const config = join(this.folder, 'bus.conf');
    writeFileSync(
      config,
      `<busconfig><type>session</type><listen>unix:path=${this.env['XDG_RUNTIME_DIR']}/bus</listen>
       <servicedir>${services}</servicedir><policy context="default">
       <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`,
    );
    const screen = ['-displayfd', '1', '-screen', '0', '1280x800x24', '-nolisten', 'tcp', '-noreset'];
    this.env['DISPLAY'] = `:${await this.firstLine('Xvfb', screen)}`;
    const bus = [`--config-file=${config}`, '--print-address'];
    this.env['DBUS_SESSION_BUS_ADDRESS'] = await this.firstLine('dbus-daemon', bus);
  }

  /** Starts a process that `stop` will end. */
  spawn(command: string, args: string[] = [], options: SpawnOptions = {}) {
    const child = spawn(command, args, { env: this.env, stdio: 'ignore', ...options });
    this.children.push(child);
    return child;
  }

  /** Runs a command to its end and gives its output. Rejects if it fails. */
  async run(command: string, ...args: string[]) {
    return (await promisify(execFile)(command, args, { env: this.env, timeout: 30_000 })).stdout.trim();
  }

  askBus(method: string, ...args: string[]) {
    const bus = 'org.freedesktop.DBus';
    return this.run('dbus-send', '--print-reply=literal', `--dest=${bus}`, '/', `${bus}.${method}`, ...args);
  }

  /** Every process of this desktop. An app that was started detached is found by its connection to the bus. */
  async pids() {
    const names = (await this.askBus('ListNames').catch(() => '')).match(/:\d+\.\d+/g) ?? [];
    const owners = await Promise.all(
      names.map((name) => this.askBus('GetConnectionUnixProcessID', `string:${name}`).catch(() => '')),
    );
    const running = this.children.filter((child) => child.exitCode === null && child.signalCode === null);
    const roots = [
      ...running.map((child) => child.pid),
      ...owners.map((owner) => Number(owner.split(' ')[1])),
    ];
    return [...new Set(roots.flatMap((pid) => (pid && pid !== process.pid ? withDescendants(pid) : [])))];
  }

  async stop() {
    // Xvfb goes last and gently, so that it removes its socket.
    const [display] = this.children;
    for (const pid of await this.pids()) {
      try {
        if (pid !== display?.pid) process.kill(pid, 'SIGKILL');
      } catch {
        // It ended with its parent.
      }
    }
    if (display?.kill()) await once(display, 'exit');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private async firstLine(command: string, args: string[]) {
    const child = this.spawn(command, args, { stdio: ['ignore', 'pipe', 'ignore'] });
    let output = '';
    child.stdout?.on('data', (chunk) => (output += chunk));
    return (await until(command, () => output.endsWith('\n') && output)).trim();
  }
}
