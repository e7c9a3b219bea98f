import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectedApp, endOf } from '../support/desktop-bridge.ts';
import { until } from '../support/desktop-session.ts';

test('"Remove everything" leaves no host entry, keychain item, login item or profile', async () => {
  const { desktop, app, claude, trackily } = await connectedApp();
  const config = join(desktop.home, '.config/Claude/claude_desktop_config.json');
  const traces = async () => ({
    entry: readFileSync(config, 'utf8').includes('trackily'),
    token: (await desktop.keychainItems()).includes(trackily.token),
    loginItem: readdirSync(join(desktop.home, '.config/autostart')).length > 0,
    profile: existsSync(desktop.profile) && readdirSync(desktop.profile, { recursive: true }),
  });
  expect(endOf(await claude.call('list_campaigns'))).toBe('done');
  expect(await traces()).toEqual({ entry: true, token: true, loginItem: true, profile: expect.any(Array) });

  desktop.spawnApp();
  const page = await app.firstWindow();
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  await page.getByRole('button', { name: 'Remove…' }).click();
  const ended = once(app.process(), 'exit');
  await page.getByRole('button', { name: 'Remove everything and quit' }).click();
  await ended;
  const isElectron = (pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('electron');
  await until('its other processes to end', async () => !(await desktop.pids()).some(isElectron));

  // A host that is still open must not bring any of it back.
  expect(endOf(await claude.call('list_campaigns'))).toBe('app-not-running');
  await expect.poll(traces).toEqual({ entry: false, token: false, loginItem: false, profile: false });
});
