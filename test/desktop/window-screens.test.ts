import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { promptMessages } from '../../common/messages/prompts.ts';
import { alertScreenMessages } from '../../common/messages/window-alerts.ts';
import { doctorScreenMessages } from '../../common/messages/window-doctor.ts';
import { hostMessages } from '../../common/messages/window-hosts.ts';
import { overviewMessages } from '../../common/messages/window-overview.ts';
import { settingsMessages } from '../../common/messages/window-settings.ts';
import { setupMessages } from '../../common/messages/window-setup.ts';
import { windowMessages } from '../../common/messages/window.ts';
import { answer, SCREENSHOTS } from '../support/desktop-bridge.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { openWindow } from './window-driver.ts';

/** Serious axe findings, and whatever is wider than the space that it has. */
async function faultsOf(page) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const overflowing = await page.$$eval('nav, main, .table, .dialog-body', (elements) =>
    elements
      .filter((each) => each.scrollWidth > each.clientWidth)
      .map((each) => each.className || each.tagName),
  );
  return [
    ...violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
    ...overflowing.map((name) => `${name} overflows`),
  ];
}

test.each([
  ['en', 'light'],
  ['fr', 'dark'],
  ...(SCREENSHOTS
    ? [
        ['fr', 'light'],
        ['en', 'dark'],
      ]
    : []),
])(
  'every screen is accessible and fits the window (%s, %s)',
  { timeout: 180_000 },
  async (language, theme) => {
    const trackily = await simulatedTrackily({ era: 'modern' });
    const { desktop, page, run, button, dialog, see, goTo, startClaude } = await openWindow({
      language,
      dark: theme === 'dark',
    });
    const { screens } = windowMessages[language];
    const [setup, overview, alerts] = [
      setupMessages[language],
      overviewMessages[language],
      alertScreenMessages[language],
    ];
    expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(
      theme === 'dark',
    );
    await page.evaluate(axe.source);
    const faults: string[] = [];
    async function look(name: string) {
      await page.locator('.pending').waitFor({ state: 'detached' });
      await page.mouse.move(0, 0);
      if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${language}-${theme}-${name}.png`) });
      faults.push(...(await faultsOf(page)).map((fault) => `${name}: ${fault}`));
    }
    async function lookAtDialog(name: string, opener) {
      await opener.click();
      await dialog.waitFor();
      await look(name);
      await page.keyboard.press('Escape');
      await dialog.waitFor({ state: 'detached' });
    }

    for (const screen of ['tools', 'activity', 'overview']) {
      await goTo(screens[screen]);
      await look(`empty-${screen}`);
    }
    const { id: instanceId } = await run('instances.add', { address: trackily.url, token: trackily.token });
    // Until then, the first step's link is the form's own.
    await button(setup.connect).waitFor();
    await lookAtDialog('unasked', page.locator('.step:first-child .link'));
    await look('checked');
    await button(setup.connect).click();
    await see(setup.added('Claude Desktop'));
    const claude = await startClaude();
    await button(setup.finish).waitFor();
    await look('first-run');
    await button(setup.finish).click();
    await look('overview');
    await page.getByText(hostMessages[language].notInstalled(4)).click();
    await lookAtDialog('preview', button(`${hostMessages[language].connect}…`).first());
    await lookAtDialog('replace-token', button(overview.replaceToken));

    await claude.call('list_campaigns', { is_active: true });
    await claude.call('list_offers');
    await claude.call('get_campaign', { campaign_id: 3 });
    for (const [campaign_id, keys] of [
      [9, ['Tab', 'Return']],
      [10, ['Escape']],
    ]) {
      const reply = claude.call('pause_campaign', { campaign_id });
      await answer(desktop, promptMessages[language].approvalTitle, ...keys);
      await reply;
    }
    await claude.call('list_clicks', { limit: 20 });
    await goTo(screens.activity);
    await look('activity');
    await lookAtDialog('call', page.locator('.call .link').last());

    await goTo(screens.tools);
    await look('tools');
    await page.getByRole('checkbox').nth(1).check();
    await look('tools-selected');

    await goTo(screens.alerts);
    await look('empty-alerts');
    await button(alerts.newWatch).click();
    await dialog.getByRole('list', { name: alerts.matchingNow }).waitFor();
    await look('new-watch');
    await dialog.getByLabel(alerts.resource).selectOption(alerts.oneResource);
    await button('FR Nutra', dialog).waitFor();
    await look('new-watch-records');
    await button('FR Nutra', dialog).click();
    await dialog.getByRole('radio').first().check();
    await look('new-watch-one');
    await page.keyboard.press('Escape');
    await button(alerts.newWatch).click();
    await dialog.getByRole('list', { name: alerts.matchingNow }).waitFor();
    await button(alerts.add).click();
    await dialog.waitFor({ state: 'detached' });
    const resources = await run('watches.resources', { instanceId });
    const resource = resources.find(({ uri }) => uri === 'trackily://campaign/1');
    const roi = (await run('watches.fields', { instanceId, uri: resource.uri })).find(({ label }) =>
      /roi/i.test(label),
    );
    await run('watches.add', {
      instanceId,
      resource,
      condition: { kind: 'below', path: roi.path, limit: 0 },
      intervalSeconds: 300,
    });
    trackily.updateCampaign(1, { revenue: 100 });
    await page.locator('summary', { hasText: '15' }).waitFor();
    await look('alerts');

    await goTo(screens.settings);
    await look('settings');
    await lookAtDialog('remove-everything', button(settingsMessages[language].removeButton));
    await goTo(screens.doctor);
    await button(doctorScreenMessages[language].copy).waitFor();
    await look('doctor');

    trackily.setToolEnabled('list_offers', false);
    await goTo(screens.overview);
    await lookAtDialog('tool-changes', button(overview.review));
    trackily.revokeToken(trackily.token);
    await claude.call('list_campaigns');
    await button(overview.pause).click();
    await see(overview.pausedNotice);
    await look('trouble');

    await page.setViewportSize({ width: 720, height: 480 });
    for (const [screen, name] of Object.entries(screens)) {
      await goTo(name);
      if (screen === 'doctor') await button(doctorScreenMessages[language].copy).waitFor();
      await look(`smallest-${screen}`);
    }
    expect(faults).toEqual([]);
  },
);
