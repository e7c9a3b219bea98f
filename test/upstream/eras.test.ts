import { expect, test } from 'vitest';
import { ERAS, startRelay, toolNames } from '../relay/rig.ts';
import { startBridgeOnSimulator } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { textOf } from '../support/raw-client.ts';
import { readTool } from '../support/scripted-server.ts';

const rename = { name: 'rename_thing', inputSchema: { type: 'object' } };

test.each(ERAS)(
  'an instance that changes era both ways is followed, under a %s client',
  async (clientEra) => {
    const { bridge, simulator, person } = await startBridgeOnSimulator({ era: 'legacy' });
    person.onApproval = approveAll;
    const client = await bridge.connect(clientEra);

    for (const [era, campaign_id] of [
      ['modern', 9],
      ['legacy', 10],
    ] as const) {
      await simulator.setEra(era);
      expect((await client.call('delete_campaign', { campaign_id })).result.isError).toBeFalsy();
      expect(textOf(await client.call('list_campaigns', { limit: 3 }))).toContain('FR Nutra');
    }
    expect(simulator.executions.map((run) => run.arguments.campaign_id)).toEqual([9, 10]);
  },
);

test.each([
  ['legacy', 'modern'],
  ['modern', 'legacy'],
] as const)(
  'a change that a once %s instance refuses is sent again as %s, and runs once',
  async (era, next) => {
    const ran = [];
    const { client, server } = await startRelay({ era, sessions: true, tools: [rename] });
    server.on['tools/call'] = (received) =>
      ran.push(received.headers['mcp-protocol-version']) && { content: [] };
    await toolNames(client);
    server.era = next;

    expect((await client.call('rename_thing', { id: 1, name: 'A' })).result).toEqual({ content: [] });
    expect(ran).toEqual([next === 'modern' ? '2026-07-28' : '2025-11-25']);
  },
);

test('a lost session is opened anew, and the last one is ended on quitting', async () => {
  const { client, server, bridge } = await startRelay({ sessions: true, version: '2025-06-18' });
  await client.call('get_echo');
  server.sessionIds.clear();

  expect(textOf(await client.call('get_echo', { a: 1 }))).toBe('{"a":1}');
  const { headers } = server.received('tools/call').at(-1);
  expect([headers['mcp-session-id'], headers['mcp-protocol-version']]).toEqual([
    ...server.sessionIds,
    '2025-06-18',
  ]);
  await bridge.engine.stop({ deliberate: true });
  expect(server.received('DELETE').at(-1).headers['mcp-session-id']).toBe(headers['mcp-session-id']);
});

test('a change that ends in an error is not repeated when the instance then fails a check of its era', async () => {
  const { client, server } = await startRelay({ era: 'modern', tools: [rename] });
  await toolNames(client);
  server.on['tools/call'] = (received) => {
    server.on['server/discover'] = (probe) => {
      delete server.on['server/discover'];
      probe.reset();
    };
    received.fail(-32000, 'Saved, but the cache could not be cleared');
  };

  expect((await client.call('rename_thing', { id: 1, name: 'A' })).error.message).toContain('Saved');
  expect(server.received('tools/call')).toHaveLength(1);
});

test.each([
  [
    '200 and an error with a null id',
    (probe) => probe.send({ id: null, error: { code: -32600, message: '?' } }),
  ],
  ['200 and an empty result', () => ({})],
  ['a 400 page', (probe) => probe.send('<h1>Bad Request</h1>', 400, { 'content-type': 'text/html' })],
  ['a crash', (probe) => probe.send('', 500)],
  [
    'a list of legacy versions',
    (probe) => probe.fail(-32022, 'No', { status: 400, data: { supported: ['2025-06-18'] } }),
  ],
])('an instance that meets the probe with %s is legacy', async (_, discover) => {
  const { client, server } = await startRelay({ on: { 'server/discover': discover } });

  expect(textOf(await client.call('get_echo'))).toBe('{}');
  expect(server.requests.slice(0, 3).map(({ method }) => method)).toEqual([
    'server/discover',
    'initialize',
    'notifications/initialized',
  ]);
});

test('a modern instance that stumbles on one probe is not taken for a legacy one', async () => {
  const { client, server, bridge } = await startRelay({ era: 'modern' });
  await client.close();
  server.on['server/discover'] = (probe) => {
    delete server.on['server/discover'];
    probe.send('', 503);
  };
  await bridge.restart();

  expect(textOf(await (await bridge.connect()).call('get_echo'))).toBe('{}');
});

test('a tool list whose every page ends with the same cursor is read once', async () => {
  const { client } = await startRelay({
    on: { 'tools/list': () => ({ tools: [readTool('get_a')], nextCursor: '' }) },
  });

  expect(await toolNames(client)).toEqual(['get_a']);
});
