import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { build } from 'vite';
import { expect, onTestFinished, vi } from 'vitest';
import type { Alert } from '../../common/alerts.ts';
import { launcherEntry } from './bridge.ts';
import { controlLine } from './control-line.ts';
import { ScriptedPerson } from './person.ts';
import { RawClient } from './raw-client.ts';
import { scratchFolder } from './scratch.ts';

let bundled: Promise<string> | undefined;

export async function bundle(entry = 'test/support/engine-program.ts') {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      target: 'node20',
      write: false,
      rolldownOptions: { output: { format: 'cjs', codeSplitting: false } },
    },
  });
  return output[0].code;
}

interface Options {
  /** The profile's path inside the scratch home. */
  profileName?: string;
  /** False is as on Windows, where launchers never start the app. */
  startable?: boolean;
  /** Caps on the JavaScript heap, in megabytes. */
  heap?: { engine: number; launcher: number };
}

/**
 * The real engine in a process of its own, which a test can kill and launchers can start again. The test fails if
 * the engine logs an error or throws one.
 */
export async function startEngineProcess({ profileName = 'profile', startable = true, heap }: Options = {}) {
  const home = scratchFolder();
  const [profile, program, faults] = [profileName, 'engine.cjs', 'faults.log'].map((name) =>
    join(home, name),
  );
  const control = join(process.platform === 'win32' ? '\\\\.\\pipe' : '', home, 'control');
  mkdirSync(join(home, '.config', 'Claude'), { recursive: true });
  writeFileSync(program, await (bundled ??= bundle()));
  writeFileSync(faults, '');
  const capped = (megabytes?: number) => (megabytes ? [`--max-old-space-size=${megabytes}`] : []);
  const installation = {
    launcherScript: resolve('dist/launcher.cjs'),
    simulatorScript: resolve('dist/simulator.cjs'),
    node: { path: process.execPath, shipped: false },
  };
  const settings = JSON.stringify({
    control,
    faults,
    startable,
    profile,
    installation,
    system: { platform: 'linux', env: {}, home },
  });
  const args = [...capped(heap?.engine), '--expose-gc', program, settings];

  const keychain = new Map<string, string>();
  const clients: RawClient[] = [];
  let current:
    | { pid: number; socket: Socket; ask: ReturnType<typeof controlLine>; ready: boolean }
    | undefined;

  const server = createServer((socket) => {
    const prompts = new Map<number, AbortController>();
    socket.on('close', () => {
      prompts.forEach((prompt) => prompt.abort());
      if (current?.socket === socket) current = undefined;
    });
    const ask = controlLine(socket, {
      lock(pid, env) {
        if (current) return false;
        current = { pid, socket, ask, ready: false };
        return app.starts.push(env) > 0;
      },
      ready: () => (current.ready = true),
      getSecret: (account) => keychain.get(account) ?? null,
      setSecret: (account, secret) => void keychain.set(account, secret),
      deleteSecret: (account) => void keychain.delete(account),
      secretAccounts: () => [...keychain.keys()],
      notify: (alert) => app.alerts.push(alert),
      closePrompt: (number) => prompts.get(number)?.abort(),
      prompt(kind, number, shown) {
        prompts.set(number, new AbortController());
        return app.person[kind](shown, { signal: prompts.get(number).signal }).finally(() =>
          prompts.delete(number),
        );
      },
    });
  });
  await once(server.listen(control), 'listening');

  /** Resolves once the process that `end` ends has gone. */
  const ending = async (end: (running: typeof current) => unknown) => {
    if (!current) return;
    const gone = new Promise((done) => current.socket.once('close', done));
    end(current);
    await gone;
  };

  const app = {
    home,
    profile,
    person: new ScriptedPerson(),
    alerts: [] as Alert[],
    /** The environment of each run. */
    starts: [] as Record<string, string>[],
    isRunning: () => current?.ready === true,
    /** `before` is a command that runs its arguments, as `sh -c 'ulimit …; exec "$@"' sh` does. */
    async start(env = {}, before: string[] = []) {
      const [command, ...rest] = [...before, process.execPath, ...args];
      spawn(command, rest, { env, stdio: 'ignore' });
      await vi.waitUntil(app.isRunning, { timeout: 30_000, interval: 10 });
    },
    kill: () => ending(({ pid }) => process.kill(pid, 'SIGKILL')),
    signal: (name: NodeJS.Signals) => process.kill(current.pid, name),
    stop: (options: { deliberate: boolean }) =>
      ending(({ ask }) => ask('stop', options).catch(() => undefined)),
    /** Runs `write`, and kills the app as soon as it touches a file whose name starts with `prefix`. */
    async killDuring(folder: string, prefix: string, write: () => Promise<unknown>) {
      await current.ask('dieOnWrite', folder, prefix);
      await ending(() => write().catch(() => undefined));
    },
    /** After a collection. */
    memory: () => current.ask('memory'),
    run: (name: string, input = {}) => current.ask('run', name, input),
    add: ({ url, token }, more = {}) =>
      app.run('instances.add', { address: url, token, allowTwin: true, ...more }),
    activity: async () => (await app.run('activity.query', { filter: {}, limit: 500 })).entries,
    launcherEntry(instance?: string) {
      const { command, args: rest } = launcherEntry(profile, instance);
      return { command, args: [...capped(heap?.launcher), ...rest] };
    },
    launch(era: 'legacy' | 'modern' = 'legacy', instance?: string) {
      clients.push(new RawClient(app.launcherEntry(instance), era));
      return clients.at(-1);
    },
    async connect(era: 'legacy' | 'modern' = 'legacy', options = {}) {
      const client = app.launch(era);
      await client.open(options);
      return client;
    },
  };
  onTestFinished(async () => {
    server.close();
    for (const client of clients) client.child.kill('SIGKILL');
    await app.kill();
    expect(readFileSync(faults, 'utf8')).toBe('');
  });
  await app.start();
  return app;
}
