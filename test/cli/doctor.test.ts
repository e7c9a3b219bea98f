import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeConfig, clearTextEntry } from '../operations/setting.ts';
import { startBridgeOnSimulator } from '../support/bridge.ts';
import { runCli } from './run.ts';

async function connected() {
  const { bridge, simulator, instance } = await startBridgeOnSimulator();
  await bridge.run('hosts.connect', { host: 'claude-desktop', instanceId: instance.id });
  return {
    bridge,
    simulator,
    doctor: (args = [], more = {}) => runCli(['doctor', ...args], { env: { ...bridge.env, ...more } }),
  };
}

test('the doctor exits with 0 when all is well and 1 on a fault, in either language or as JSON', async () => {
  const { simulator, doctor } = await connected();
  expect(await doctor()).toEqual({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/Tools listed: 18\d[^]*No fault found/),
  });

  simulator.revokeToken(simulator.token);
  const french = await doctor([], { LANG: 'fr_FR.UTF-8' });
  expect(french).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/PANNE .*Jeton.*\[token-rejected\]/),
  });
  const { code, stdout } = await doctor(['--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).checks).toContainEqual(
    expect.objectContaining({ link: 'token', code: 'token-rejected' }),
  );
});

test.runIf(process.platform === 'linux')(
  'when the app cannot start, the doctor says why and still reads the files',
  async () => {
    const { bridge, simulator, doctor } = await connected();
    await bridge.engine.stop({ deliberate: true });
    const config = claudeConfig(bridge.home);
    config.write({ old: clearTextEntry(simulator) });
    const before = readFileSync(config.path, 'utf8');
    writeFileSync(join(bridge.profile, 'preferences.json'), '{');

    const { code, stdout } = await doctor(['--json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).checks.flatMap((check) => check.code ?? [])).toEqual([
      'display-missing',
      'file-set-aside',
      'host-entry-missing',
      'host-entry-clear-text',
    ]);
    expect(stdout).not.toContain(simulator.token);
    expect(readFileSync(config.path, 'utf8')).toBe(before);
  },
);

test.runIf(process.platform === 'linux')(
  'before there is any profile, it still finds a token in clear text',
  async () => {
    const { bridge, simulator, doctor } = await connected();
    await bridge.engine.stop({ deliberate: true });
    claudeConfig(bridge.home).write({ old: clearTextEntry(simulator) });
    rmSync(bridge.profile, { recursive: true });
    const { checks } = JSON.parse((await doctor(['--json'])).stdout);
    expect(checks.flatMap((check) => check.code ?? [])).toEqual(['display-missing', 'host-entry-clear-text']);
  },
);
