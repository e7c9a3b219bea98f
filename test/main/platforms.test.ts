import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NsisUpdater } from 'electron-updater';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blockedSandbox } from '../../bridge/cli/electron-binary.ts';
import { locate } from '../../bridge/hosts/known-hosts.ts';
import { checkTarget } from '../../bridge/instance/check.ts';
import { retryWhileBusy } from '../../bridge/store/retry-while-busy.ts';
import { connectionMessage } from '../../bridge/upstream/connector.ts';
import { withMarkedIndents } from '../../common/approval-text.ts';
import { SystemKeychain } from '../../main/keychain.ts';
import { windowsLoginItem } from '../../main/login-file.ts';
import { downloadLink, notesText, readFeed } from '../../main/updates/feed.ts';
import { refuseUncheckedSignatures } from '../../main/updates/signature.ts';
import { startBridge } from '../support/bridge.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTracker } from '../support/tracker.ts';
import { makeCertificate } from '../upstream/certificates.ts';

const failure = (code: string) => Object.assign(new Error(code), { code });

test('a slow read of the system’s certificates uses none of the time allowed for connecting', async () => {
  const authority = makeCertificate({ isAuthority: true });
  const server = await startTracker({ tls: makeCertificate({ issuer: authority }) });
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  const tenTimesShorter = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => timeout(ms / 10));
  onTestFinished(() => tenTimesShorter.mockRestore());
  const network = {
    certificateAuthorities: () => sleep(1100, [authority.cert]),
    proxyFor: async () => undefined,
  };
  expect((await checkTarget(server, network)).list.tools.size).toBe(3);
});

test('a Windows login item has bare arguments, is restored if missing, and stays off if it was turned off', () => {
  const start = { command: 'C:\\Mes apps\\Bridge.exe', args: ['--hidden', '--profile=C:\\Zoé Léa'] };
  const other = { name: 'other', enabled: false };
  expect(windowsLoginItem('ours', start, [other])).toEqual({
    name: 'ours',
    path: start.command,
    args: start.args,
    openAtLogin: true,
    enabled: true,
  });
  expect(windowsLoginItem('ours', start, [{ ...other, name: 'ours' }]).enabled).toBe(false);
});

test('a keychain answer that comes late serves the next read, with no second prompt, unless it was replaced', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let stored = 'first';
  const getPassword = vi.fn<() => Promise<string>>(
    () => new Promise((resolve) => setTimeout(resolve, 8000, stored)),
  );
  const keychain = new SystemKeychain(
    () => ({ getPassword, deletePassword: async () => (stored = null) }),
    'darwin',
  );
  const read = async () => {
    const answer = keychain.get('a').catch(({ report }) => report.code);
    await vi.advanceTimersByTimeAsync(9000);
    return answer;
  };
  expect([await read(), await read(), getPassword.mock.calls.length]).toEqual([
    'keychain-locked',
    'first',
    1,
  ]);
  await read();
  await keychain.delete('a');
  expect(await read()).toBe('keychain-locked');
});

test.each([
  ['win32', 'keychain-blocked'],
  ['linux', 'keychain-missing'],
])('a keychain module that does not load on %s is %s', async (platform, code) => {
  // Its real loader, away from its binaries.
  const loader = join(scratchFolder(), 'keytar.cjs');
  copyFileSync('node_modules/@github/keytar/lib/keytar.js', loader);
  const load = () => createRequire(import.meta.url)(loader);
  await expect(new SystemKeychain(load, platform).get('a')).rejects.toMatchObject({ report: { code } });
});

test('a file that a scanner holds is tried again, but not for ever, and no other fault is', async () => {
  const failing =
    (...codes: string[]) =>
    () =>
      codes.length > 0 ? Promise.reject(failure(codes.shift())) : 'done';
  expect(await retryWhileBusy(3, failing('EPERM', 'EBUSY'))).toBe('done');
  await expect(retryWhileBusy(2, failing('EPERM', 'EBUSY'))).rejects.toThrow('EBUSY');
  await expect(retryWhileBusy(3, failing('ENOSPC'))).rejects.toThrow('ENOSPC');
});

test('in a centred alert, a server’s line still cannot pass for a warning', () => {
  expect(withMarkedIndents('⚠ Ours\n\n   Name: a\n      ⚠ Theirs')).toBe('⚠ Ours\n\n│ Name: a\n│ │ ⚠ Theirs');
});

test('only macOS is told of its Local Network setting', () => {
  expect([
    connectionMessage('EHOSTUNREACH', 'darwin'),
    connectionMessage('EHOSTUNREACH', 'linux'),
    connectionMessage('ECONNREFUSED', 'darwin'),
  ]).toEqual(['localNetworkRefused', 'connectionFailed', 'connectionFailed']);
});

test('the sandbox is blamed only under Ubuntu’s restriction, and while its helper is not setuid', () => {
  const [electron, helper, restriction] = ((folder) =>
    ['electron', 'chrome-sandbox', 'setting'].map((name) => join(folder, name)))(scratchFolder());
  writeFileSync(helper, '');
  const under = (setting: string) => (
    writeFileSync(restriction, setting),
    blockedSandbox(electron, restriction)
  );
  expect([blockedSandbox(electron, restriction), under('0\n'), under('1\n')]).toEqual([
    undefined,
    undefined,
    helper,
  ]);
  chmodSync(helper, 0o4755);
  expect(under('1\n')).toBeUndefined();
});

test.each([
  ['darwin', '.config/devin'],
  ['linux', '.config/devin'],
  ['win32', 'AppData/Roaming/devin'],
])('on %s, Windsurf is also found as Devin Desktop', (platform, folder) => {
  const home = scratchFolder();
  mkdirSync(join(home, folder), { recursive: true });
  expect(locate('windsurf', { platform, env: {}, home })).toMatchObject({
    detected: true,
    path: join(home, folder, 'mcp_config.json'),
  });
});

test('Doctor reports a notification that the system refused', async () => {
  const bridge = await startBridge();
  bridge.platform.shell.notificationFailure = async () => 'UNErrorDomain error 1';
  expect((await bridge.run('doctor')).checks).toContainEqual(
    expect.objectContaining({ code: 'notifications-failed' }),
  );
});

test('a package installs its updates only where a signature is checked, and has no feed unless it was given one', () => {
  const resources = scratchFolder();
  const checks = (platform: string) =>
    readFeed({ packaged: true, platform }, join(resources, 'app.asar'))?.isSignatureChecked;
  expect(checks('darwin')).toBeUndefined();
  writeFileSync(join(resources, 'app-update.yml'), 'provider: generic\nurl: https://feed.example/\n');
  expect(['darwin', 'win32', 'linux'].map(checks)).toEqual([true, false, false]);
  writeFileSync(join(resources, 'app-update.yml'), 'url: https://feed.example/\npublisherName:\n  - Maker\n');
  expect(checks('win32')).toBe(true);
});

test('a feed cannot send the person to another address, and its notes stay short text', () => {
  const feed = { url: 'https://feed.example/releases/latest/download' };
  const link = (url: string) =>
    downloadLink(feed, { files: [{ url }] }, { env: {}, executable: '/opt/Bridge/app' });
  expect(['a.deb', 'file:///tmp/a.deb', '//other.example/a.deb'].map(link)).toEqual([
    `${feed.url}/a.deb`,
    ...Array(2).fill('https://feed.example/releases/latest/'),
  ]);
  expect(notesText({ releaseNotes: `### New\n\n- **Undo**\u202e\n${'more\n'.repeat(50)}` })).toMatch(
    /^New\n- Undo⟨U\+202E⟩\n(more\n){10}…$/,
  );
});

test.runIf(process.platform !== 'win32')(
  'an update is refused where PowerShell cannot check its signature',
  async () => {
    // The library runs `chcp >NUL` in a shell, which here makes a file of that name.
    const folder = process.cwd();
    process.chdir(scratchFolder());
    onTestFinished(() => process.chdir(folder));
    const updater = () => Object.assign(new NsisUpdater(null, { version: '1.0.0' }), { logger: null });
    const verify = (each) => each.verifyUpdateCodeSignature(['Publisher'], 'package.json');
    const strict = updater();
    refuseUncheckedSignatures(strict);
    expect([await verify(updater()), await verify(strict)]).toEqual([
      null,
      'The signature could not be checked.',
    ]);
  },
);
