import { expect, test } from 'vitest';
import { runCli } from '../cli/run.ts';
import { claudeConfig, codeOf, filesHolding } from '../operations/setting.ts';
import { startBridge, startClient } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { GATE, startNginx, startPythonTracker } from './servers.ts';

/** Add and connect from the command line, spawn from the config, read, then refuse and approve a deletion. */
async function doMainJob(tracker, address: string[], secrets: string[]) {
  const bridge = await startBridge();
  for (const args of [['add', ...address], ['connect', 'claude-desktop'], ['doctor']])
    expect(await runCli(args, { env: bridge.env, input: secrets.join('\n') })).toMatchObject({
      code: 0,
      stderr: '',
    });
  const claude = startClient(claudeConfig(bridge.home).servers().trackily);
  await claude.open({ name: 'claude-ai' });

  expect(textOf(await claude.call('list_campaigns'))).toContain('FR Nutra');
  expect(outcomeOf(await claude.call('delete_campaign', { campaign_id: 2 }))).toBe('declined');
  bridge.person.onApproval = approveAll;
  expect((await claude.call('delete_campaign', { campaign_id: 3 })).result.isError).toBeFalsy();
  await expect
    .poll(() => tracker.executions)
    .toEqual([{ tool: 'delete_campaign', arguments: { campaign_id: 3 } }]);
  await bridge.engine.stop({ deliberate: true });
  return secrets.flatMap((secret) => filesHolding(bridge.home, secret));
}

test('the main job works on a server built on the Python SDK', async () => {
  const tracker = await startPythonTracker();
  expect(await doMainJob(tracker, [tracker.url], [tracker.token])).toEqual([]);
  expect(await codeOf((await startBridge()).add({ ...tracker, token: 'wrong' }))).toBe('token-rejected');
});

test.each([
  ['a legacy Trackily, from the address of its dashboard', () => simulatedTrackily(), '/dashboard'],
  ['a modern Trackily', () => simulatedTrackily({ era: 'modern' }), ''],
  ['the Python SDK', startPythonTracker, '/api/mcp/v1'],
])('the main job works through nginx, on %s', async (_, startTracker, path) => {
  const tracker = await startTracker();
  const nginx = await startNginx(tracker);
  const address = [nginx.site + path, '--pin', nginx.fingerprint, '--header', GATE.name];
  expect(await doMainJob(tracker, address, [tracker.token, GATE.value])).toEqual([]);
  expect(nginx.answers()).toContain('200 gzip');
});

test.each([
  ['forbidden', '', []],
  ['password-required', 'auth_basic "Trackily"; auth_basic_user_file /dev/null;', [GATE]],
  ['client-certificate-required', 'ssl_verify_client on; ssl_client_certificate authority.pem;', [GATE]],
])("nginx's own refusal is named: %s", async (code, directives, headers) => {
  const tracker = await simulatedTrackily();
  const { site, fingerprint: pin } = await startNginx(tracker, directives);
  expect(await codeOf((await startBridge()).add({ url: site, token: tracker.token }, { pin, headers }))).toBe(
    code,
  );
  expect(tracker.requests).toEqual([]);
});
