import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { sandboxArguments } from '../../bridge/cli/electron-binary.ts';
import {
  answer,
  APPROVAL,
  endOf,
  readPrompt,
  SCREENSHOTS,
  setUp,
  stopApp,
} from '../support/desktop-bridge.ts';
import { electronBinary } from '../support/desktop-needs.ts';
import { startDesktop } from '../support/desktop.ts';
import { simulatedTrackily } from '../support/simulator.ts';

const TITLE = 'Trackily Bridge update';
const FILE = 'trackily-bridge.AppImage';

/** The app as version 1.0.0, with a loopback feed. The "new version" is a script that says that it was started. */
async function appWithFeed({ version = '1.1.0', publisher = true, badHash = false, language = 'en' } = {}) {
  const [desktop, trackily] = await Promise.all([startDesktop({ language }), simulatedTrackily()]);
  const at = (name: string) => join(desktop.folder, name);
  const next = `#!/bin/sh\ntouch ${at('started')}\n`;
  const sha512 = createHash('sha512')
    .update(badHash ? 'other' : next)
    .digest('base64');
  const manifest = JSON.stringify({
    version,
    files: [{ url: FILE, sha512 }],
    releaseNotes: '### New\n\n- **Undo** for <b>every</b> change',
  });
  const feed = { requests: [], answering: Promise.resolve() };
  const server = createServer(async ({ url, headers }, response) => {
    feed.requests.push({ path: url.split('?')[0], headers });
    await feed.answering;
    response.end(url.includes(FILE) ? next : manifest);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stopFeed = () => void server.close().closeAllConnections();
  onTestFinished(stopFeed);
  const url = `http://127.0.0.1:${server.address().port}/feed`;

  for (const folder of ['app', 'bin']) mkdirSync(at(folder));
  writeFileSync(
    at('app/package.json'),
    JSON.stringify({ name: 'trackily-bridge', version: '1.0.0', main: 'main.cjs' }),
  );
  writeFileSync(at('app/main.cjs'), `require(${JSON.stringify(resolve('dist/main.cjs'))})`);
  writeFileSync(
    at('app/dev-app-update.yml'),
    `provider: generic\nurl: ${url}\nupdaterCacheDirName: updates\n${publisher ? 'publisherName: Test\n' : ''}`,
  );
  writeFileSync(at(FILE), 'the old version');
  writeFileSync(at('bin/xdg-open'), `#!/bin/sh\necho "$1" > ${at('opened')}\n`, { mode: 0o755 });
  Object.assign(desktop.env, { APPIMAGE: at(FILE), PATH: `${at('bin')}:${desktop.env['PATH']}` });
  return {
    desktop,
    trackily,
    feed,
    url,
    at,
    stopFeed,
    async start() {
      const app = desktop.spawn(electronBinary(), [...sandboxArguments(), at('app'), '--hidden']);
      await expect.poll(() => existsSync(join(desktop.profile, 'run', 'link.json'))).toBe(true);
      return app;
    },
    told: () =>
      desktop
        .notifications()
        .map(({ body }) => body)
        .join('\n'),
    isReplaced: () => readFileSync(at(FILE), 'utf8') === next,
    /** The item above Quit. */
    async openFromTray() {
      await desktop.run(
        'xdotool',
        'mousemove',
        '13',
        '787',
        'click',
        '3',
        'sleep',
        '1',
        'key',
        '--delay',
        '80',
        'Up',
        'Up',
        'Return',
      );
    },
  };
}

test('a newer version waits for an open dialog, is offered, and is installed on a click once no request is open', async () => {
  const { desktop, trackily, feed, at, start, told, isReplaced, openFromTray } = await appWithFeed();
  let release;
  const hold = () => (feed.answering = new Promise((done) => (release = done)));
  hold();
  const ended = once(await start(), 'exit');
  const claude = await setUp(desktop, trackily);
  const first = claude.call('delete_campaign', { campaign_id: 1 });
  await desktop.window(APPROVAL);
  release();
  await sleep(1500);
  expect([feed.requests.length, told()]).toEqual([1, expect.not.stringContaining('1.1.0')]);
  await answer(desktop, APPROVAL, 'Escape');
  await first;
  await expect.poll(told).toContain('Version 1.1.0 is available');
  expect(JSON.stringify(feed.requests)).not.toMatch(/[\da-f]{8}-[\da-f]{4}-|AppImage/);

  hold();
  await openFromTray();
  await answer(desktop, TITLE, 'Tab', 'Return');
  await expect.poll(() => feed.requests.at(-1).path).toBe(`/feed/${FILE}`);
  const second = claude.call('delete_campaign', { campaign_id: 3 });
  await desktop.window(APPROVAL);
  release();
  await sleep(1500);
  expect(isReplaced()).toBe(false);
  await answer(desktop, APPROVAL, 'Tab', 'Return');
  expect(endOf(await second)).toBe('done');
  await ended;
  await expect.poll(() => [isReplaced(), existsSync(at('started'))]).toEqual([true, true]);
});

test('a download with a bad hash is not installed, and the bridge goes on', async () => {
  const { desktop, trackily, start, told, isReplaced, openFromTray } = await appWithFeed({ badHash: true });
  await start();
  await expect.poll(told).toContain('1.1.0');
  await openFromTray();
  await answer(desktop, TITLE, 'Tab', 'Return');
  await expect.poll(told).toContain('not installed (ERR_CHECKSUM_MISMATCH)');
  expect([isReplaced(), endOf(await (await setUp(desktop, trackily)).call('list_campaigns'))]).toEqual([
    false,
    'done',
  ]);
});

test('an install that fails is told, and the update is offered again after the restart', async () => {
  const { desktop, at, start, told, openFromTray } = await appWithFeed();
  const ended = once(await start(), 'exit');
  await expect.poll(told).toContain('1.1.0');
  rmSync(at(FILE));
  await openFromTray();
  await answer(desktop, TITLE, 'Tab', 'Return');
  await ended;
  await expect.poll(told).toMatch(/not installed \(ENOENT\).*1\.1\.0 is available/s);
  await stopApp(desktop);
});

test('where no signature is checked, the download is opened in the browser instead', async () => {
  const { desktop, feed, url, at, start, told, openFromTray } = await appWithFeed({
    publisher: false,
    language: 'fr',
  });
  await start();
  await expect.poll(told).toContain('La version 1.1.0 est disponible');
  await openFromTray();
  const dialog = await readPrompt(desktop, 'Mise à jour de Trackily Bridge');
  if (SCREENSHOTS) await desktop.screenshot(join(SCREENSHOTS, 'update-fr.png'), dialog);
  await desktop.keys(dialog, 'Tab', 'Return');
  await expect
    .poll(() => existsSync(at('opened')) && readFileSync(at('opened'), 'utf8'))
    .toBe(`${url}/${FILE}\n`);
  expect(feed.requests).toHaveLength(1);
});

test('Settings turns the check off', async () => {
  const { desktop, at } = await appWithFeed({ version: '1.0.0', language: 'fr' });
  const page = await (await desktop.launchAppAt(at('app'))).firstWindow();
  await page.getByRole('button', { name: 'Réglages' }).click();
  const check = page.getByLabel('Rechercher les mises à jour');
  expect(await check.isChecked()).toBe(true);
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, 'settings-fr.png') });
  await check.click();
  const stored = () => JSON.parse(readFileSync(join(desktop.profile, 'preferences.json'), 'utf8'));
  await expect.poll(stored).toMatchObject({ checkForUpdates: false });
});

test('an older version and a dead feed say nothing, and a feed is asked once a day unless that is turned off', async () => {
  const { desktop, trackily, feed, start, told, stopFeed } = await appWithFeed({ version: '0.9.0' });
  const lastCheck = join(desktop.profile, 'electron', 'last-update-check');
  const preferences = join(desktop.profile, 'preferences.json');
  const restart = async (change = () => {}) => {
    await stopApp(desktop);
    change();
    await start();
    await sleep(2000);
    return feed.requests.length;
  };
  const setChecks = (checkForUpdates: boolean) => {
    rmSync(lastCheck, { force: true });
    writeFileSync(
      preferences,
      JSON.stringify({ ...JSON.parse(readFileSync(preferences, 'utf8')), checkForUpdates }),
    );
  };
  await start();
  const claude = await setUp(desktop, trackily);
  await expect.poll(() => existsSync(lastCheck)).toBe(true);
  expect([await restart(), await restart(() => setChecks(false))]).toEqual([1, 1]);
  await restart(() => setChecks(true));
  await expect.poll(() => feed.requests).toHaveLength(2);
  stopFeed();
  await restart(() => setChecks(true));
  expect([endOf(await claude.call('list_campaigns')), told()]).toEqual(['done', '']);
});
