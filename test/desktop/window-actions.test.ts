import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { until } from '../support/desktop-session.ts';
import { outcomeOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { openWindow } from './window-driver.ts';

async function openOn(screen: string, era: 'legacy' | 'modern' = 'legacy') {
  const trackily = await simulatedTrackily({ era });
  const window = await openWindow();
  const { id: instanceId } = await window.add(trackily);
  await window.goTo(screen);
  return { ...window, trackily, instanceId };
}

test('Tools edits only the rules in view, and never offers Allow for a destructive tool', async () => {
  const { page, button, see, run, instanceId, startClaude } = await openOn('Tools');
  const optionsFor = (tool) =>
    page.getByLabel(`Rule for ${tool}`, { exact: true }).locator('option').allTextContents();
  await see('Claude sees 187 of 187 tools');
  expect(await optionsFor('delete_campaign')).toEqual(['Default', 'Ask', 'Block']);
  expect(await optionsFor('set_campaign_budget')).toContain('Allow');

  await page.getByLabel('Select all').check();
  await see('187 tools selected');
  expect(await button('Allow').count()).toBe(0);
  await page.getByLabel('Kind').selectOption('two-step');
  await see('23 tools selected');
  await button('Block').click();
  await see('Claude sees 164 of 187 tools');

  await page.getByRole('searchbox').fill('no such thing');
  await button('Clear the filters').click();
  await page.getByRole('searchbox').fill('OFFERS list');
  await page.getByLabel('Rule for list_offers', { exact: true }).selectOption('block');
  await see('Claude sees 163 of 187 tools');
  expect((await run('tools.list', { instanceId })).filter(({ rule }) => rule === 'block')).toHaveLength(24);
  expect(outcomeOf(await (await startClaude()).call('list_offers'))).toBe('blocked');
});

test('Activity is live, pages, filters, keeps long ids exact and exports what is filtered', async () => {
  const { desktop, page, button, dialog, see, startClaude } = await openOn('Activity');
  await see('No change today');
  await button('Show all days').click();
  await see('Nothing in this period');
  expect(await button('Show all days').count()).toBe(0);
  await button('Reads').click();
  const claude = await startClaude();
  const params = '{"name":"get_campaign","arguments":{"campaign_id":120210000000000001}}';
  await claude.requestLine(`{"jsonrpc":"2.0","id":"long","method":"tools/call","params":${params}}`, 'long');
  await Promise.all(Array.from({ length: 55 }, () => claude.call('list_offers')));
  await see('1–50 of 56 calls');
  await button('Older').click();
  await see('51–56 of 56 calls');
  await page.locator('.call .link').last().click();
  expect(await dialog.locator('pre').textContent()).toBe('{\n  "campaign_id": 120210000000000001\n}');
  await page.keyboard.press('Escape');

  await page.getByRole('searchbox').fill('no such call');
  await button('Clear the filters').click();
  await page.getByRole('searchbox').fill('get_campaign');
  await see('1–1 of 1 call');
  for (const [format, encoding] of Object.entries({ CSV: 'utf16le', JSONL: 'utf8' })) {
    await button(`Export ${format}`).click();
    const chooser = await desktop.window('Save.*');
    const saved = page.getByText(new RegExp(`^Saved as .*${format.toLowerCase()}$`));
    // This chooser has no default button, so Save is clicked, in the bottom right corner.
    await until('the export', async () => {
      if (await saved.isVisible()) return true;
      const [, width, height] = /(\d+)x(\d+)/.exec(
        await desktop.run('xdotool', 'getwindowgeometry', chooser),
      );
      await desktop.run(
        'xdotool',
        'mousemove',
        '--window',
        chooser,
        `${width - 50}`,
        `${height - 25}`,
        'click',
        '1',
      );
      return false;
    });
    const path = (await saved.textContent()).replace('Saved as ', '');
    expect(readFileSync(path, encoding)).toContain('120210000000000001');
    expect(readFileSync(path, encoding)).not.toContain('list_offers');
  }
});

test('Activity says when arguments were cut, and shows what is left even though it is no longer JSON', async () => {
  const { page, button, dialog, see, startClaude } = await openOn('Activity');
  await button('Reads').click();
  const filters = Array.from({ length: 40 }, (_, at) => [`filter_${at}`, 'x'.repeat(900)]);
  await (await startClaude()).call('list_offers', Object.fromEntries(filters));
  await see('filter_0: "xxx');
  await page.locator('.call').getByRole('button').click();
  await see('too long to keep whole', dialog);
  expect(await dialog.locator('pre').textContent()).toMatch(/^{\n {2}"filter_0": "x{900}",\n.*x…$/s);
});

test('a threshold typed with a decimal comma alerts, and the notification leads to its entry', async () => {
  const { desktop, page, button, dialog, see, run, goTo, trackily } = await openOn('Alerts', 'modern');
  await button('New watch').click();
  await dialog.getByLabel('What to watch').selectOption('One item in particular');
  await dialog.getByRole('searchbox').fill('fr nutra');
  await button('FR Nutra', dialog.getByRole('group', { name: 'campaigns' })).click();
  await dialog.getByRole('textbox', { name: 'Limit' }).fill('low');
  await button('Start watching').click();
  await expect.poll(() => dialog.getByRole('alert').count()).toBe(2);
  await dialog.getByRole('radio', { name: /^roi/ }).check();
  await dialog.getByRole('textbox', { name: 'Limit' }).fill('-2,5');
  await button('Start watching').click();
  await see('roi below −2.5');
  expect(await run('watches.list')).toMatchObject([
    { condition: { kind: 'below', limit: -2.5 }, intervalSeconds: 300 },
  ]);

  await goTo('Settings');
  trackily.updateCampaign(1, { revenue: 0 });
  await expect.poll(() => desktop.notifications().find(({ body }) => body.includes('below'))).toBeDefined();
  await desktop.run('dunstctl', 'action');
  await see('FR Nutra', page.locator('li[aria-current=true]:focus'));

  await button('Mute', page.getByRole('listitem', { name: 'FR Nutra' })).click();
  await button('Mute', page.getByRole('listitem', { name: 'Dashboard changes' })).click();
  await button('Mute for an hour').click();
  await see('are muted until');
  expect([await run('watches.list'), await run('watches.automatic')]).toMatchObject([
    [{ muted: true }],
    [{ muted: true }],
  ]);
});

test('a watch starts from a template and can be edited, and a double click on Remove takes one, which can be put back', async () => {
  const { page, button, dialog, see, run } = await openOn('Alerts');
  for (const template of ['Spending with no conversion', 'Winner worth scaling']) {
    await button('New watch').click();
    await button(template).click();
    await button('Start watching').click();
    await dialog.waitFor({ state: 'detached' });
  }
  await button('Edit').first().click();
  await see('Now: 1 of 24 campaigns', dialog);
  await dialog.getByLabel('Limit 2').fill('a lot');
  await button('Save').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Limit 2').fill('40 €');
  await see('PT Nutra test', dialog);
  await dialog.getByLabel('Leave out paused ones').check();
  await see('Now: 1 of 24 campaigns', dialog);
  await button('Save').click();
  await see('conversions below 1 and spend above 40, paused ones left out');

  const templates = async () => (await run('watches.list')).map(({ template }) => template);
  await button('Remove').first().dblclick({ delay: 120 });
  await see('Removed: Every campaign');
  expect(await templates()).toEqual(['winner']);
  await button('Put it back').click();
  await expect.poll(templates).toEqual(['noConversion', 'winner']);
  await page.getByText('Now: 1 of 24 campaigns').click();
  await see('SN Jeu-concours', page.getByRole('list', { name: 'Matching now' }));
});

test('Settings take effect at once, and a shorter retention asks first', async () => {
  const { page, button, see, run, startClaude, trackily } = await openOn('Settings');
  const preferences = async () => (await run('state')).preferences;
  await page.getByRole('radio', { name: 'Read only' }).click();
  await expect.poll(async () => (await run('state')).instances[0].mode).toBe('read-only');
  expect(outcomeOf(await (await startClaude()).call('clone_campaign', { campaign_id: 1 }))).toBe('blocked');
  expect(trackily.executions).toEqual([]);

  await page.getByLabel('Time to answer').selectOption('2 minutes');
  await page.getByRole('switch').click();
  const retention = page.getByRole('combobox', { name: 'Keep the activity' });
  await retention.selectOption('7 days');
  await button('Cancel').click();
  await expect
    .poll(preferences)
    .toMatchObject({ deadlineSeconds: 120, startAtLogin: true, retentionDays: 90 });
  expect(await retention.inputValue()).toBe('90');
  await retention.selectOption('7 days');
  await button('Delete older calls').click();
  await expect.poll(preferences).toMatchObject({ retentionDays: 7 });

  await page.getByLabel('Language').selectOption('Français');
  await see('Réglages');
  await expect.poll(() => page.locator('html').getAttribute('lang')).toBe('fr');
});

test('Remove everything asks, then leaves no entry and no data, and quits', async () => {
  const { desktop, app, button, run, entries, instanceId } = await openOn('Settings');
  await run('hosts.connect', { host: 'claude-desktop', instanceId });
  await button('Remove…').click();
  expect(entries()).toHaveProperty('trackily');
  const closed = app.waitForEvent('close');
  // The window may be gone before the click is acknowledged.
  await Promise.race([
    button('Remove everything and quit')
      .click({ noWaitAfter: true })
      .catch(() => closed),
    closed,
  ]);
  await closed;
  expect(entries()).toEqual({});
  await expect.poll(() => existsSync(desktop.profile)).toBe(false);
});

test('Doctor names a fault, and copies a report with no secret', async () => {
  const { page, button, see, clipboard, trackily } = await openOn('Doctor');
  await button('Copy the report').waitFor();
  const rejected = page.getByRole('listitem').filter({ hasText: 'token-rejected' });
  expect(await rejected.count()).toBe(0);
  trackily.revokeToken(trackily.token);
  await button('Check again').click();
  await see('To fix', rejected);
  await button('Copy the report').click();
  await expect.poll(clipboard).toContain('token-rejected');
  expect(await clipboard()).not.toContain(trackily.token);
});
