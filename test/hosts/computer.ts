import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { HostConnections } from '../../bridge/hosts/host-connections.ts';
import { locate } from '../../bridge/hosts/known-hosts.ts';
import { clearTextEntry } from '../operations/setting.ts';
import { scratchFolder } from '../support/scratch.ts';

export const TOKEN = 'tly_ap_0123456789abcdef';
export const ADDRESS = 'https://track.example.com/mcp';
export const OTHER = { command: 'npx', args: ['-y', 'files'], env: { API_KEY: 'other-secret' } };
export const CLEAR_TEXT = clearTextEntry({ url: ADDRESS, token: TOKEN });

/** An instance that is the first to have its name. */
export const named = (name: string) => ({ entryName: name, handle: name });

/** Replaces a file as hosts do. */
export function save(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(`${path}.new`, isRaw ? content : JSON.stringify(content, null, 2));
  renameSync(`${path}.new`, path);
  return path;
}

/** A scratch home with the app installed, and a process list of its own. */
export function computer(platform = 'linux', environment = (_home) => ({})) {
  const home = join(scratchFolder(), 'Compte privé');
  const profile = join(home, '.trackily-bridge');
  const installation = {
    launcherScript: save(join(home, 'app', 'launcher.cjs'), 'console.log(process.argv.slice(2).join("|"))'),
    node: { path: process.execPath, shipped: false },
    simulatorScript: '',
  };
  const seen = { events: [], damaged: [], changes: 0, listings: 0 };
  let listing = '';
  const run = async () => {
    seen.listings++;
    return listing;
  };
  const system = { platform, env: environment(home), home, run };

  function open(overrides = {}) {
    const hosts = new HostConnections({
      profile,
      installation,
      system,
      report: (event) => seen.events.push(event),
      onDamage: (path) => seen.damaged.push(path),
      changed: () => seen.changes++,
      ...overrides,
    });
    onTestFinished(() => hosts.stop());
    return hosts;
  }

  const hosts = open();
  const path = (host = 'claude-desktop') => locate(host, system).path;
  const text = (host = 'claude-desktop') => readFileSync(path(host), 'utf8');
  return {
    home,
    profile,
    installation,
    seen,
    open,
    hosts,
    path,
    text,
    write: (content, host = 'claude-desktop') => save(path(host), content),
    servers: (host = 'claude-desktop') => JSON.parse(text(host)).mcpServers,
    state: async (host = 'claude-desktop') =>
      (await hosts.list([named('trackily')])).find(({ id }) => id === host),
    entry: (name = 'trackily') => ({
      command: process.execPath,
      args: [join(profile, 'bin', 'launcher.cjs'), '--profile', profile, '--instance', name],
    }),
    /** Everything that the profile holds, as one text. */
    stored: () =>
      readdirSync(profile, { recursive: true, withFileTypes: true })
        .filter((file) => file.isFile())
        .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
        .join('\n'),
    /** Starts a process that is listed as Claude Desktop, and returns the function that quits it. */
    startClaude() {
      const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
      onTestFinished(() => void child.kill());
      listing = `${child.pid} /usr/lib/claude-desktop/claude-desktop\n`;
      return async () => {
        listing = '';
        child.kill();
        await once(child, 'exit');
      };
    },
  };
}

export async function problemOf(promise) {
  return promise.then(
    () => undefined,
    (error) => error.report ?? Promise.reject(error),
  );
}
