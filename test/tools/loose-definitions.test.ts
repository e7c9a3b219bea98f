import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startRelay } from '../relay/rig.ts';
import { launcherEntry } from '../support/bridge.ts';
import { textOf } from '../support/raw-client.ts';
import { readTool, textResult } from '../support/scripted-server.ts';

async function officialClients(bridge, name = 'official') {
  const info = { name, version: '1' };
  const clients = [
    [new OlderClient(info), OlderTransport],
    [new Client(info), StdioClientTransport],
    [new Client(info, { versionNegotiation: { mode: 'auto' } }), StdioClientTransport],
  ];
  return Promise.all(
    clients.map(async ([client, Transport]) => {
      await client.connect(new Transport(launcherEntry(bridge.profile)));
      onTestFinished(() => client.close());
      return client;
    }),
  );
}

const firstTool = async (client) => (await client.request('tools/list')).result.tools[0];

const junk = fc.constantFrom(null, [], {}, '', 'text', 0, true, false, [null], ['a', 1], [[]]);
const orJunk = (value) => fc.oneof(value, junk);
const { schema } = fc.letrec((tie) => {
  const inner = fc.oneof({ maxDepth: 3 }, junk, tie('schema'));
  const byName = orJunk(fc.dictionary(fc.constantFrom('a', 'b', 'confirm_token'), inner, { maxKeys: 2 }));
  const list = orJunk(fc.array(inner, { maxLength: 2 }));
  return {
    schema: fc.record(
      {
        type: orJunk(fc.constantFrom('object', 'array', 'int', 'string', ['array', 'null'])),
        properties: byName,
        $defs: byName,
        items: inner,
        anyOf: list,
        allOf: list,
        required: orJunk(fc.constant(['a'])),
        description: junk,
        pattern: fc.constantFrom('(?P<a>x)', null),
        $ref: fc.constantFrom('#', '#/$defs/a', '#/$defs/gone', '#/anyOf/0', 'other.json', null),
        $schema: fc.constantFrom('http://json-schema.org/draft-04/schema#', null),
      },
      { requiredKeys: [] },
    ),
  };
});
const definition = fc.record(
  {
    name: fc.oneof(
      fc.string({ minLength: 1, maxLength: 90, size: 'max' }),
      fc.constantFrom('get_a', 'get.a', 'trackily_undo'),
    ),
    title: junk,
    description: junk,
    inputSchema: orJunk(schema),
    outputSchema: orJunk(schema),
    annotations: orJunk(fc.record({ title: junk, readOnlyHint: junk, openWorldHint: junk })),
    icons: orJunk(
      fc.array(fc.record({ src: junk, sizes: junk, theme: junk, mimeType: junk }), { maxLength: 2 }),
    ),
    execution: junk,
    _meta: junk,
  },
  { requiredKeys: ['name'] },
);

/** Every schema within one. */
const schemasIn = (each) => [
  each,
  ...[
    each.items,
    ...Object.values(each.properties ?? {}),
    ...Object.values(each.$defs ?? {}),
    ...(each.anyOf ?? []),
    ...(each.allOf ?? []),
  ]
    .filter((inner) => typeof inner === 'object')
    .flatMap(schemasIn),
];

test.each(['official', 'cursor-vscode'])(
  'the official clients accept every tool of any loose list (as %s)',
  { timeout: 90_000 },
  async (name) => {
    const { bridge, server } = await startRelay({
      capabilities: {
        tools: [],
        resources: [],
        prompts: { listChanged: null },
        logging: [],
        experimental: [],
        completions: null,
      },
    });
    const clients = await officialClients(bridge, name);
    for (const tools of fc.sample(
      fc.uniqueArray(definition, { selector: (tool) => tool.name, minLength: 5, maxLength: 10 }),
      { seed: 15, numRuns: 40 },
    )) {
      server.tools = tools;
      for (const client of clients) {
        const listed = () =>
          client.listTools(undefined, { cacheMode: 'refresh' }).then((result) => result.tools.slice(0, -6));
        await expect.poll(listed).toHaveLength(tools.length);
        const given = await listed();
        const isCursor = name === 'cursor-vscode';
        expect(new Set(given.map((tool) => tool.name)).size).toBe(tools.length);
        expect(
          given.filter(
            (tool) =>
              !/^[\w-]{1,64}$/.test(tool.name) || (isCursor && `mcp_trackily_${tool.name}`.length > 60),
          ),
        ).toEqual([]);
        for (const { inputSchema: root } of given) {
          const dangles = ({ $ref }) =>
            $ref &&
            !$ref
              .split('/')
              .slice(1)
              .reduce((holder, step) => holder?.[step], root);
          const lacksItems = ({ type, items }) => [type].flat().includes('array') && items === undefined;
          expect(
            schemasIn(root).filter((each) => Array.isArray(each) || dangles(each) || lacksItems(each)),
          ).toEqual([]);
          expect(isCursor ? [root.anyOf, root.allOf, root.$ref].filter(Boolean) : []).toEqual([]);
        }
      }
    }
  },
);

test('a result that lacks the structured content that its tool announced is usable', async () => {
  const outputSchema = { type: 'object', properties: { rows: { type: 'array' } }, required: ['rows'] };
  const { bridge } = await startRelay({
    tools: [readTool('get_rows', { outputSchema })],
    on: { 'tools/call': () => textResult('No rows.') },
  });
  for (const client of await officialClients(bridge)) {
    await client.listTools();
    expect((await client.callTool({ name: 'get_rows', arguments: {} })).content[0].text).toBe('No rows.');
  }
});

test('a root anyOf becomes one object for a known host, and requires what all its branches do', async () => {
  const branch = (key, type) => ({
    properties: { period: { type: 'string' }, [key]: { type } },
    required: ['period', key],
  });
  const inputSchema = {
    anyOf: [branch('id', 'integer'), branch('id', 'string'), { $ref: '#/$defs/byName' }],
    $defs: { byName: branch('name', 'string') },
  };
  const { client } = await startRelay({ tools: [readTool('get_row', { inputSchema })] }, 'legacy', {
    name: 'claude-code',
  });
  expect((await firstTool(client)).inputSchema).toEqual({
    type: 'object',
    $defs: inputSchema.$defs,
    properties: {
      period: { type: 'string' },
      id: { anyOf: [{ type: 'integer' }, { type: 'string' }] },
      name: { type: 'string' },
    },
    required: ['period'],
  });
});

test('a name that was shortened for Cursor calls its own tool', async () => {
  const names = ['daily', 'weekly'].map((end) => `get_conversions_by_traffic_source_and_country_${end}`);
  const on = { 'tools/call': ({ params }) => textResult(params.name) };
  const { client } = await startRelay({ tools: names.map((name) => readTool(name)), on }, 'legacy', {
    name: 'cursor-vscode',
  });
  const given = (await client.request('tools/list')).result.tools.slice(0, 2).map(({ name }) => name);
  expect(given.map((name) => `mcp_trackily_${name}`.length)).toEqual([60, 60]);
  expect((await Promise.all(given.map((name) => client.call(name)))).map(textOf)).toEqual(names);
});

test('the read-only hint is the bridge’s own class', async () => {
  const tools = [
    { name: 'list_rows' },
    { name: 'create_row' },
    {
      name: 'purge_rows',
      annotations: { readOnlyHint: true },
      inputSchema: { properties: { confirm_token: {} } },
    },
  ];
  const { client } = await startRelay({ tools });
  const listed = (await client.request('tools/list')).result.tools.slice(0, 3);
  expect(listed.map(({ annotations }) => annotations?.readOnlyHint)).toEqual([true, undefined, false]);
});
