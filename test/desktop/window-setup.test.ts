import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clearTextEntry } from '../operations/setting.ts';
import { textOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { makeCertificate } from '../upstream/certificates.ts';
import { openWindow } from './window-driver.ts';

test.each([
  {
    language: 'en',
    summary: /^Trackily Autopilot, 181 tools: \d+ run freely, \d+ ask you first/,
    login: 'now starts at login',
    green: 'Claude Desktop is connected.',
  },
  {
    language: 'fr',
    summary: /^Trackily Autopilot, 181 outils\s: \d+ s’exécutent librement, \d+ demandent votre accord/,
    login: 'se lance désormais à l’ouverture de session',
    green: 'Claude Desktop est connecté.',
  },
])(
  'first run leads to a relayed call, by keyboard alone ($language)',
  async ({ language, summary, login, green }) => {
    const trackily = await simulatedTrackily();
    const { desktop, page, see, entries, startClaude } = await openWindow({ language });
    await page.locator('input:focus').waitFor();
    await page.keyboard.type(`127.0.0.1:${trackily.port}`);
    await page.keyboard.press('Tab');
    await page.keyboard.type(trackily.token);
    expect(trackily.requests).toEqual([]);

    await page.keyboard.press('Enter');
    await see(summary);
    expect(await page.locator('input').count()).toBe(0);
    await page.locator('button.primary:focus').waitFor();
    await page.keyboard.press('Enter');
    await see(login);
    expect(readdirSync(join(desktop.home, '.config', 'autostart'))).toHaveLength(1);
    expect(await page.getByText(green).count()).toBe(0);

    const claude = await startClaude(entries().trackily);
    await see(green);
    expect(textOf(await claude.call('list_campaigns'))).toContain('FR Nutra');
  },
);

test('the demo connects Claude Desktop with no account, and lists the tools that can rename unasked', async () => {
  const { button, dialog, page, see, entries, startClaude } = await openWindow();
  await button('Try the demo').click();
  await button(/^See the \d+ tools that can rename without asking$/).click();
  const unasked = await dialog.getByRole('listitem').allTextContents();
  expect(unasked).toContain('update_campaign');
  for (const tool of ['list_campaigns', 'delete_campaign', 'set_campaign_budget'])
    expect(unasked).not.toContain(tool);
  await page.keyboard.press('Escape');
  await button('Connect Claude Desktop').click();
  await see('Now open Claude Desktop.');
  const claude = await startClaude(entries()['trackily-demo']);
  await see('Claude Desktop is connected.');
  expect(textOf(await claude.call('list_campaigns'))).toContain('FR Nutra');
});

test('a wrong token is explained and nothing is stored; an address that holds the token is enough', async () => {
  const trackily = await simulatedTrackily();
  const { page, button, see, run, submit } = await openWindow();
  await submit({ ...trackily, token: 'tly_ap_0123456789abcdef' });
  await see(/token/, page.getByRole('alert'));
  expect((await run('state')).instances).toEqual([]);
  expect(await page.getByLabel('Address').inputValue()).toBe(trackily.url);

  await page.getByLabel('Autopilot token').clear();
  await page.getByLabel('Address').fill(`${trackily.url}?token=${trackily.token}`);
  await button('Check and save').click();
  await see('181 tools');
  expect((await run('state')).instances).toMatchObject([{ url: trackily.url }]);
});

test('a self-signed certificate gets the token only once its fingerprint is accepted', async () => {
  const tls = makeCertificate();
  const trackily = await simulatedTrackily({ era: 'legacy', tls });
  const { page, button, see, submit } = await openWindow();
  const trust = button('It matches: trust this certificate');
  await submit(trackily);
  expect(await page.locator('code').textContent()).toBe(tls.fingerprint);

  // The question was about the address as it stood.
  await page.getByLabel('Address').fill(`${trackily.url}/`);
  await trust.waitFor({ state: 'detached' });
  await button('Check and save').click();
  await trust.waitFor();
  expect(trackily.requests).toEqual([]);
  await trust.click();
  await see('181 tools');
});

test('an entry with a clear-text token is imported and replaced', async () => {
  const trackily = await simulatedTrackily();
  const tracker = clearTextEntry(trackily);
  const { button, see, configPath, entries, startClaude } = await openWindow({
    claudeConfig: { mcpServers: { tracker } },
  });
  await button('Import and protect it').click();
  await see('The token is now in the keychain');
  expect(readFileSync(configPath, 'utf8')).not.toContain(trackily.token);
  const claude = await startClaude(entries().tracker);
  expect(textOf(await claude.call('list_campaigns'))).toContain('FR Nutra');
});
