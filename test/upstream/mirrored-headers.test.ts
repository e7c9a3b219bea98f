import { expect, test } from 'vitest';
import { startRelay, toolNames } from '../relay/rig.ts';
import { textOf } from '../support/raw-client.ts';
import { readTool, textResult } from '../support/scripted-server.ts';

const mirrored = (type, header) => ({ type, 'x-mcp-header': header });
const toolWith = (name, properties, more = {}) =>
  readTool(name, { inputSchema: { type: 'object', properties }, ...more });
const wrapped = (text) => `=?base64?${Buffer.from(text).toString('base64')}?=`;
const mcpHeaders = ({ headers }) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => /^mcp-(?:method|name|param)/.test(name)));

const stats = toolWith('get_stats', {
  country: mirrored('string', 'Country'),
  note: mirrored('string', 'Note'),
  filter: {
    type: 'object',
    properties: { days: mirrored('integer', 'Days'), live: mirrored('boolean', 'Live') },
  },
});

test('a modern instance gets the method, name and marked arguments as headers, though no client listed', async () => {
  const { client, server } = await startRelay({ era: 'modern', tools: [stats] });
  await client.call('get_stats', { country: 'Côte\r\nX: 1', note: null, filter: { days: 7, live: false } });
  await client.call('get_stats', { country: 'FR', note: '=?base64?eA==?=' });
  await client.request('resources/read', { uri: 'trackily://offre/été' });
  await client.request('prompts/get', { name: 'brief' });

  const call = { 'mcp-method': 'tools/call', 'mcp-name': 'get_stats' };
  expect(['tools/call', 'resources/read', 'prompts/get'].flatMap(server.received).map(mcpHeaders)).toEqual([
    {
      ...call,
      'mcp-param-country': wrapped('Côte\r\nX: 1'),
      'mcp-param-days': '7',
      'mcp-param-live': 'false',
    },
    { ...call, 'mcp-param-country': 'FR', 'mcp-param-note': wrapped('=?base64?eA==?=') },
    { 'mcp-method': 'resources/read', 'mcp-name': wrapped('trackily://offre/été') },
    { 'mcp-method': 'prompts/get', 'mcp-name': 'brief' },
  ]);
});

test('a legacy instance gets none', async () => {
  const { client, server } = await startRelay({ tools: [stats] });
  await client.call('get_stats', { country: 'FR' });

  expect(server.received('tools/call').map(mcpHeaders)).toEqual([{}]);
});

test('a tool that marks an argument outside plain properties is left out, and the others stay', async () => {
  const marked = { type: 'object', properties: { a: mirrored('string', 'A') } };
  const tools = [
    toolWith('get_under_items', { rows: { type: 'array', items: marked } }),
    toolWith('get_under_one_of', { choice: { oneOf: [marked] } }),
    toolWith('get_with_it_as_data', { 'x-mcp-header': { type: 'object', default: marked } }),
  ];
  const { client } = await startRelay({ era: 'modern', tools });

  expect(await toolNames(client)).toEqual(['get_with_it_as_data']);
});

test.each([
  ['is sent again with the headers of the new list', {}, 'FR', 2],
  [
    'is not sent again if the tool has become destructive',
    { annotations: { destructiveHint: true } },
    undefined,
    1,
  ],
])('a call refused for its headers %s', async (_, more, answer, sent) => {
  const check = (received) => {
    const country = received.headers['mcp-param-country'];
    return country ? textResult(country) : received.fail(-32020, 'Header mismatch', { status: 400 });
  };
  const { client, server } = await startRelay({
    era: 'modern',
    tools: [readTool('get_stats')],
    on: { 'tools/call': check },
  });
  await toolNames(client);
  server.tools = [{ ...stats, ...more }];
  const reply = await client.call('get_stats', { country: 'FR' });

  expect(reply.result && textOf(reply)).toBe(answer);
  expect(server.received('tools/call')).toHaveLength(sent);
});
