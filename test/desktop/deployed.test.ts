import { once } from 'node:events';
import { createServer } from 'node:net';
import { relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { GATE, startNginx, startPythonTracker } from '../deployed/servers.ts';
import { filesHolding } from '../operations/setting.ts';
import { answer, APPROVAL, endOf, runCli, startClaude, stopApp } from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { textOf } from '../support/raw-client.ts';

test('the real app works through nginx with a private authority, also once the launcher has restarted it', async () => {
  const [desktop, tracker] = await Promise.all([startDesktop(), startPythonTracker()]);
  const nginx = await startNginx(tracker);
  desktop.env['NODE_EXTRA_CA_CERTS'] = relative(desktop.home, nginx.authorityFile);
  for (const args of [
    ['add', nginx.url, '--header', GATE.name],
    ['connect', 'claude-desktop'],
  ])
    expect(await runCli(desktop, args, `${tracker.token}\n${GATE.value}\n`)).toMatchObject({ code: 0 });
  const claude = await startClaude(desktop);
  await stopApp(desktop, 'SIGKILL');

  expect(textOf(await claude.call('list_campaigns'))).toContain('Mutuelle sénior');
  const approved = claude.call('delete_campaign', { campaign_id: 3 });
  await answer(desktop, APPROVAL, 'Tab', 'Return');
  expect(endOf(await approved)).toBe('done');
  await expect
    .poll(() => tracker.executions)
    .toEqual([{ tool: 'delete_campaign', arguments: { campaign_id: 3 } }]);
  expect(filesHolding(desktop.home, GATE.value)).toEqual([]);
});

test.each([
  ['all_proxy', 'socks5://'],
  ['https_proxy', 'socks5h://'],
  ['https_proxy', 'http://'],
])('a SOCKS proxy given as %s=%s is named', async (variable, scheme) => {
  // A SOCKS server hangs up on anything else.
  const proxy = createServer((socket) =>
    socket.once('data', () => socket.end()).on('error', () => undefined),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const address = `127.0.0.1:${proxy.address().port}`;
  const desktop = await startDesktop();
  // Chromium otherwise goes straight to loopback.
  Object.assign(desktop.env, { [variable]: scheme + address, no_proxy: '<-loopback>' });
  const { stderr } = await runCli(desktop, ['add', `https://${address}`], 'tly_ap_any');
  expect(stderr).toMatch(new RegExp(`proxy ${address} .*SOCKS`));
});
