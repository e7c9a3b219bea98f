import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, APPROVAL, endOf, stopApp } from '../support/desktop-bridge.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { openWindow } from './window-driver.ts';

test('plain HTTP on a private network waits for a yes, which is about that address only', async () => {
  const { page, button, see, run, submit } = await openWindow();
  const consent = button('Yes, I trust this network');
  // The question comes before any connection, and is left unanswered.
  await submit({ url: 'http://192.168.1.20', token: 'tly_ap_any' });
  await consent.waitFor();
  await see('192.168.1.20', page.getByRole('status'));
  expect((await run('state')).instances).toEqual([]);

  await page.getByLabel('Address').clear();
  await consent.waitFor({ state: 'detached' });
});

test('connecting a Claude Desktop that is running says to quit it fully', async () => {
  const { desktop, page, button, see } = await openWindow();
  desktop.spawn('sleep', ['600'], { argv0: 'claude-desktop' });
  await button('Try the demo').click();
  await button('Connect Claude Desktop').click();
  await see('Claude Desktop is running: quit it fully');
  expect(await page.getByText('Now open Claude Desktop').count()).toBe(0);
});

test('damaged rules are announced, and choosing a mode ends Read only', async () => {
  const { desktop, add, startClaude } = await openWindow();
  const { id } = await add(await simulatedTrackily());
  await stopApp(desktop);
  writeFileSync(join(desktop.profile, 'instances', id, 'rules.json'), '{"version":1,"mode":"sta');

  const page = await (await desktop.launchApp()).firstWindow();
  const notice = page.getByText('The saved rules were damaged');
  await notice.waitFor();
  const claude = await startClaude();
  expect(endOf(await claude.call('update_campaign', { campaign_id: 1, name: 'New' }))).toBe('blocked');
  await page.getByRole('button', { name: 'Choose a mode' }).click();
  await page.getByRole('radio', { name: 'Standard' }).click();
  await notice.waitFor({ state: 'detached' });
  expect(endOf(await claude.call('update_campaign', { campaign_id: 1, name: 'New' }))).toBe('done');
});

test('the notification of a rejected token, and its entry in the history, lead to the field for a new one', async () => {
  const trackily = await simulatedTrackily();
  const { desktop, page, add, button, goTo, startClaude } = await openWindow();
  await add(trackily);
  await goTo('Settings');
  const claude = await startClaude();
  trackily.revokeToken(trackily.token);
  await claude.call('list_campaigns');
  await expect.poll(() => desktop.notifications()).toMatchObject([{ title: 'trackily: token rejected' }]);
  const field = page.getByLabel('New token').and(page.locator(':focus'));

  await desktop.run('dunstctl', 'action');
  await field.waitFor();
  await page.keyboard.press('Escape');
  await goTo('Alerts');
  await button('Replace the token').click();
  await field.waitFor();
});

test('the history says that a request is waiting only while one is', async () => {
  const { desktop, page, add, goTo, startClaude } = await openWindow();
  await add(await simulatedTrackily());
  await goTo('Alerts');
  const waiting = page.getByText('your answer is needed');
  void (await startClaude()).call('delete_campaign', { campaign_id: 1 });
  await waiting.waitFor();
  await answer(desktop, APPROVAL, 'Escape');
  await expect.poll(() => waiting.count()).toBe(0);
});
