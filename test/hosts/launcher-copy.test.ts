import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { computer, named, problemOf, save } from './computer.ts';

vi.mock('node:fs/promises', { spy: true });

const CLAUDE = 'claude-desktop';

test('the snippet runs with no environment, after the app is gone', async () => {
  const { hosts, home, profile } = computer();
  const { command, args } = JSON.parse(await hosts.snippet(named('shop'))).mcpServers.shop;
  rmSync(join(home, 'app'), { recursive: true });
  expect(execFileSync(command, args, { env: {}, encoding: 'utf8' }).trim()).toBe(
    `--profile|${profile}|--instance|shop`,
  );
});

test('an update replaces the copies under a running launcher, which carries on', async () => {
  const { hosts, open, home, installation, text } = computer(process.platform);
  installation.node.shipped = true;
  save(installation.launcherScript, 'process.stdin.pipe(process.stdout)');
  const first = open();
  await first.connect(CLAUDE, named('trackily'));
  const config = text();
  const { command, args } = await first.readEntry(CLAUDE, named('trackily'));
  const launcher = spawn(command, args);
  onTestFinished(() => void launcher.kill());
  const echo = async (line) => {
    launcher.stdin.write(line);
    return String(await once(launcher.stdout, 'data'));
  };
  expect(await echo('before')).toBe('before');

  await hosts.stop();
  await open({
    installation: {
      launcherScript: save(join(home, 'moved', 'launcher.cjs'), 'new launcher'),
      node: { path: save(join(home, 'moved', 'node'), 'new node'), shipped: true },
    },
  }).start();
  expect([command, args[0]].map((path) => readFileSync(path, 'utf8'))).toEqual(['new node', 'new launcher']);
  expect(text()).toBe(config);
  expect(await echo('after')).toBe('after');
});

test.each([
  ['darwin', 'node'],
  ['win32', 'node.exe'],
])('on %s a shipped Node is copied as %s, and again only when it differs', async (platform, name) => {
  const { open, home, profile, installation, servers } = computer(platform);
  installation.node = { path: save(join(home, 'app', name), 'node 1'), shipped: true };
  await open().connect(CLAUDE, named('trackily'));
  const bin = join(profile, 'bin');
  expect(servers().trackily.command).toBe(join(bin, name));
  const identities = () => readdirSync(bin).map((file) => statSync(join(bin, file)).ino);
  const before = identities();
  await open().start();
  expect(identities()).toEqual(before);

  save(installation.node.path, 'node 22');
  await open().start();
  expect(readFileSync(join(bin, name), 'utf8')).toBe('node 22');
  expect(readdirSync(bin)).toEqual(['launcher.cjs', name]);
});

test('the first Connect waits for a virus scanner that holds the fresh node.exe', async () => {
  const { open, home, installation, servers } = computer('win32');
  installation.node = { path: save(join(home, 'app', 'node.exe'), 'node 1'), shipped: true };
  const held = Object.assign(new Error('held'), { code: 'EPERM' });
  vi.mocked(rename).mockClear().mockRejectedValueOnce(held).mockRejectedValueOnce(held);
  await open().connect(CLAUDE, named('trackily'));
  expect([readFileSync(servers().trackily.command, 'utf8'), vi.mocked(rename).mock.calls.length]).toEqual([
    'node 1',
    3,
  ]);
});

test('no entry is written if the launcher cannot be copied', async () => {
  const { hosts, installation, path } = computer();
  rmSync(installation.launcherScript);
  expect((await problemOf(hosts.connect(CLAUDE, named('trackily')))).code).toBe('launcher-not-copied');
  expect(existsSync(path())).toBe(false);
});

test('entries follow a profile that was moved', async () => {
  const { hosts, open, home, profile, servers } = computer();
  await hosts.connect(CLAUDE, named('trackily'));
  const moved = join(home, 'moved');
  renameSync(profile, moved);
  await open({ profile: moved }).start();
  expect(servers().trackily.args.slice(0, 3)).toEqual([
    join(moved, 'bin', 'launcher.cjs'),
    '--profile',
    moved,
  ]);
});
