import { expect, test } from 'vitest';
import { launcherEntry } from '../support/bridge.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { openWindow } from './window-driver.ts';

test('the page has no Node, and can neither run inline code, fetch, open a window nor navigate', async () => {
  const elsewhere = await simulatedTrackily();
  const { app, page } = await openWindow();
  const home = page.url();
  const found = await page.evaluate(async (url) => {
    const script = document.createElement('script');
    script.textContent = 'window.ranInline = true';
    document.head.append(script);
    return {
      node: [typeof window.require, typeof window.process, typeof window.Buffer],
      bridge: Object.keys(window.bridge).sort(),
      prompts: typeof window.promptWindow,
      ranInline: 'ranInline' in window,
      fetched: await fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      opened: window.open(url) !== null,
    };
  }, elsewhere.url);
  expect(found).toEqual({
    node: ['undefined', 'undefined', 'undefined'],
    bridge: ['copy', 'onChange', 'onNavigate', 'run', 'showPrompt'],
    prompts: 'undefined',
    ranInline: false,
    fetched: false,
    opened: false,
  });

  const prevented = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const seen = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return seen;
  }, elsewhere.url);
  expect(prevented).toBe(true);
  expect(app.windows().map((each) => each.url())).toEqual([home]);
  expect(elsewhere.requests).toEqual([]);
});

test('a malformed request is refused and changes nothing', async () => {
  const { page, add, run } = await openWindow();
  const { id: instanceId } = await add(await simulatedTrackily());
  const before = await run('state');
  for (const request of [
    ['noSuchOperation', {}],
    ['constructor', {}],
    ['pause', { paused: 'yes' }],
    ['pause', { paused: true, more: 1 }],
    ['preferences.set', { retentionDays: 0 }],
    ['instances.setMode', { instanceId, mode: 'never-ask' }],
    ['instances.remove', null],
  ]) {
    const accepted = await page.evaluate(
      ([name, input]) =>
        window.bridge.run(name, input).then(
          ({ ok }) => ok,
          () => false,
        ),
      request,
    );
    expect(accepted, JSON.stringify(request)).toBe(false);
  }
  expect(await run('state')).toEqual(before);
});

test('the token goes in once and never comes back', async () => {
  const trackily = await simulatedTrackily();
  const { page, button, run, startClaude } = await openWindow();
  await page.getByLabel('Address').fill(`${trackily.url}?token=${trackily.token}`);
  await button('Check and save').click();
  await button('Finish later').click();
  const instanceId = (await run('state')).instances[0].id;
  await (await startClaude()).call('search_campaigns', { query: trackily.token });
  const answers = await Promise.all([
    ...['state', 'doctor', 'hosts.list', 'watches.list', 'alerts.list'].map((name) => run(name)),
    ...['tools.list', 'hosts.snippet', 'watches.resources'].map((name) => run(name, { instanceId })),
    run('hosts.preview', { host: 'claude-desktop', instanceId }),
    run('watches.fields', { instanceId, uri: 'trackily://settings' }),
    run('activity.query', { filter: {}, limit: 10 }),
    page.content(),
  ]);
  expect(JSON.stringify(answers)).toContain('search_campaigns');
  expect(JSON.stringify(answers)).not.toContain(trackily.token);
  expect(await page.locator('input').count()).toBe(0);
});

test('markup and direction marks in names stay text', async () => {
  const [name, shown] = ['<b>x</b>\u202Egnp', '<b>x</b>⟨U+202E⟩gnp'];
  const trackily = await simulatedTrackily({ era: 'modern' });
  trackily.updateCampaign(1, { name });
  const { desktop, page, add, run, goTo, see, startClaude } = await openWindow();
  const { id: instanceId } = await add(trackily);
  async function expectText(within = page) {
    await see(shown, within);
    expect(await page.locator('b').count()).toBe(0);
    expect(await page.locator('body').textContent()).not.toContain('\u202E');
  }

  const client = await startClaude(launcherEntry(desktop.profile), name);
  await expectText();
  await client.call('search_campaigns', { query: name });
  await goTo('Activity');
  await page.getByText('Reads', { exact: true }).click();
  await expectText();

  const resource = (await run('watches.resources', { instanceId })).find(
    ({ uri }) => uri === 'trackily://campaign/1',
  );
  await run('watches.add', { instanceId, resource, condition: { kind: 'any-change' }, intervalSeconds: 60 });
  trackily.updateCampaign(1, { revenue: 1 });
  await goTo('Alerts');
  await expectText(page.getByRole('region', { name: 'Watches' }));
  await expectText(page.getByRole('region', { name: 'Recent alerts' }));
});
