import { expect, onTestFinished, test } from 'vitest';
import { startFrenchTracker } from '../approvals/mock-trackers.ts';
import { startFront, startLink } from '../bench/far-server.ts';
import { filesHolding } from '../operations/setting.ts';
import { answer, APPROVAL_FR, endOf, readPrompt, stopApp } from '../support/desktop-bridge.ts';
import { makeCertificate } from '../upstream/certificates.ts';
import { openWindow } from './window-driver.ts';

/** A French tracker behind TLS and a slow link, whose firewall repeats a code that it refuses. */
async function startDistantTracker() {
  const tracker = await startFrenchTracker();
  const firewall = { code: 'k~7' };
  tracker.front = ({ headers }, response) => {
    const error = { code: -32001, message: `Le code ${headers['x-code']} est refusé` };
    if (headers['x-code'] !== firewall.code) response.writeHead(403).end(JSON.stringify({ error }));
  };
  const { fingerprint: _, ...tls } = makeCertificate();
  const front = await startFront(tracker.url, { tls });
  const link = await startLink(front.port, 80);
  onTestFinished(() => [link, front].forEach(({ stop }) => stop()));
  return { tracker, firewall, address: `https://127.0.0.1:${link.port}/mcp` };
}

test('a French buyer sets up a distant tracker, changes it, and never sees the header’s value again', async () => {
  const { tracker, firewall, address } = await startDistantTracker();
  const { desktop, app, page, button, see, goTo, startClaude } = await openWindow({ language: 'fr' });
  await page.getByLabel('Adresse').fill(address);
  await page.getByLabel('Jeton Autopilot').fill(tracker.token);
  await button('Ajouter un en-tête').click();
  await page.getByLabel('En-tête').fill('X-Code');
  await page.getByLabel('Valeur').fill('k~1');
  await button('Vérifier et enregistrer').click();
  await button(/accepter ce certificat/).click();
  await see('Le code [hidden] est refusé', page.getByRole('alert'));
  await page.getByLabel('Valeur').fill(firewall.code);
  await button('Vérifier et enregistrer').click();
  await button('Terminer plus tard').click();

  const claude = await startClaude();
  const raise = { id_campagne: 1, nom: 'Été senior', budget: 1800 };
  const declined = claude.call('modifier_campagne', { ...raise, budget: 18_000 });
  await answer(desktop, APPROVAL_FR, 'Escape');
  expect(endOf(await declined)).toBe('declined');
  await desktop.windowGone(APPROVAL_FR);
  const approved = claude.call('modifier_campagne', raise);
  await answer(desktop, APPROVAL_FR, 'shift+Tab', 'Return');
  expect([endOf(await approved), tracker.rows[1].budget]).toEqual(['done', 1800]);

  const opened = app.waitForEvent('window');
  const calls = [
    { name: 'suspendre_campagne', arguments: { id_campagne: 1 } },
    { name: 'reprendre_campagne', arguments: { id_campagne: 2 } },
  ];
  const batch = claude.call('trackily_batch', { calls });
  const checklist = await opened;
  // The campaign to resume is losing money, so its row is not ticked.
  await checklist.getByRole('row', { name: /Hiver/ }).getByRole('checkbox', { checked: false }).click();
  await checklist.getByRole('button', { name: /2 actions/ }).focus();
  await desktop.keys(await readPrompt(desktop, APPROVAL_FR), 'Return');
  await batch;
  expect(tracker.received('tools/call').map(({ params }) => params.name)).toEqual([
    'modifier_campagne',
    ...calls.map(({ name }) => name),
  ]);

  firewall.code = 'renewed';
  const refused = claude.call('modifier_campagne', { ...raise, budget: 1900 });
  await answer(desktop, APPROVAL_FR, 'shift+Tab', 'Return');
  expect(endOf(await refused)).toBe('forbidden');
  await goTo('Diagnostic');
  await see('Le code [hidden] est refusé');
  expect(await page.content()).not.toContain('k~7');
  await stopApp(desktop);
  expect(filesHolding(desktop.profile, 'k~7 est')).toEqual([]);
  expect(filesHolding(desktop.profile, '[hidden] est')).not.toEqual([]);
});
