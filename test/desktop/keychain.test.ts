import { expect, test } from 'vitest';
import { filesHolding } from '../operations/setting.ts';
import { stopApp, connectedDesktop, endOf, runCli, startClaude } from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { simulatedTrackily } from '../support/simulator.ts';

const ONE_SENTENCE = /^[^\n]+\.\n$/;

async function expectRefusal(desktop, address, token, cause) {
  const { code, stderr } = await runCli(desktop, ['add', address], token);
  expect(code).toBe(1);
  expect(stderr).toMatch(ONE_SENTENCE);
  expect(stderr).toMatch(cause);
  expect([new URL(address).host, token].flatMap((text) => filesHolding(desktop.home, text))).toEqual([]);
}

test('a wrong token and a wrong address are each explained, and store nothing', async () => {
  const [desktop, trackily, stopped] = await Promise.all([
    startDesktop(),
    simulatedTrackily(),
    simulatedTrackily(),
  ]);
  await stopped.stop();
  await expectRefusal(desktop, trackily.url, 'tly_ap_wrong', /token/i);
  await expectRefusal(desktop, stopped.url, trackily.token, /address/i);
  expect(await desktop.keychainItems()).toBe('');
});

test('with no keychain nothing is stored, and adding works once there is one', async () => {
  const [desktop, trackily] = await Promise.all([startDesktop({ keyring: 'none' }), simulatedTrackily()]);
  await expectRefusal(desktop, trackily.url, trackily.token, /no keychain.*install/);
  await desktop.startKeyring();
  expect((await runCli(desktop, ['add', trackily.url], trackily.token)).code).toBe(0);
});

/** As at login: the app starts afresh, and finds the keyring locked. */
async function lockedAtLogin() {
  const { desktop, claude } = await connectedDesktop();
  await claude.close();
  await stopApp(desktop);
  await desktop.lockKeyring();
  return { desktop, claude: await startClaude(desktop) };
}

test('a locked keyring refuses calls without freezing the app, and they work once it is unlocked', async () => {
  const { desktop, claude } = await lockedAtLogin();
  const refused = await Promise.all(Array.from({ length: 6 }, () => claude.call('list_campaigns')));
  expect(new Set(refused.map(endOf))).toEqual(new Set(['keychain-locked']));
  expect((await runCli(desktop, ['connect', 'cursor'])).code).toBe(0);

  await desktop.unlockKeyring();
  expect(endOf(await claude.call('list_campaigns'))).toBe('done');
});

test('an unanswered unlock prompt does not keep the app from quitting', async () => {
  const { desktop, claude } = await lockedAtLogin();
  expect(endOf(await claude.call('list_campaigns'))).toBe('keychain-locked');
  await desktop.window('Unlock Login Keyring');
  await stopApp(desktop);
});
