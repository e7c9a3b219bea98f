import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outcomeOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { openWindow } from './window-driver.ts';

test('a host is previewed, connected, undone, repaired and disconnected', async () => {
  const { page, add, run, button, dialog, see, entries, configPath, clipboard, goTo } = await openWindow({
    claudeConfig: { mcpServers: { notes: { command: 'notes' } } },
  });
  const original = readFileSync(configPath, 'utf8');
  const { id: instanceId } = await add(await simulatedTrackily());
  const row = page.getByRole('listitem', { name: 'Claude Desktop' });
  async function connect() {
    await button('Connect…', row).click();
    await see('"--instance"', dialog);
    expect(readFileSync(configPath, 'utf8')).toBe(original);
    await button('Connect', dialog).click();
    await button('Disconnect', row).waitFor();
    expect(Object.keys(entries())).toEqual(['notes', 'trackily']);
  }
  await connect();
  await button('Restore Claude Desktop’s earlier configuration for “trackily”', row).click();
  await connect();

  await button('Show the settings').click();
  await button('Copy', dialog).click();
  await button('Copied', dialog).waitFor();
  expect(JSON.parse(await clipboard()).mcpServers.trackily).toEqual(entries().trackily);
  await button('Close', dialog).click();

  // Claude Desktop's config is repaired by itself, before anyone could click.
  await goTo('Tools');
  const cursor = await run('hosts.connect', { host: 'cursor', instanceId });
  writeFileSync(cursor.configPath, original);
  await goTo('Overview');
  await button('Repair').click();
  await see('Set up', page.getByRole('listitem', { name: 'Cursor' }));
  expect(readFileSync(cursor.configPath, 'utf8')).toContain('--instance');
  await button('Disconnect', row).click();
  await expect.poll(entries).toEqual({ notes: { command: 'notes' } });
});

test('instances are added, renamed and removed, and their host entries follow', async () => {
  const [first, second] = [await simulatedTrackily(), await simulatedTrackily()];
  const { page, add, run, button, dialog, see, entries, submit } = await openWindow();
  await add(first);
  await button('Add a tracker').click();
  await submit(second, 'agency');
  await button('Connect Claude Desktop').click();
  await see('Trackily was added');
  await button('Finish later').click();

  await button('Rename', page.getByRole('region', { name: 'agency' })).click();
  await dialog.getByLabel('Name').fill('trackily');
  await page.keyboard.press('Enter');
  await see('trackily', dialog.getByRole('alert'));
  await dialog.getByLabel('Name').fill('clients');
  await page.keyboard.press('Enter');
  const remove = button('Remove', page.getByRole('region', { name: 'clients' }));
  await remove.click();
  expect(Object.keys(entries())).toEqual(['clients']);

  // Return alone does not remove: the focus starts on Cancel, and then goes back to the opener.
  await page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'detached' });
  expect((await run('state')).instances).toHaveLength(2);
  await page.keyboard.press('Enter');
  await button('Remove', dialog).click();
  await page.getByRole('region', { name: 'clients' }).waitFor({ state: 'detached' });
  expect((await run('state')).instances).toMatchObject([{ name: 'trackily' }]);
  expect(entries()).toEqual({});
});

test('a rejected token is replaced under a running Claude, showing the tools lost', async () => {
  const trackily = await simulatedTrackily();
  const { page, add, button, dialog, see, startClaude } = await openWindow();
  await add(trackily);
  const claude = await startClaude();
  trackily.revokeToken(trackily.token);
  expect(outcomeOf(await claude.call('list_campaigns'))).toBe('token-rejected');

  await button('Replace the token', page.getByRole('alert')).click();
  await dialog.getByLabel('New token').fill(trackily.readOnlyToken);
  await page.keyboard.press('Enter');
  await see('delete_campaign', dialog.getByRole('list', { name: /tools lost/ }));
  await button('Close', dialog).click();
  await see('Restart Claude Desktop');
  expect((await claude.call('list_campaigns')).result.isError).toBeFalsy();
});

test('changed tools are reviewed and accepted, and pausing refuses calls', async () => {
  const trackily = await simulatedTrackily();
  const { add, button, dialog, see, startClaude } = await openWindow();
  await add(trackily);
  trackily.setToolEnabled('list_offers', false);
  const claude = await startClaude();
  await button('Review').click();
  expect(await dialog.getByRole('list', { name: 'Gone' }).textContent()).toBe('list_offers');
  await button('Accept the changes').click();
  await button('Review').waitFor({ state: 'detached' });

  await button('Pause').click();
  await see('The bridge is paused');
  expect(outcomeOf(await claude.call('list_campaigns'))).toBe('blocked');
  await button('Resume').click();
  await button('Pause').waitFor();
  expect((await claude.call('list_campaigns')).result.isError).toBeFalsy();
});
