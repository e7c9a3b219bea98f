import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptMessages } from '../../common/messages/prompts.ts';
import { readPrompt, SCREENSHOTS } from '../support/desktop-bridge.ts';
import { textOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { campagne, startOtherTracker } from '../watch/other-tracker.ts';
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
  await expect
    .poll(watched)
    .toEqual([{ title: 'trackily\u00a0: FR Nutra', body: 'FR Nutra\u00a0: ROI 12 → −4,5' }]);
  await desktop.run('dunstctl', 'action');
  expect(await page.locator('li[aria-current]').innerText()).toContain('FR Nutra\u00a0: ROI 12 → −4,5');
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

/** The window offers a minute at the least, which a test cannot wait for. */
async function checkEverySecond(run) {
  const [{ id: watchId, instanceId, kind, where, skipPaused }] = await run('watches.list');
  await run('watches.edit', {
    watchId,
    settings: { instanceId, kind, where, skipPaused, intervalSeconds: 1 },
  });
}

test('the stop-loss template tells of a campaign that was losing, one on a later page, and one created later', async () => {
  const [{ desktop, page, add, goTo, button, see, dialog, run }, trackily] = await Promise.all([
    openWindow(),
    simulatedTrackily(),
  ]);
  const { campaigns } = trackily.data;
  const [winner, beNutra] = [campaigns[0], campaigns[8]];
  const filler = Array.from({ length: 600 }, (_, at) => ({ ...winner, id: 100 + at, name: `Winner ${at}` }));
  campaigns.splice(0, Infinity, beNutra, ...filler, {
    ...winner,
    id: 900,
    name: 'Page two',
    roi: -8.5,
    spend: 150,
  });
  await add(trackily);
  await goTo('Alerts');
  await button('New watch').click();
  await see('Now: 2 of 602 campaigns', dialog);
  await button('Start watching').click();
  const first = {
    title: 'trackily: 2 campaigns are losing',
    body: 'BE Nutra (roi −42, spend 593)\nPage two (roi −8.5, spend 150)',
  };
  await expect.poll(() => desktop.notifications()).toEqual([first]);

  await checkEverySecond(run);
  campaigns.push({ ...winner, id: 901, name: 'Created later', roi: -100, spend: 101 });
  await expect
    .poll(() => desktop.notifications())
    .toEqual([
      first,
      { title: 'trackily: 1 campaign is losing', body: 'Created later (roi −100, spend 101)' },
    ]);
  await see('Now: 3 of 603 campaigns', page.getByRole('region', { name: 'Watches' }));
  expect(trackily.executions).toEqual([]);
});

test('asked for in Claude, it works in French on a tracker with other names and amounts as text', async () => {
  const [{ desktop, page, add, goTo, see, run, startClaude }, tracker] = await Promise.all([
    openWindow({ language: 'fr' }),
    startOtherTracker([
      campagne(1, 'Déjà perdante', -42.3, 1593),
      campagne(2, 'Gagnante', 30, 800),
      campagne(3, 'Page deux', -5, 120.5),
    ]),
  ]);
  await add(tracker);
  const where = [
    { field: 'roi', below: 0 },
    { field: 'spend', above: 100 },
  ];
  const reply = (await startClaude()).call('trackily_watch', { kind: 'campaign', where });
  const prompt = await readPrompt(desktop, promptMessages.fr.questionTitle);
  if (SCREENSHOTS) await desktop.screenshot(join(SCREENSHOTS, 'fr-watch-question.png'));
  expect(await run('watches.list')).toEqual([]);
  await desktop.keys(prompt, 'Tab', 'Tab', 'Return');
  expect(textOf(await reply)).toContain('the watch is added');
  await checkEverySecond(run);
  const told = () => desktop.notifications().filter(({ title }) => title.includes('argent'));
  await expect.poll(told).toHaveLength(1);
  tracker.campagnes.push(campagne(4, 'Créée ensuite', -100, 101));
  await expect.poll(told).toEqual([
    {
      title: 'trackily\u00a0: 2 campagnes perdent de l’argent',
      body: 'Déjà perdante (rentabilite -42,30 %, cout total 1 593,00 €)\nPage deux (rentabilite -5,00 %, cout total 120,50 €)',
    },
    {
      title: 'trackily\u00a0: 1 campagne perd de l’argent',
      body: 'Créée ensuite (rentabilite -100,00 %, cout total 101,00 €)',
    },
  ]);

  tracker.failsFrom = 0;
  await goTo('Alertes');
  await see(
    'Ses derniers chiffres remontent à 1 minute',
    page.getByRole('region', { name: 'Surveillances' }),
  );
  await expect
    .poll(() => desktop.notifications().at(-1))
    .toMatchObject({
      title: 'trackily\u00a0: surveillance interrompue',
      body: expect.stringContaining('Base de données occupée. Derniers chiffres'),
    });
  if (SCREENSHOTS) await desktop.screenshot(join(SCREENSHOTS, 'fr-watch-blind.png'));
});
