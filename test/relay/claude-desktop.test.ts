import { expect, test } from 'vitest';
import { textOf } from '../support/raw-client.ts';
import { readTool, textResult } from '../support/scripted-server.ts';
import { startRelay, toolNames } from './rig.ts';

const asClaude = (script) => startRelay(script, 'legacy', { name: 'claude-ai' });
const TOOLS_CHANGED = 'notifications/tools/list_changed';

test('every tool has a name that Claude Desktop accepts, and that calls the right tool', async () => {
  const names = ['assets.list', 'a.b', 'a/b', 'a_b', 'trackily_guide', 'état', `get_${'x'.repeat(80)}`];
  const on = { 'tools/call': ({ params }) => textResult(params.name) };
  const { client } = await asClaude({ tools: names.map((name) => readTool(name)), on });
  const given = (await client.request('tools/list')).result.tools.map(({ name }) => name);

  expect(given.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
  expect(new Set(given).size).toBe(given.length);
  expect(given[0]).toBe('assets_list');
  const called = await Promise.all(given.slice(0, names.length).map((name) => client.call(name)));
  expect(called.map(textOf)).toEqual(names);
});

test('a result over 1 MB becomes advice for Claude Desktop, and reaches other hosts whole', async () => {
  const on = { 'tools/call': ({ params }) => textResult('é'.repeat(params.arguments.length)) };
  const { client, bridge } = await asClaude({ on });
  const refused = await client.call('get_echo', { length: 600_000 });

  expect(refused.result.isError).toBe(true);
  expect(textOf(refused)).toMatch(/The call ran.*1\.2 MB.*ask for less/);
  expect(textOf(await client.call('get_echo', { length: 499_000 }))).toHaveLength(499_000);
  expect(textOf(await (await bridge.connect()).call('get_echo', { length: 600_000 }))).toHaveLength(600_000);
});

test('trackily_guide lists a repeated page once, and says when a page could not be had', async () => {
  const on = {
    'resources/list': () => ({ resources: [{ uri: 'x://one', name: 'One' }], nextCursor: '' }),
    'resources/templates/list': (received) =>
      received.params.cursor
        ? received.fail(-32603, 'Busy')
        : { resourceTemplates: [{ uriTemplate: 'x://{id}', name: 'Any' }], nextCursor: '2' },
  };
  const { client } = await asClaude({ on });
  const lines = textOf(await client.call('trackily_guide')).split('\n');
  expect(lines.filter((line) => /^- [x(]/.test(line))).toEqual([
    '- x://one: One',
    '- x://{id}: Any',
    '- (and more)',
  ]);
});

test('trackily_guide gives the instructions and every page of resources', async () => {
  const on = {
    'resources/list': ({ params }) =>
      params.cursor
        ? { resources: [{ uri: 'x://two', name: 'Two' }] }
        : { resources: [{ uri: 'x://one', name: 'One', description: 'The first' }], nextCursor: 'next' },
    'resources/templates/list': () => ({
      resourceTemplates: [{ uriTemplate: 'x://campaign/{id}', name: 'Campaign' }],
    }),
  };
  const { client, server } = await asClaude({ instructions: '« mes stats » : lis x://one', on });
  const guide = textOf(await client.call('trackily_guide'));

  expect(guide).toMatch(/\n« mes stats » : lis x:\/\/one/);
  expect(guide.split('\n').slice(-3)).toEqual([
    '- x://one: One. The first',
    '- x://two: Two',
    '- x://campaign/{id}: Campaign',
  ]);
  await server.stop();
  expect(textOf(await client.call('trackily_guide'))).toContain('x://one: One');
});

test('trackily_read_resource gives text and binary contents, and says what to do about a missing one', async () => {
  const picture = { uri: 'x://one', mimeType: 'image/png', blob: 'AAAA' };
  const on = {
    'resources/read': (received) =>
      received.params.uri === 'x://one'
        ? { contents: [{ uri: 'x://one', text: '{"id":123456789012345678}' }, picture] }
        : received.fail(-32002, 'Resource not found'),
  };
  const { client, server } = await asClaude({ on });
  const read = (uri) => client.call('trackily_read_resource', { uri });

  expect((await read('x://one')).result.content).toEqual([
    { type: 'text', text: '{"id":123456789012345678}' },
    { type: 'resource', resource: picture },
  ]);
  expect(textOf(await read('x://none'))).toMatch(/Resource not found.*trackily_guide/);
  expect((await read(7)).result.isError).toBe(true);
  expect(server.received('tools/call')).toEqual([]);
});

test.each([false, true])(
  'when the tools change, hosts are told, and only Claude Desktop still needs a restart (app restarted: %s)',
  async (restarted) => {
    const {
      client: claude,
      bridge,
      instance,
    } = await asClaude({ tools: [readTool('get_a'), readTool('get_b')] });
    const other = await bridge.connect('legacy', { name: 'cursor-vscode' });
    const stale = async () =>
      Object.fromEntries(
        (await bridge.run('state')).instances[0].clients.map(({ app, staleTools }) => [app, staleTools]),
      );
    const setRule = (rule) =>
      bridge.run('tools.setRule', { instanceId: instance.id, tools: ['get_b'], rule });
    await Promise.all([claude, other].map(toolNames));
    if (restarted) await bridge.restart();
    await Promise.all([claude, other].map((host) => host.call('get_a')));
    expect(await stale()).toEqual({ 'Claude Desktop': false, Cursor: false });
    expect(claude.notifications(TOOLS_CHANGED)).toEqual([]);

    await setRule('block');
    for (const host of [claude, other]) {
      await expect.poll(() => host.notifications(TOOLS_CHANGED)).toHaveLength(1);
      expect(await toolNames(host)).toEqual(['get_a']);
    }
    expect(await stale()).toEqual({ 'Claude Desktop': true, Cursor: false });

    await setRule('default');
    expect(await stale()).toEqual({ 'Claude Desktop': false, Cursor: true });
  },
);
