import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ERAS, startRelay } from '../relay/rig.ts';
import { launcherEntry, startBridgeOnSimulator, startClient } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { readTool, startScriptedServer } from '../support/scripted-server.ts';

async function connect(bridge, { tools, name, era = 'legacy' }) {
  const { command, args } = launcherEntry(bridge.profile);
  const client = startClient({ command, args: [...args, ...(tools ? ['--tools', tools] : [])] }, era);
  await client.open({ name });
  return client;
}

const listOf = async (client) => (await client.request('tools/list')).result.tools;
const namesIn = (tools) => tools.map(({ name }) => name);
const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const jsonOf = async (reply) => JSON.parse(textOf(await reply));

describe.each(ERAS)('for a %s client', (era) => {
  test('the compact list names every tool in a tenth of the bytes, and each can be described and called', async () => {
    const { bridge, simulator, person } = await startBridgeOnSimulator();
    const client = await connect(bridge, { tools: 'compact', era });
    const [full, compact] = [await listOf(await bridge.connect(era)), await listOf(client)];
    const named = new Set([...namesIn(compact), ...compact[0].description.split(/\s/)]);
    expect(namesIn(full).filter((name) => !named.has(name))).toEqual([]);
    expect(bytes(full) / bytes(compact)).toBeGreaterThanOrEqual(10);

    const { tools } = await jsonOf(
      client.call('trackily_describe', { names: ['list_campaigns', 'delete_campaign', 'trackily_undo'] }),
    );
    expect(tools.map(({ name, call_with }) => [name, call_with])).toEqual([
      ['list_campaigns', 'trackily_query'],
      ['delete_campaign', 'trackily_change'],
      ['trackily_undo', undefined],
    ]);
    expect(Object.keys(tools[1].inputSchema.properties)).toEqual(['campaign_id']);

    person.onApproval = approveAll;
    expect(textOf(await client.call('trackily_query', { name: 'list_campaigns' }))).toContain('FR Nutra');
    await client.call('trackily_change', { name: 'delete_campaign', arguments: '{"campaign_id":3}' });
    expect(simulator.executions).toEqual([{ tool: 'delete_campaign', arguments: { campaign_id: 3 } }]);
    expect(person.approvals.map(({ calls }) => calls[0].tool)).toEqual(['delete_campaign']);
    expect((await bridge.activity()).map(({ tool }) => tool)).toEqual([
      'delete_campaign',
      'list_campaigns',
      'trackily_describe',
    ]);
  });
});

test('a mistake is answered with what to do instead, and reaches neither the person nor the server', async () => {
  const { bridge, simulator, person } = await startBridgeOnSimulator();
  const client = await connect(bridge, { tools: 'compact' });
  for (const [wrapper, given, advice] of [
    [
      'change',
      { name: 'set_campaign_budget', arguments: { campaign_id: 1, budget: 5 } },
      /daily_budget.*"inputSchema"/s,
    ],
    [
      'change',
      { name: 'set_campaign_budget', arguments: { campaign_id: 1, daily_budget: '1 500' } },
      /arguments\/daily_budget.*"inputSchema"/s,
    ],
    ['change', { name: 'pause_campain', arguments: {} }, /Similar ones: .*pause_campaign/],
    ['change', { name: 'pause_campaign', campaign_id: 1 }, /"arguments" as an object/],
    ['change', { name: 'trackily_undo', arguments: { id: 'x' } }, /Call trackily_undo directly/],
    [
      'query',
      { name: 'pause_campaign', arguments: { campaign_id: 1 } },
      /not a read: make it with trackily_change/,
    ],
  ]) {
    const reply = await client.call(`trackily_${wrapper}`, given);
    expect([reply.result.isError, textOf(reply)]).toEqual([true, expect.stringMatching(advice)]);
  }
  expect([person.approvals, simulator.issuedTokens, simulator.executions]).toEqual([[], [], []]);
});

test('on another tracker, an address with a macro and an 18-digit id pass the check and arrive as given', async () => {
  const properties = {
    offreId: { type: 'int' },
    lien: { type: 'string', format: 'uri', pattern: '^(?P<a>.*)$' },
  };
  const { client, server, person } = await startRelay({
    tools: [{ name: 'offres.modifierLien', inputSchema: { properties } }],
  });
  person.onApproval = approveAll;
  const given = '{"offreId":120210000000000001,"lien":"https://a.example/?s={subid}"}';
  const params = `{"name":"trackily_change","arguments":{"name":"offres_modifierLien","arguments":${given}}}`;
  await client.requestLine(`{"jsonrpc":"2.0","id":9,"method":"tools/call","params":${params}}`, 9);
  expect(server.received('tools/call').map(({ body }) => body)).toEqual([
    expect.stringContaining(`"name":"offres.modifierLien","arguments":${given}`),
  ]);
});

test.each([
  ['pause a campaign', 'pause_campaign'],
  ['supprimer une campagne', 'delete_campaign'],
  ['modifier le budget', 'set_campaign_budget'],
  ['flow weigths', 'set_flow_weights'],
])('a search for "%s" finds %s', async (search, name) => {
  const { bridge } = await startBridgeOnSimulator();
  const { tools } = await jsonOf((await bridge.connect()).call('trackily_describe', { search }));
  expect(namesIn(tools)).toContain(name);
});

test('the automatic list is compact only past the host’s cap, also while the app is away', async () => {
  const { bridge } = await startBridgeOnSimulator();
  const cases = [
    [{ name: 'Visual Studio Code - Insiders' }, 'compact'],
    [{ name: 'windsurf-client' }, 'compact'],
    [{ name: 'Windsurf', tools: 'full' }, 'full'],
    [{ name: 'claude-ai' }, 'full'],
    [{ name: 'claude-ai', tools: 'compact' }, 'compact'],
  ];
  const lists = () => Promise.all(cases.map(async ([host]) => listOf(await connect(bridge, host))));
  const given = await lists();
  expect(given.map((tools) => (tools.length < 100 ? 'compact' : 'full'))).toEqual(
    cases.map(([, kind]) => kind),
  );
  await bridge.engine.stop({ deliberate: true });
  expect(await lists()).toEqual(given);
});

test('a compact list stays as it was given, and still reaches a tool that comes later, but not a blocked one', async () => {
  const {
    bridge,
    server,
    instance,
    client: full,
  } = await startRelay({ tools: [readTool('get_a'), readTool('get_b')] });
  const client = await connect(bridge, { tools: 'compact' });
  const [before] = await Promise.all([listOf(client), listOf(full)]);
  server.tools.push(readTool('get_new'));
  await bridge.run('tools.setRule', { instanceId: instance.id, tools: ['get_b'], rule: 'block' });
  await expect.poll(() => full.notifications('notifications/tools/list_changed')).not.toEqual([]);

  expect(await listOf(client)).toEqual(before);
  expect(client.notifications('notifications/tools/list_changed')).toEqual([]);
  expect(textOf(await client.call('trackily_query', { name: 'get_new', arguments: { a: 1 } }))).toBe(
    '{"a":1}',
  );
  expect(outcomeOf(await client.call('trackily_query', { name: 'get_b' }))).toBe('blocked');
  expect(await jsonOf(client.call('trackily_describe', { names: 'get_b' }))).toMatchObject({
    tools: [],
    not_found: ['get_b'],
  });
  expect(textOf(await client.call('trackily_describe')).split(/\s/)).toEqual(['get_a', 'get_new']);
});

test('the bridge’s own tools can be blocked, one by one or together', async () => {
  const { bridge, simulator, instance, person } = await startBridgeOnSimulator();
  const client = await bridge.connect();
  const own = async () => namesIn(await listOf(client)).filter((name) => name.startsWith('trackily_'));
  await bridge.run('tools.setRule', {
    instanceId: instance.id,
    tools: ['trackily_read_resource'],
    rule: 'block',
  });
  expect(outcomeOf(await client.call('trackily_read_resource', { uri: 'trackily://campaign/1' }))).toBe(
    'blocked',
  );
  expect(await own()).toEqual(
    ['guide', 'history', 'batch', 'undo', 'watch'].map((name) => `trackily_${name}`),
  );

  await bridge.run('tools.setGroupRule', {
    instanceId: instance.id,
    group: 'trackily-bridge',
    rule: 'block',
  });
  const calls = [{ name: 'pause_campaign', arguments: { campaign_id: 1 } }];
  expect([outcomeOf(await client.call('trackily_batch', { calls })), await own()]).toEqual(['blocked', []]);
  expect([person.approvals, simulator.issuedTokens]).toEqual([[], []]);
  expect((await bridge.activity()).map(({ decision }) => decision)).toEqual(['blocked', 'blocked']);
});

test('with several trackers, every tool says which it is for', async () => {
  const { bridge, client } = await startRelay({ tools: [readTool('get_echo', { description: 'Echoes.' })] });
  expect((await listOf(client))[0].description).toBe('Echoes.');
  await bridge.add(await startScriptedServer(), { name: 'Client Dupont' });
  await expect.poll(() => client.notifications('notifications/tools/list_changed')).not.toEqual([]);
  const tools = [...(await listOf(client)), ...(await listOf(await connect(bridge, { tools: 'compact' })))];
  expect(tools.filter(({ description }) => !/^\[trackily\] |instance "trackily"/.test(description))).toEqual(
    [],
  );
});

test(
  'no wrapping lets a call run that the direct call would not, and a query runs reads only',
  { timeout: 90_000 },
  async () => {
    const schema = { type: 'object', properties: {} };
    const tools = [
      'get_rows',
      'search_rows',
      'update_row',
      'create_row',
      'set_row_budget',
      'delete_row',
      'rows.merge',
    ].map((name) => ({ name, inputSchema: schema }));
    tools.push({
      name: 'purge_rows',
      inputSchema: { ...schema, properties: { confirm_token: { type: 'string' } } },
    });
    const { bridge, server, instance, client } = await startRelay({ tools });
    const names = tools.map(({ name }) => name);
    const call = fc.record({
      name: fc.constantFrom(...names, 'rows_merge', 'unlisted'),
      arguments: fc
        .subarray(
          [
            ['row_id', 1],
            ['name', 'A'],
            ['budget', 900],
            ['query', 'DROP TABLE rows'],
            ['confirm_token', 'abcdef123456'],
            ['action', 'delete'],
          ],
          { maxLength: 2 },
        )
        .map(Object.fromEntries),
    });
    const layer = fc.record({ kind: fc.constantFrom('query', 'change', 'batch'), asText: fc.boolean() });
    const wrap = (inner, { kind, asText }) => {
      const text = (value) => (asText ? JSON.stringify(value) : value);
      const row = { name: inner.name, arguments: text(inner.arguments) };
      return { name: `trackily_${kind}`, arguments: kind === 'batch' ? { calls: text([row]) } : row };
    };
    const sentFor = async ({ name, arguments: args }) => {
      const before = server.received('tools/call').length;
      await client.call(name, args);
      return server
        .received('tools/call')
        .slice(before)
        .map(({ params }) => JSON.stringify([params.name, params.arguments]));
    };
    const seen = new Set();
    const setting = fc.record({
      mode: fc.constantFrom('standard', 'standard', 'read-only', 'ask-every-change'),
      rule: fc.constantFrom('default', 'allow', 'allow', 'ask', 'block'),
    });
    for (const [direct, layers, { mode, rule }] of fc.sample(
      fc.tuple(call, fc.oneof(fc.tuple(layer), fc.array(layer, { minLength: 1, maxLength: 3 })), setting),
      { seed: 15, numRuns: 400 },
    )) {
      await bridge.run('instances.setMode', { instanceId: instance.id, mode });
      await bridge.run('tools.setRule', { instanceId: instance.id, tools: names, rule });
      const allowed = await sentFor(direct);
      const wrapped = layers.reduce(wrap, direct);
      const sent = await sentFor(wrapped);
      const isQuery = layers.some(({ kind }) => kind === 'query');
      expect(sent, JSON.stringify([mode, rule, wrapped])).toEqual(sent.length > 0 ? allowed : []);
      expect(sent.filter((each) => isQuery && !/^\["(get|search)_/.test(each))).toEqual([]);
      if (sent.length > 0) seen.add(wrapped.name);
    }
    expect(seen).toEqual(new Set(['trackily_query', 'trackily_change', 'trackily_batch']));
  },
);
