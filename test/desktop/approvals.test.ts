import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startAmericanTracker } from '../approvals/mock-trackers.ts';
import {
  accessibilityFaults,
  answer,
  APPROVAL,
  APPROVAL_FR,
  connectedApp,
  endOf,
  readPrompt,
  SCREENSHOTS,
  setUp,
} from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { budget } from '../support/simulator.ts';

const TITLES = { en: APPROVAL, fr: APPROVAL_FR };
const weights = [
  { landing_id: 1, offer_id: 1, weight: 100 },
  { landing_id: 5, offer_id: 1, weight: 0 },
];

/** Each call, with what its dialog must say in English and in French. */
const DIALOGS = {
  budget: [
    budget(2, 16_800),
    /“FR Mutuelle senior”.*by 12.*1,400 → 16,800/s,
    /« FR Mutuelle senior ».*par 12.*1 400 → 16 800/s,
  ],
  percentage: [
    ['scale_campaign', { campaign_id: 17, percent: 200 }],
    /US VPN streaming.*Losing money.*Percent: 200/s,
    /En perte.*Pourcentage : 200/s,
  ],
  payout: [['set_offer_payout', { offer_id: 1, payout: 3.8 }], /Keto.*38 → 3\.8/s, /Keto.*38 → 3,8/s],
  url: [
    ['replace_offer_url', { offer_id: 1, url: 'https://offers.example.com/1' }],
    /loses \{subid\}/,
    /perd \{subid\}/,
  ],
  weights: [
    ['set_flow_weights', { flow_id: 1, paths: weights }],
    /Nutra A\/B.*Roue cadeau.*30 → 0/s,
    /Poids : 70 → 100/,
  ],
  deletion: [
    ['delete_campaign', { campaign_id: 1 }],
    /^warning.*“FR Nutra”.*clicks 8,420/s,
    /^warning.*Supprimer.*clics 8 420/s,
  ],
  missing: [budget(99, 100), /Campaign 99 was not found/, /La campagne 99 est introuvable/],
};

/** Notes what the real dialog is given, since no tool here can read a native dialog's text. */
async function watchDialogs(app) {
  await app.evaluate(({ dialog }) => {
    const show = dialog.showMessageBox;
    globalThis.dialogs = [];
    dialog.showMessageBox = (options) =>
      globalThis.dialogs.push(`${options.type} ${options.message}\n${options.detail}`) && show(options);
  });
  return async () =>
    (await app.evaluate(() => globalThis.dialogs)).map((text) => text.replace(/[\u00a0\u202f]/g, ' '));
}

async function checklist(app, claude, calls) {
  const opened = app.waitForEvent('window');
  const result = claude.call('trackily_batch', { calls });
  const page = await opened;
  await page.locator('body.fitted').waitFor();
  return { page, result };
}

test.each(['en', 'fr'])(
  'dialogs and a checklist of 14 say what will happen to what (%s)',
  async (language) => {
    const { desktop, trackily, app, claude } = await connectedApp({ language });
    const dialogs = await watchDialogs(app);
    for (const [name, [call, english, french]] of Object.entries(DIALOGS)) {
      const result = claude.call(...call);
      const window = await desktop.window(TITLES[language]);
      if (SCREENSHOTS)
        await desktop.screenshot(
          join(SCREENSHOTS, `dialog-${name}-${language}.png`),
          await readPrompt(desktop, TITLES[language]),
        );
      expect((await dialogs()).at(-1)).toMatch(language === 'en' ? english : french);
      await desktop.keys(window, 'Escape');
      expect(endOf(await result)).toBe('declined');
      await desktop.windowGone(TITLES[language]);
    }
    expect(desktop.notifications()[0].body).toContain('FR Mutuelle senior');

    const row = (name, campaign_id) => ({ name, arguments: { campaign_id } });
    const pauses = Array.from({ length: 13 }, (_, at) => row('pause_campaign', 9 + at));
    const { page, result } = await checklist(app, claude, pauses.toSpliced(7, 0, row('delete_campaign', 1)));
    const window = await readPrompt(desktop, TITLES[language]);
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `checklist-${language}.png`) });
    const first = page.locator('tbody tr').first();
    expect([await first.innerText(), await first.getByRole('checkbox').isChecked()]).toEqual([
      expect.stringMatching(/^(Delete|Supprimer).*FR Nutra/),
      false,
    ]);
    expect(await page.locator('main').evaluate((main) => main.scrollHeight - main.clientHeight)).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('button', { name: /13 actions/ }).focus();
    await desktop.keys(window, 'Return');
    await result;
    expect(trackily.executions.map(({ tool }) => tool)).toEqual(Array(13).fill('pause_campaign'));
  },
);

test('a row gives its figures, and also what could not be looked up', async () => {
  const [desktop, tracker] = [await startDesktop({ language: 'fr' }), await startAmericanTracker()];
  const read = tracker.on['resources/read'];
  tracker.on['resources/read'] = (received) =>
    received.params.uri.includes('offers') ? received.fail(-32603, 'Forbidden') : read(received);
  const app = await desktop.launchApp('--hidden');
  const calls = ['c-1', 'c-2'].map((campaignId) => ({
    name: 'campaignUpdate',
    arguments: { campaignId, offerId: 'o-1', changes: {} },
  }));
  const { page } = await checklist(app, await setUp(desktop, tracker), calls);
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, 'checklist-notes-fr.png') });
  expect(await page.locator('tbody tr').first().innerText()).toMatch(/ROI.*offre o-1/s);
});

test('a ticked row that has not been in sight cannot be approved', async () => {
  const { app, claude } = await connectedApp();
  const calls = Array.from({ length: 24 }, (_, at) => ({
    name: 'update_campaign',
    arguments: { campaign_id: at + 1, name: `N${at}`, notes: 'x' },
  }));
  const { page } = await checklist(app, claude, calls);
  const approve = page.getByRole('button', { name: 'Approve 24 actions' });
  await page.getByText('Scroll through').waitFor();
  expect(await approve.isDisabled()).toBe(true);
  await expect
    .poll(() =>
      page
        .locator('main')
        .evaluate((main) => main.scrollBy(0, 100))
        .then(() => approve.isEnabled()),
    )
    .toBe(true);
});

test('the checkbox grants small changes until the person ends it, and a buried dialog can be brought back', async () => {
  const { desktop, trackily, app, claude } = await connectedApp();
  const dialogs = await watchDialogs(app);
  const result = claude.call(...budget(2, 1500));
  await desktop.window(APPROVAL);
  desktop.spawnApp();
  const page = await app.firstWindow();
  await page.getByRole('button', { name: '1 request is waiting for you' }).click();
  await expect.poll(dialogs).toHaveLength(2);
  await expect
    .poll(async () => desktop.run('xdotool', 'getactivewindow', 'getwindowname').catch(() => ''))
    .toBe(APPROVAL);

  await answer(desktop, APPROVAL, 'space', 'shift+Tab', 'Return');
  expect([endOf(await result), endOf(await claude.call(...budget(2, 1600)))]).toEqual(['done', 'done']);
  const grants = page.getByRole('region', { name: 'Allowed for now' });
  expect(await grants.innerText()).toMatch(/Claude Desktop, until \d\d:\d\d, changes of up to 25/);
  await grants.getByRole('button', { name: 'End' }).click();
  await grants.waitFor({ state: 'detached' });
  const again = claude.call(...budget(2, 1610));
  await answer(desktop, APPROVAL, 'Escape');
  expect([endOf(await again), trackily.data.campaigns[1].daily_budget]).toEqual(['declined', 1600]);
});
