import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  accessibilityFaults,
  answer,
  APPROVAL_FR,
  endOf,
  readPrompt,
  SCREENSHOTS,
} from '../support/desktop-bridge.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { openWindow } from './window-driver.ts';

/** A French-speaking buyer at the window, with Claude Desktop running. */
async function buyer() {
  const [window, trackily] = await Promise.all([openWindow({ language: 'fr' }), simulatedTrackily()]);
  const { desktop, app, page } = window;
  await window.add(trackily);
  const approveDialog = async () => {
    // The focus starts on the checkbox, if there is one, so Approve is reached backwards.
    await answer(desktop, APPROVAL_FR, 'shift+Tab', 'Return');
    await desktop.windowGone(APPROVAL_FR);
  };
  const approveChecklist = async (open) => {
    const opened = app.waitForEvent('window');
    const result = open();
    const checklist = await opened;
    const id = await readPrompt(desktop, APPROVAL_FR);
    await checklist.getByRole('checkbox', { name: 'Tout cocher' }).check();
    await checklist.getByRole('button', { name: /^Approuver/ }).focus();
    await desktop.keys(id, 'Return');
    await result;
  };
  const shoot = async (name) => {
    expect(await accessibilityFaults(page)).toEqual([]);
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}-fr.png`) });
  };
  return { ...window, trackily, claude: await window.startClaude(), approveDialog, approveChecklist, shoot };
}

test(
  'a budget, an offer URL, flow weights, a pause and a batch of 14 are each undone from the window, with no host running',
  { timeout: 150_000 },
  async () => {
    const { page, trackily, claude, approveDialog, approveChecklist, goTo, see, button, shoot } =
      await buyer();
    const before = structuredClone(trackily.data);
    const calls = Array.from({ length: 14 }, (_, at) => ({
      name: 'pause_campaign',
      arguments: { campaign_id: 9 + at },
    }));
    await approveChecklist(() => claude.call('trackily_batch', { calls }));
    const changes = [
      ['pause_campaign', { campaign_id: 2 }],
      ['set_flow_weights', { flow_id: 3, paths: [{ landing_id: 4, offer_id: 4, weight: 60 }] }],
      ['replace_offer_url', { offer_id: 1, url: 'https://offers.example.com/1' }],
      ['set_campaign_budget', { campaign_id: 1, daily_budget: 16_800 }],
    ];
    for (const change of changes) {
      const result = claude.call(...change);
      await approveDialog();
      expect(endOf(await result)).toBe('done');
    }
    await claude.close();
    await see(/FR Nutra.: budget quotidien 1.500 → 16.800, approuvé/);
    await shoot('home');

    await goTo('Activité');
    await see('Un lot de 14 actions');
    await shoot('changes');
    for (const [name, restored] of [
      ['FR Nutra', 'FR Nutra'],
      ['Minceur', 'Minceur'],
      ['VPN direct', 'VPN direct'],
      ['Mettre en pause.*FR Mutuelle senior', 'Mutuelle senior'],
    ]) {
      await button(new RegExp(`^Revenir en arrière.: ${name}`))
        .last()
        .click();
      await approveDialog();
      await see(new RegExp(`Valeurs d’avant rétablies pour .*${restored}`));
    }
    await approveChecklist(() => button('Revenir sur tout le lot').click());
    await see('Valeurs d’avant rétablies pour 14 campagnes.');
    expect(trackily.data).toEqual(before);
    await expect.poll(() => page.getByText('Rétabli', { exact: true }).count()).toBe(18);
    await shoot('undone');
  },
);

test('a missed deletion is reviewed from Overview, and the deleted record can be read whole, with no Undo', async () => {
  const { page, trackily, claude, run, approveDialog, goTo, see, button, dialog, shoot } = await buyer();
  await run('preferences.set', { deadlineSeconds: 1 });
  expect(endOf(await claude.call('delete_campaign', { campaign_id: 11 }))).toBe('expired');
  await run('preferences.set', { deadlineSeconds: null });
  const missed = page.getByRole('region', { name: 'Demandes manquées' });
  await see(/Supprimer la campagne «.IT Nutra push.»/, missed);
  await shoot('missed');
  await button('Examiner', missed).click();
  await approveDialog();
  await see('C’est fait.');
  expect(trackily.executions).toEqual([{ tool: 'delete_campaign', arguments: { campaign_id: 11 } }]);

  await goTo('Activité');
  await page.getByRole('searchbox').fill('nutra push approuve');
  await expect.poll(() => page.locator('.call').count()).toBe(1);
  expect(await button(/^Revenir en arrière/).count()).toBe(0);
  await button(/^Supprimer la campagne/).click();
  expect(JSON.parse(await dialog.locator('pre').first().innerText())).toMatchObject({
    name: 'IT Nutra push',
    clicks: 9650,
    daily_budget: 400,
  });
  await shoot('deleted');
});

test('Tools groups by noun, finds French words, and changes only what is ticked now', async () => {
  const { page, run, goTo, see, button, shoot } = await buyer();
  const [{ id: instanceId }] = (await run('state')).instances;
  const tools = () => run('tools.list', { instanceId });
  await goTo('Outils');
  const search = page.getByRole('searchbox');
  for (const [typed, tool] of [
    ['creer', 'create_offer'],
    ['campagne', 'pause_campaign'],
    ['règles', 'enable_rule'],
    ['budgets', 'set_campaign_budget'],
  ]) {
    await search.fill(typed);
    await see(tool);
  }
  await page.getByLabel('Règle de set_campaign_budget').selectOption({ label: 'Autoriser' });
  await see(/sous ±25.% par jour/);
  await shoot('tools');

  await search.fill('webhook');
  await page.getByLabel('Sélectionner tous les outils affichés').check();
  await button('Bloquer').click();
  await search.fill('');
  await page.getByRole('checkbox', { name: 'list_campaigns', exact: true }).check();
  await button('Demander').click();
  await page.getByLabel('Règle du groupe Pixels').selectOption({ label: 'Bloquer' });
  const named = async (test) => (await tools()).filter(test).map(({ name }) => name);
  await expect
    .poll(() => named(({ treatment }) => treatment === 'blocked'))
    .toEqual(await named(({ name }) => /webhook|pixel/.test(name)));
  expect(await named(({ rule }) => rule === 'ask')).toEqual(['list_campaigns']);
});
