import { expect, test } from 'vitest';
import { simulatedTrackily } from '../support/desktop-bridge.ts';
import { openWindow } from './window-driver.ts';

const uri = 'trackily://campaign/1';

/** The real app, with the simulated instance added and its first campaign watched through the window's own channel. */
async function watchingApp({ era, name = 'FR Nutra', language = 'en' }) {
  const [{ desktop, page, run }, trackily] = await Promise.all([
    openWindow({ language }),
    simulatedTrackily({ era }),
  ]);
  const setRoi = (roi) => trackily.updateCampaign(1, { name, roi });
  setRoi(12);
  const { id: instanceId } = await run('instances.add', { address: trackily.url, token: trackily.token });
  const resource = (await run('watches.resources', { instanceId })).find((each) => each.uri === uri);
  // By push, the interval is too long for a poll to pass the test.
  const [delivery, intervalSeconds] = era === 'modern' ? ['push', 3600] : ['polling', 1];
  await run('watches.add', { instanceId, resource, condition: { kind: 'any-change' }, intervalSeconds });
  await expect.poll(() => run('watches.list', {})).toMatchObject([{ delivery }]);
  const watched = () => desktop.notifications().filter(({ title }) => title.endsWith(name));
  return { desktop, page, setRoi, watched };
}

test.each([
  ['push', 'modern'],
  ['polling', 'legacy'],
])('a change reaches the notification daemon by %s, and markup in a name stays text', async (_by, era) => {
  const { setRoi, watched } = await watchingApp({ era, name: '<b>FR</b> Nutra & co' });
  setRoi(-4);
  await expect
    .poll(watched)
    .toEqual([
      { title: 'trackily: <b>FR</b> Nutra & co', body: '&lt;b&gt;FR&lt;/b&gt; Nutra &amp; co: roi 12 → −4' },
    ]);
});

test('a notification is in the language of the desktop, and a click opens its entry in the history', async () => {
  const { desktop, page, setRoi, watched } = await watchingApp({ era: 'legacy', language: 'fr' });
  setRoi(-4.5);
  await expect.poll(watched).toEqual([{ title: 'trackily : FR Nutra', body: 'FR Nutra : roi 12 → −4,5' }]);
  await desktop.run('dunstctl', 'action');
  expect(await page.locator('li[aria-current]').innerText()).toContain('FR Nutra : roi 12 → −4,5');
});

test('1,000 updates in a second give a handful of notifications, ending on the last state', async () => {
  const { desktop, setRoi } = await watchingApp({ era: 'modern' });
  for (let update = 1; update <= 1000; update++) {
    setRoi(-update);
    if (update % 50 === 0) await new Promise((resolve) => setTimeout(resolve, 40));
  }
  await expect.poll(() => desktop.notifications().at(-1)?.body, { timeout: 20_000 }).toMatch(/ → −1000$/m);
  expect(desktop.notifications().length).toBeLessThanOrEqual(7);
});
