import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  accessibilityFaults,
  answer,
  APPROVAL,
  APPROVAL_FR,
  connectedApp,
  endOf,
  QUESTION,
  readPrompt,
  setUp,
} from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { textOf } from '../support/raw-client.ts';
import { startScriptedServer, textResult } from '../support/scripted-server.ts';
import { simulatedTrackily } from '../support/simulator.ts';

const modern = { era: 'modern' };

async function promptOpenedBy(app, open) {
  const opened = app.waitForEvent('window');
  const result = open();
  const page = await opened;
  await page.locator('footer').waitFor();
  return { page, result };
}

/** A call that asks its question once the person has approved it. Its reply is wrapped, so that it is not awaited. */
async function approved(desktop, claude, name, input) {
  const reply = claude.call(name, input);
  await answer(desktop, APPROVAL, 'shift+Tab', 'Return');
  await desktop.windowGone(APPROVAL);
  return { reply };
}

const questionOf = (app, ...call) => promptOpenedBy(app, async () => (await approved(...call)).reply);

test('a preview that does not fit opens whole, and is approved from there', async () => {
  const { desktop, trackily, app, claude } = await connectedApp({ dark: true });
  const campaign_ids = Array.from({ length: 5000 }, (_, at) => (at < 4999 ? 1 : 2));
  trackily.updateCampaign(2, { name: '<b>Last</b>' });
  const result = claude.call('bulk_pause_campaigns', { campaign_ids });
  const { page } = await promptOpenedBy(app, () => answer(desktop, APPROVAL, 'Tab', 'Tab', 'Return'));
  await expect
    .poll(async () => {
      await page.locator('main').evaluate((main) => main.scrollBy(0, main.scrollHeight));
      return page.locator('main').innerText();
    })
    .toContain('<b>Last</b>');
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(trackily.executions).toEqual([]);

  await answer(desktop, APPROVAL, 'Tab', 'Return');
  expect(endOf(await result)).toBe('done');
  expect(trackily.executions).toEqual([{ tool: 'bulk_pause_campaigns', arguments: { campaign_ids } }]);
});

test('a grant that was ticked in the dialog is still shown, and given, in the window', async () => {
  const { desktop, app, claude } = await connectedApp({ language: 'fr' });
  const title = APPROVAL_FR;
  const notes = Array.from({ length: 60 }, (_, at) => `Ligne ${at}`).join('\n');
  const change = (more) => claude.call('update_campaign', { campaign_id: 1, country: 'BE', ...more });
  const result = change({ notes: notes.repeat(5) });
  const { page } = await promptOpenedBy(app, () => answer(desktop, title, 'space', 'shift+Tab', 'Return'));
  expect(await page.getByRole('checkbox').isChecked()).toBe(true);
  expect(await accessibilityFaults(page)).toEqual([]);
  await answer(desktop, title, 'Tab', 'Return');
  expect([endOf(await result), endOf(await change({ country: 'CH' }))]).toEqual(['done', 'done']);
});

test('a checklist runs the ticked rows only, and Return alone runs none', async () => {
  const { desktop, trackily, app, claude } = await connectedApp();
  const calls = [1, 2, 3].map((campaign_id) => ({ name: 'pause_campaign', arguments: { campaign_id } }));
  const cancelled = claude.call('trackily_batch', { calls });
  await answer(desktop, APPROVAL, 'Return');
  await cancelled;
  expect(trackily.executions).toEqual([]);

  const { page, result } = await promptOpenedBy(app, () => claude.call('trackily_batch', { calls }));
  await page.locator('tbody tr').nth(1).getByRole('checkbox').uncheck();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('button', { name: 'Approve 2 actions' }).focus();
  await answer(desktop, APPROVAL, 'Return');
  await result;
  expect(trackily.executions.map((call) => call.arguments.campaign_id)).toEqual([1, 3]);
});

test('a form with all eight field shapes sends typed values, once they are valid', async () => {
  const { desktop, trackily, app, claude } = await connectedApp({}, modern);
  const { page, result } = await questionOf(app, desktop, claude, 'launch_campaign', { campaign_id: 1 });
  expect(await page.locator('header').innerText()).toMatch(
    /trackily · 127\.0\.0\.1.*Claude.*launch_campaign/s,
  );
  expect(await page.getByRole('timer').innerText()).toMatch(/^3:\d\d left$/);

  // Keys that were meant for another window reach no field and send nothing.
  await answer(desktop, QUESTION, 'x', 'Return');
  expect([
    await page.getByLabel('daily report').inputValue(),
    await page.locator('.error:not(:empty)').count(),
  ]).toEqual(['', 0]);

  await page.getByLabel('daily report').fill('me@example.com');
  await page.getByLabel('Daily budget').fill('2');
  await page.getByLabel('Start now').uncheck();
  await page.getByLabel('Device').selectOption({ label: 'desktop' });
  await page.getByLabel('Pacing').selectOption({ label: 'As fast as possible' });
  await page.getByLabel('Pay for').selectOption({ label: 'A thousand views' });
  await page.getByLabel('CH', { exact: true }).check();
  await page.getByLabel('News feed').uncheck();
  await page.getByLabel('Stories').check();
  await page.getByRole('button', { name: 'Send' }).click();
  expect(await page.locator('.error:not(:empty)').innerText()).toBe('Enter 5 or more.');
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel('Daily budget').fill('72,5');
  await answer(desktop, QUESTION, 'Return');
  expect(endOf(await result)).toBe('done');
  const answers = trackily.requests.flatMap(({ message }) =>
    Object.values(message?.params?.inputResponses ?? {}),
  );
  expect(answers).toEqual([
    {
      action: 'accept',
      content: {
        report_email: 'me@example.com',
        daily_budget: 72.5,
        start_now: false,
        device: 'desktop',
        pacing: 'fast',
        cost_model: 'cpm',
        countries: ['FR', 'CH'],
        placements: ['stories'],
      },
    },
  ]);
});

test('what was typed before the deadline is there when the question returns, and keys alone send it', async () => {
  const { desktop, trackily, app, claude } = await connectedApp({}, modern);
  desktop.spawnApp();
  const settings = await app.firstWindow();
  await settings.waitForFunction(() => 'bridge' in window);
  const setDeadline = (deadlineSeconds) =>
    settings.evaluate((input) => window.bridge.run('preferences.set', input), { deadlineSeconds });

  await setDeadline(9);
  const { reply: late } = await approved(desktop, claude, 'launch_campaign', { campaign_id: 1 });
  await desktop.type(await readPrompt(desktop, QUESTION), '\tme@example.com\t80');
  expect(endOf(await late)).toBe('expired');
  await desktop.windowGone(QUESTION);

  await setDeadline(null);
  const { reply: result } = await approved(desktop, claude, 'launch_campaign', { campaign_id: 1 });
  await answer(desktop, QUESTION, 'Tab', 'Return');
  expect(endOf(await result)).toBe('done');
  expect(trackily.data.campaigns[0]).toMatchObject({ report_email: 'me@example.com', daily_budget: 80 });
});

/** The app on a desktop whose browser writes down what it is asked to open. */
async function appWithBrowser() {
  const [desktop, trackily] = await Promise.all([startDesktop(), simulatedTrackily(modern)]);
  const opened = join(desktop.folder, 'opened');
  writeFileSync(opened, '');
  mkdirSync(join(desktop.folder, 'bin'));
  writeFileSync(join(desktop.folder, 'bin/xdg-open'), `#!/bin/sh\necho "$1" >> ${opened}\n`, { mode: 0o755 });
  desktop.env.PATH = `${desktop.folder}/bin:${desktop.env.PATH}`;
  const app = await desktop.launchApp('--hidden');
  const claude = await setUp(desktop, trackily);
  const address = (id) => `http://127.0.0.1:${trackily.port}/admin/connect?traffic_source=${id}`;
  return { desktop, trackily, app, claude, address, browsed: () => readFileSync(opened, 'utf8') };
}

test('an address is shown whole, and reaches the browser only after consent', async () => {
  const { desktop, trackily, app, claude, address, browsed } = await appWithBrowser();
  const { page, result } = await questionOf(app, desktop, claude, 'connect_traffic_source', {
    traffic_source_id: 1,
  });
  expect(await page.locator('pre').innerText()).toBe(address(1));
  expect(await page.locator('mark').innerText()).toBe(`127.0.0.1:${trackily.port}`);
  expect(await accessibilityFaults(page)).toEqual([]);
  await answer(desktop, QUESTION, 'Tab', 'Return');
  await result;
  expect(trackily.executions).toEqual([]);

  const { reply: consented } = await approved(desktop, claude, 'connect_traffic_source', {
    traffic_source_id: 2,
  });
  await answer(desktop, QUESTION, 'Tab', 'Tab', 'Return');
  expect(endOf(await consented)).toBe('done');
  await expect.poll(browsed).toBe(`${address(2)}\n`);
});

test('keys that were meant for another window open no address', async () => {
  const { desktop, trackily, claude, address, browsed } = await appWithBrowser();
  const ask = async (traffic_source_id, ...keys) => {
    const { reply } = await approved(desktop, claude, 'connect_traffic_source', { traffic_source_id });
    await answer(desktop, QUESTION, ...keys);
    await reply;
  };
  await ask(1, 'Return');
  await ask(1, 'space');
  expect(trackily.executions).toEqual([]);
  await ask(2, 'Tab', 'Tab', 'space');
  await expect.poll(browsed).toBe(`${address(2)}\n`);
});

/** A server whose one tool asks `params`, and then returns the action that it was given. */
async function askedByServer(params, options) {
  const inputRequests = { question: { method: 'elicitation/create', params } };
  const call = ({ params: { inputResponses } }) =>
    inputResponses
      ? textResult(inputResponses.question.action)
      : { resultType: 'input_required', inputRequests };
  const [desktop, server] = await Promise.all([
    startDesktop(options),
    startScriptedServer({ ...modern, on: { 'tools/call': call } }),
  ]);
  const app = await desktop.launchApp('--hidden');
  const claude = await setUp(desktop, server);
  return { desktop, app, ask: async () => textOf(await claude.call('get_echo')) };
}

test('a question with no fields is a native dialog with three answers', async () => {
  const { desktop, app, ask } = await askedByServer({
    message: 'Go on?',
    requestedSchema: { type: 'object', properties: {} },
  });
  for (const [action, ...keys] of [['accept', 'Tab', 'Tab'], ['decline', 'Tab'], ['cancel']]) {
    const result = ask();
    await answer(desktop, QUESTION, ...keys, 'Return');
    expect(await result).toBe(action);
  }
  expect(app.windows()).toEqual([]);
});

test('a look-alike address has its real host marked, and a warning in the system’s language', async () => {
  const question = { mode: 'url', message: 'Sign in.', url: 'https://trackily.test@tr\u0430ckily.test/' };
  const { app, ask } = await askedByServer(question, { language: 'fr' });
  const { page } = await promptOpenedBy(app, ask);
  expect(await page.locator('mark').innerText()).toMatch(/^xn--trckily-\w+\.test$/);
  expect(await page.getByRole('alert').innerText()).toContain('peuvent imiter un autre nom');
});

test('a prompt page has no Node, no operations, no network and nowhere to go', async () => {
  const { desktop, trackily, app, claude } = await connectedApp({}, modern);
  const { page } = await questionOf(app, desktop, claude, 'launch_campaign', { campaign_id: 1 });
  const [home, requests] = [page.url(), trackily.requests.length];
  const reached = await page.evaluate(async (url) => {
    const seen = {
      globals: ['require', 'process', 'bridge'].filter((name) => name in window),
      fetched: await fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      popup: window.open(url),
      notifications: await Notification.requestPermission(),
      badReply: await window.promptWindow
        .reply({ action: 'approve', positions: 'all' })
        .catch(() => 'refused'),
    };
    location.href = url;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return { ...seen, href: location.href };
  }, trackily.url);
  expect(reached).toEqual({
    globals: [],
    fetched: false,
    popup: null,
    notifications: 'denied',
    badReply: 'refused',
    href: home,
  });
  expect(trackily.requests).toHaveLength(requests);
});
