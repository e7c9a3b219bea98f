import { readFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startRelay } from '../relay/rig.ts';
import { startBridgeOnSimulator } from '../support/bridge.ts';
import { textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';
import { stall } from '../support/tracker.ts';

test.each(['claude-code', 'codex-mcp-client', 'gemini-cli-mcp-client'])(
  'the person has over four minutes to answer %s',
  async (name) => {
    const { client, person } = await startRelay({ tools: [{ name: 'delete_row' }] }, 'legacy', { name });
    let secondsLeft;
    person.onApproval = async (_, { deadline }) => ((secondsLeft = (deadline - Date.now()) / 1000), []);
    await client.call('delete_row');
    expect(secondsLeft).toBeGreaterThan(240);
  },
);

test('Claude Code gets our instructions within the part that it keeps, and advice for a result past its cap', async () => {
  const instructions = 'Réponds en français. '.repeat(300);
  const on = { 'tools/call': ({ params }) => textResult('x'.repeat(params.arguments.length)) };
  const { bridge } = await startRelay({ instructions, on });
  const client = bridge.launch();
  expect((await client.open({ name: 'claude-code' })).result.instructions.slice(0, 2000)).toMatch(
    /never send a confirm token.*trackily_guide/s,
  );
  expect(textOf(await client.call('trackily_guide'))).toContain(instructions);
  expect(textOf(await client.call('get_echo', { length: 300_000 }))).toMatch(
    /The call ran.*300 kB.*ask for less/,
  );
  expect(textOf(await client.call('get_echo', { length: 60_000 }))).toHaveLength(60_000);
});

test('Codex gets the saved list while the tracker is still silent', async () => {
  const { bridge, server } = await startRelay({});
  server.on['tools/list'] = stall;
  await bridge.restart();
  const [codex, other] = await Promise.all(
    ['codex-mcp-client', 'other'].map((name) => bridge.connect('legacy', { name })),
  );
  const listed = (client, name) =>
    client.request('tools/list').then(({ result }) => [name, result.tools[0].name]);
  expect(await Promise.race([listed(other, 'other'), listed(codex, 'codex')])).toEqual(['codex', 'get_echo']);
});

test('an entry keeps its choice of list through a rename, an undo and a repair, and Doctor names a list that is too long', async () => {
  const { bridge, instance } = await startBridgeOnSimulator();
  const folder = join(bridge.home, '.codeium', 'windsurf');
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'mcp_config.json');
  const choice = () => Object.values(JSON.parse(readFileSync(path, 'utf8')).mcpServers)[0].args.slice(5);
  const faults = async () => (await bridge.run('doctor')).checks.filter(({ status }) => status === 'fault');
  const entry = { host: 'windsurf', instanceId: instance.id };

  await bridge.run('hosts.connect', entry);
  expect([choice(), await faults()]).toEqual([[], []]);
  await bridge.run('hosts.connect', { ...entry, tools: 'full' });
  expect(await faults()).toMatchObject([
    { code: 'too-many-tools', detail: { en: expect.stringMatching(/187 tools, and accepts 100/) } },
  ]);

  await bridge.run('hosts.connect', { ...entry, tools: 'compact' });
  await bridge.run('instances.rename', { instanceId: instance.id, name: 'agence' });
  await bridge.run('hosts.disconnect', entry);
  await bridge.run('hosts.undo', entry);
  writeFileSync(path, '{}');
  expect((await bridge.run('hosts.preview', entry)).after).toContain('compact');
  await bridge.run('hosts.repair', { host: 'windsurf' });
  await bridge.run('hosts.connect', entry);
  expect([choice(), await faults()]).toEqual([['--tools', 'compact'], []]);
  await bridge.run('hosts.connect', { ...entry, tools: 'auto' });
  expect(choice()).toEqual([]);
});
