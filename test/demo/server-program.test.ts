import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from './server-clients.ts';

const program = 'dist/simulator.cjs';

async function launch(options, input = '') {
  const child = spawn(process.execPath, [program, ...options]);
  onTestFinished(() => void child.kill());
  child.stdin.write(input);
  const [line] = await once(createInterface(child.stdout), 'line');
  return { child, ready: JSON.parse(line) };
}

test('the program takes its token from stdin, and exits when stdin ends', async () => {
  const { child, ready } = await launch(['--era', 'modern', '--token-from-stdin'], 'tly_ap_chosen\r\n');
  expect(ready).toEqual({
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/),
    token: 'tly_ap_chosen',
  });
  const { client } = await connect('modern', ready);
  await client.listen({ toolsListChanged: true });
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('with --live, active campaigns keep spending', async () => {
  const { ready } = await launch(['--live', '--no-record']);
  const { call } = await connect('legacy', ready);
  const spend = async (campaign_id) => (await call('get_campaign', { campaign_id })).spend;
  await expect.poll(() => spend(1), { interval: 200 }).toBeGreaterThan(1431.4);
  expect(await spend(24)).toBe(49.2);
});

test.each([
  [['--era', 'future'], /legacy or modern/],
  [['--port', 'web'], /--port is a number/],
  [['--token-from-stdin'], /first line of stdin/],
])('the program refuses %j in one sentence', (options, cause) => {
  const { status, stderr } = spawnSync(process.execPath, [program, ...options], { encoding: 'utf8' });
  expect(status).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(cause)]);
});
