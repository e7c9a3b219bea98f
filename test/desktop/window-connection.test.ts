import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesHolding } from '../operations/setting.ts';
import { launcherEntry } from '../support/bridge.ts';
import { accessibilityFaults, stopApp } from '../support/desktop-bridge.ts';
import { ACCESS_HEADERS, basicAuth, cloudflareAccess } from '../support/fronts.ts';
import { textOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { stall, startTracker } from '../support/tracker.ts';
import { makeCertificate } from '../upstream/certificates.ts';
import { openWindow } from './window-driver.ts';

test('Cloudflare Access is named, its headers get past it, and the address can then be edited', async () => {
  const [server, moved] = [await startTracker({ front: cloudflareAccess }), await startTracker()];
  const { desktop, page, dialog, button, see, submit, startClaude } = await openWindow();
  await submit(server);
  await see('CF-Access-Client-Secret', page.getByRole('alert'));
  const [id, secret] = ACCESS_HEADERS;
  await button('Add a header').click();
  await page.getByLabel('Header').click();
  await page.keyboard.type(`${id.name}: ${id.value}`);
  expect(await page.getByLabel('Header').inputValue()).toBe(id.name);
  await button('Add a header').click();
  await page.getByLabel('Header').last().fill(`${secret.name}: ${secret.value}`);
  expect(await page.getByLabel('Header').last().inputValue()).toBe(secret.name);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button('Check and save').click();
  await button('Finish later').click();
  const claude = await startClaude();
  expect(textOf(await claude.call('get_echo'))).toBe('{}');
  expect(await desktop.keychainItems()).toContain(secret.value);
  expect(filesHolding(desktop.home, secret.value)).toEqual([]);

  await button('Edit the address').click();
  await dialog.getByLabel('Address').fill(moved.url);
  await dialog.getByLabel('Autopilot token').fill(moved.token);
  await button('Check and save').click();
  await see('has no value', dialog);
  for (const _ of ACCESS_HEADERS) await button('Remove', dialog).first().click();
  await button('Check and save').click();
  await see(`Calls now go to ${moved.url}`);
  await claude.call('get_echo');
  expect(moved.calls('get_echo')).toHaveLength(1);
  expect(await desktop.keychainItems()).not.toContain(secret.value);
});

test('a password or a client certificate in front is named, and a cancelled or closed check stores nothing', async () => {
  const { fingerprint, ...tls } = makeCertificate();
  const { page, button, see, submit, run } = await openWindow();
  await submit(await startTracker({ front: basicAuth }));
  await see('Basic auth', page.getByRole('alert'));
  await submit(await startTracker({ tls: { ...tls, requestCert: true } }));
  await see(fingerprint);
  await button('It matches: trust this certificate').click();
  await see('demands a client certificate', page.getByRole('alert'));

  const slow = await startTracker({ on: { 'tools/list': stall } });
  await submit(slow);
  await expect.poll(() => slow.received('tools/list')).toHaveLength(1);
  await button('Cancel').click();
  await button('Check and save').waitFor();
  await expect.poll(() => slow.received('tools/list')[0].aborted).toBe(true);
  expect((await run('state')).instances).toEqual([]);
  expect(await page.getByRole('alert').count()).toBe(0);

  await submit(slow);
  await expect.poll(() => slow.received('tools/list')).toHaveLength(2);
  await page.close();
  await expect.poll(() => slow.received('tools/list')[1].aborted).toBe(true);
});

test('a second tracker can be cancelled, is noticed if it is the first again, and takes any name', async () => {
  const [trackily, slow] = [await simulatedTrackily(), await startTracker({ on: { 'tools/list': stall } })];
  const { page, add, button, see, submit, run } = await openWindow();
  await add(trackily);
  await button('Add a tracker').click();
  await submit(slow);
  await expect.poll(() => slow.received('tools/list')).toHaveLength(1);
  await button('Cancel').click();
  await expect.poll(() => slow.received('tools/list')[0].aborted).toBe(true);

  await button('Add a tracker').click();
  await submit({ ...trackily, url: trackily.url.replace('/mcp', '/dashboard') }, 'Client Dupont & Fils');
  await see('already here, with the same token, as “trackily”');
  expect((await run('state')).instances).toHaveLength(1);
  await button('Add it a second time').click();
  await button('Finish later').click();
  await see(trackily.url, page.getByRole('region', { name: 'Client Dupont & Fils' }));
});

test('a damaged list is explained and restored, and a moved profile keeps its token', async () => {
  const { desktop, add, startClaude } = await openWindow();
  await add(await simulatedTrackily());
  await stopApp(desktop);
  writeFileSync(join(desktop.profile, 'instances.json'), '{"version":2,"insta');
  const moved = join(desktop.home, 'Mes réglages');
  renameSync(desktop.profile, moved);

  const page = await (await desktop.launchApp(`--profile=${moved}`)).firstWindow();
  await page.getByRole('heading', { name: 'Your trackers could not be loaded' }).waitFor();
  expect(await page.getByRole('alert').textContent()).toContain('instances.json.damaged-');
  await page.getByRole('button', { name: 'Restore the list' }).click();
  await page.getByRole('region', { name: 'trackily' }).waitFor();
  const claude = await startClaude(launcherEntry(moved));
  expect(textOf(await claude.call('list_campaigns'))).toContain('FR Nutra');
});
