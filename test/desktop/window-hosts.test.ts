import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clearTextEntry } from '../operations/setting.ts';
import { SCREENSHOTS } from '../support/desktop-bridge.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { startTracker } from '../support/tracker.ts';
import { openWindow } from './window-driver.ts';

const REVOKED = 'tly_ap_revoked0123456789';

async function withOldEntry(others = {}) {
  const trackily = await simulatedTrackily();
  const mcpServers = { trackily: clearTextEntry({ url: trackily.url, token: REVOKED }), ...others };
  return { trackily, ...(await openWindow({ claudeConfig: { mcpServers } })) };
}

test('Connect offers to replace an old entry whose token was revoked', async () => {
  const { trackily, button, see, dialog, submit, entries, startClaude } = await withOldEntry();
  await submit(trackily);
  await button('Connect Claude Desktop').click();
  await see('Connecting replaces it', dialog);
  await button('Replace the old entry').click();
  await see('its token was not kept');
  expect(textOf(await (await startClaude(entries().trackily)).call('list_campaigns'))).toContain('FR Nutra');
});

test('Import asks for a new token in place of a revoked one, and an entry that is of no use can be removed', async () => {
  const gone = await startTracker();
  await gone.stop();
  const { trackily, button, see, dialog, entries, run } = await withOldEntry({
    old: clearTextEntry({ ...gone, token: 'tly_ap_other' }),
  });
  await button('Import and protect it').last().click();
  await button('Remove the old entry…').click();
  await button('Remove the old entry', dialog).click();
  await see('The old entry is gone');
  await expect.poll(() => button('Import and protect it').count()).toBe(1);

  await button('Import and protect it').click();
  await button('Enter a new token…').click();
  await dialog.getByLabel('New token').fill(trackily.token);
  await button('Import and protect it', dialog).click();
  await see('Trackily was added to Claude Desktop');
  expect([Object.keys(entries()), (await run('state')).instances]).toMatchObject([
    ['trackily'],
    [{ health: 'connected' }],
  ]);
});

test('an entry imported after a new token points at that tracker, and says where its token remains', async () => {
  const { trackily, button, see, submit, run, configPath } = await withOldEntry({
    notes: { command: 'notes', env: { A: REVOKED } },
  });
  await submit(trackily);
  await button('Finish later').waitFor();
  await button('Import and protect it').click();
  const line = () =>
    readFileSync(configPath, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes(REVOKED)) + 1;
  await see('can still be read');
  await see(`${configPath} (line ${line()})`);
  expect((await run('state')).instances).toMatchObject([{ health: 'connected' }]);
});

test('a server that has the name leads to another name', async () => {
  const { page, button, see, dialog, submit, entries } = await openWindow({
    claudeConfig: { mcpServers: { trackily: { command: 'other' } } },
  });
  await submit(await startTracker());
  await button('Connect Claude Desktop').click();
  await button('Use another name').click();
  await dialog.getByLabel('Name').fill('Mon tracker');
  await page.keyboard.press('Enter');
  await see('"mon-tracker"', dialog);
  await button('Connect', dialog).click();
  await see('Trackily was added');
  expect(entries()).toMatchObject({ trackily: { command: 'other' }, 'mon-tracker': {} });
});

/** One tracker, connected to Claude Desktop, with start at login turned off since; and the server of a second. */
async function withOneConnected() {
  const [first, second, window] = [await startTracker(), await startTracker(), await openWindow()];
  const { id } = await window.add(first);
  await window.run('hosts.connect', { host: 'claude-desktop', instanceId: id });
  await window.run('preferences.set', { startAtLogin: false });
  return { first, second, ...window };
}

test('with two trackers, another app, the snippet and undo are about the one shown, also after a rename', async () => {
  const { first, second, page, button, see, dialog, submit, entries, startClaude } = await withOneConnected();
  await button('Add a tracker').click();
  await submit(second, 'Agence');
  await button('Use another app').click();
  await see('Choose the app to connect to “Agence”');
  await button('Show the settings').click();
  await see('Connect another app to “Agence”', dialog);
  const snippet = JSON.parse(await dialog.locator('pre').textContent()).mcpServers.Agence;
  await button('Close').click();
  await button('Connect…', page.getByRole('listitem', { name: 'Claude Desktop' })).click();
  await button('Connect', dialog).click();
  await button('Finish later').click();

  await button('Restore Claude Desktop’s earlier configuration for “trackily”').click();
  await expect.poll(() => Object.keys(entries())).toEqual(['Agence']);
  await button('Rename', page.getByRole('region', { name: 'Agence' })).click();
  await dialog.getByLabel('Name').fill('Client Dupont & Fils');
  await page.keyboard.press('Enter');
  await page.getByRole('region', { name: 'Client Dupont & Fils' }).waitFor();
  await (await startClaude(snippet)).call('get_echo');
  expect([first.calls('get_echo').length, second.calls('get_echo').length]).toEqual([0, 1]);
});

test('a tracker that takes a removed name gets none of its calls, is not green, and promises no start at login', async () => {
  const { second, page, run, button, see, dialog, submit, entries, startClaude } = await withOneConnected();
  const claude = await startClaude(entries().trackily);
  await button('Remove').click();
  await button('Remove', dialog).click();
  await submit(second);
  await button('Connect Claude Desktop').waitFor();

  expect([outcomeOf(await claude.call('get_echo')), second.calls('get_echo')]).toEqual(['blocked', []]);
  expect(await page.getByRole('img', { name: 'Done' }).count()).toBe(1);
  expect(await page.getByText('start at login').count()).toBe(0);
  await button('Connect Claude Desktop').click();
  await see('was added to Claude Desktop');
  await startClaude(entries().trackily);
  await see('Claude Desktop is connected.');
  expect((await run('state')).preferences.startAtLogin).toBe(false);
});

test('a broken config is the fault that Doctor names, and an entry that it kept from being removed is shown', async () => {
  const { desktop, page, add, run, button, see, dialog, goTo } = await openWindow();
  const { id } = await add(await startTracker());
  const path = join(desktop.home, '.cursor', 'mcp.json');
  mkdirSync(join(path, '..'));
  writeFileSync(path, '{\n oops');
  await goTo('Doctor');
  await see('is not valid JSON at line 2');
  expect(await page.locator('code').allTextContents()).toEqual(['host-config-invalid']);

  writeFileSync(path, '{}');
  await run('hosts.connect', { host: 'cursor', instanceId: id });
  const whole = readFileSync(path, 'utf8');
  writeFileSync(path, `${whole},`);
  await goTo('Overview');
  await button('Remove').click();
  await button('Remove', dialog).click();
  await see(/Cursor still has the entry of a removed tracker \(trackily\).*not valid JSON/);
  writeFileSync(path, whole);
  await button('Remove it now').click();
  await button('Remove it now').waitFor({ state: 'detached' });
  expect(JSON.parse(readFileSync(path, 'utf8')).mcpServers).toEqual({});
});

test('a large config of Claude Code is connected, and the rest of it kept', async () => {
  const { desktop, page, add, button, dialog } = await openWindow();
  const [path, history] = [join(desktop.home, '.claude.json'), 'é'.repeat(2_000_000)];
  writeFileSync(path, JSON.stringify({ history }));
  await add(await startTracker());
  const row = page.getByRole('listitem', { name: 'Claude Code' });
  await button('Connect…', row).click();
  await button('Connect', dialog).click();
  await button('Disconnect', row).waitFor();
  const config = JSON.parse(readFileSync(path, 'utf8'));
  expect([Object.keys(config.mcpServers), config.history === history]).toEqual([['trackily'], true]);
});

test('connecting VS Code says that its other profiles are out of reach', async () => {
  const { desktop, page, add, button, see, dialog } = await openWindow();
  const user = join(desktop.home, '.config', 'Code - Insiders', 'User');
  mkdirSync(join(user, 'profiles', '-6a1b2c3d'), { recursive: true });
  await add(await startTracker());
  await button('Connect…', page.getByRole('listitem', { name: 'VS Code' })).click();
  await see(user, dialog);
  await button('Connect', dialog).click();
  await see('Only the Default profile of VS Code is connected');
  expect(JSON.parse(readFileSync(join(user, 'mcp.json'), 'utf8')).servers).toHaveProperty('trackily');
});

test('a French buyer switches Claude to the compact list, blocks a tool of the bridge, and finds absent apps folded away', async () => {
  const { page, add, run, see, goTo, entries, startClaude } = await openWindow({ language: 'fr' });
  const { id: instanceId } = await add(await simulatedTrackily());
  await run('hosts.connect', { host: 'claude-desktop', instanceId });
  await see(/La liste complète des outils prend environ 1\d.000 tokens/);
  await page.getByLabel('Liste d’outils de Claude Desktop').selectOption({ label: 'Liste compacte' });
  await see(/La liste compacte donne accès à tous les outils, pour environ 1.\d00 tokens/);
  const cursor = page.getByRole('listitem', { name: 'Cursor' });
  expect(await cursor.isVisible()).toBe(false);
  await page.getByText('Non installées (4)').click();
  await cursor.scrollIntoViewIfNeeded();
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, 'hosts-fr.png') });

  await goTo('Outils');
  await page.getByRole('searchbox').fill('trackily_');
  const rule = page.getByLabel('Règle de trackily_read_resource');
  expect(await rule.locator('option').allInnerTexts()).toEqual(['Par défaut', 'Bloquer']);
  await rule.selectOption({ label: 'Bloquer' });
  await see('Bloqué', page.getByRole('table'));
  const claude = await startClaude(entries().trackily);
  expect((await claude.request('tools/list')).result.tools).toHaveLength(8);
});
