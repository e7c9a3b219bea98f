import { describe, expect, test } from 'vitest';
import { ENVELOPE, outcomeOf, textOf } from '../support/raw-client.ts';
import { readTool, textResult } from '../support/scripted-server.ts';
import { meta, PAIRS, startRelay, toolNames } from './rig.ts';

const APPS = { [meta('ui')]: { mimeTypes: ['text/html;profile=mcp-app'] } };

describe.each(PAIRS)('a %s client on a %s instance', (clientEra, era) => {
  const start = (script = {}) => startRelay({ era, ...script }, clientEra);
  const modernClient = clientEra === 'modern';

  test('opens with the instance’s identity and instructions, and only capabilities that work', async () => {
    const capabilities = { tools: {}, prompts: {}, tasks: {}, extensions: { ...APPS, [meta('tasks')]: {} } };
    const { client } = await start({ capabilities, instructions: 'Réponds en français.' });
    const [{ result }] = client.messages;

    expect(result.instructions).toMatch(/Trackily Bridge.*\n\nRéponds en français\.$/);
    expect(result.capabilities).toEqual({ tools: { listChanged: true }, prompts: {}, extensions: APPS });
    expect(modernClient ? result._meta[meta('serverInfo')] : result.serverInfo).toMatchObject({
      name: 'scripted',
    });
    expect(result).toMatchObject(
      modernClient
        ? { supportedVersions: ['2026-07-28'], resultType: 'complete', ttlMs: 0, cacheScope: 'private' }
        : { protocolVersion: '2025-11-25' },
    );
  });

  test('each side gets its own era’s envelope, and trace keys pass both ways', async () => {
    const trace = { traceparent: '00-ab-cd-01', tracestate: 'a=b', baggage: 'c=d', 'com.example/x': [1] };
    const { client, server } = await start({ on: { 'tools/call': () => ({ content: [], _meta: trace }) } });
    const { result } = await client.call('get_echo', {}, { _meta: trace });

    const envelope = {
      ...ENVELOPE,
      [meta('clientCapabilities')]: { elicitation: { form: {}, url: {} } },
    };
    const [{ params, headers }] = server.received('tools/call');
    expect(params._meta).toEqual(era === 'modern' ? { ...trace, ...envelope } : trace);
    expect(headers['mcp-protocol-version']).toBe(era === 'modern' ? '2026-07-28' : '2025-11-25');
    const identity = { [meta('serverInfo')]: { name: 'scripted', version: '1' } };
    expect(result).toEqual(
      modernClient
        ? { content: [], resultType: 'complete', _meta: { ...trace, ...identity } }
        : { content: [], _meta: trace },
    );
    const listed = Object.keys((await client.request('tools/list')).result);
    expect(listed.toSorted()).toEqual(
      modernClient ? ['_meta', 'cacheScope', 'resultType', 'tools', 'ttlMs'] : ['tools'],
    );
  });

  test('error codes mean to the client what the instance meant', async () => {
    const fail = (received) => received.fail(Number(received.params.uri), 'No.', { data: { why: 1 } });
    const { client } = await start({ on: { 'resources/read': fail } });
    const errorFor = async (code) => (await client.request('resources/read', { uri: String(code) })).error;

    expect(await errorFor(-32602)).toEqual({ code: -32602, message: 'No.', data: { why: 1 } });
    expect((await errorFor(-32002)).code).toBe(modernClient ? -32602 : -32002);
    expect((await errorFor(-32020)).code).toBe(!modernClient && era === 'legacy' ? -32020 : -31001);
    expect((await errorFor(-32021)).code).toBe(modernClient && era === 'legacy' ? -31001 : -32021);
    expect((await client.request('no/such-method')).error.code).toBe(-32601);
    expect((await client.request('ping')).error?.code).toBe(modernClient ? -32601 : undefined);
  });

  test('a client gets the logs at or above its own level', async () => {
    const chatter = (received) => {
      for (const level of ['debug', 'warning', 'error'])
        received.notify('notifications/message', { level, data: 1 });
      return textResult('Done');
    };
    const on = { 'tools/call': chatter, 'logging/setLevel': () => ({}) };
    const { client, server } = await start({ capabilities: { tools: {}, logging: {} }, on });
    const callAt = async (level) => {
      if (modernClient) return client.call('get_echo', {}, { _meta: { [meta('logLevel')]: level } });
      const set = await client.request('logging/setLevel', { level });
      return set.error ? set : client.call('get_echo');
    };
    const levels = () => client.notifications('notifications/message').map(({ params }) => params.level);

    await callAt('warning');
    expect(levels()).toEqual(['warning', 'error']);
    expect(
      era === 'modern'
        ? server.received('tools/call')[0].params._meta[meta('logLevel')]
        : server.received('logging/setLevel')[0].params.level,
    ).toBe('warning');
    expect((await callAt('loud')).error.code).toBe(-32602);
    // A legacy level lasts; a modern request without one gets no logs.
    await client.call('get_echo');
    expect(levels()).toHaveLength(modernClient ? 2 : 4);
  });

  test('a cancellation reaches the instance in its own form, and the request gets nothing more', async () => {
    const { client, server } = await start({ on: { 'prompts/get': (received) => received.stream() } });
    const { id } = client.request('prompts/get', { name: 'slow' });
    await expect.poll(() => server.received('prompts/get')).toHaveLength(1);
    client.cancel(id);

    const [stalled] = server.received('prompts/get');
    const cancelled = () => server.received('notifications/cancelled').map(({ params }) => params.requestId);
    await expect.poll(() => stalled.aborted).toBe(true);
    await client.call('get_echo');
    await expect.poll(cancelled).toEqual(era === 'legacy' ? [stalled.message.id] : []);
    expect(client.messages.filter((message) => message.id === id)).toEqual([]);
  });

  test('two clients with the same progress token each get their own rising progress', async () => {
    const count = (received) => {
      const { progressToken } = received.params._meta;
      for (const progress of received.params.arguments.steps) {
        received.notify('notifications/progress', { progressToken, progress });
      }
      return textResult('Done');
    };
    const { client, bridge } = await start({ on: { 'tools/call': count } });
    const other = await bridge.connect(clientEra);
    const beside = { _meta: { progressToken: 'same' } };
    await Promise.all([
      client.call('get_echo', { steps: [0, 2, 1, 2, 2.5] }, beside),
      other.call('get_echo', { steps: [7] }, beside),
    ]);

    const seen = (host) => host.notifications('notifications/progress').map(({ params }) => params);
    expect(seen(client)).toEqual([0, 2, 2.5].map((progress) => ({ progress, progressToken: 'same' })));
    expect(seen(other)).toEqual([{ progress: 7, progressToken: 'same' }]);
  });

  test('tools come in one page, and other lists keep their cursors, the empty one included', async () => {
    const paged = (member, item) => (received) => {
      const page = [undefined, '', 'é=='].indexOf(received.params.cursor);
      return { [member]: [item(`get_${page}`)], nextCursor: ['', 'é=='][page] };
    };
    const on = {
      'tools/list': paged('tools', readTool),
      'prompts/list': paged('prompts', (name) => ({ name })),
    };
    const { client } = await start({ on });

    expect(await toolNames(client)).toEqual(['get_0', 'get_1', 'get_2']);
    expect((await client.request('prompts/list')).result).toMatchObject({ nextCursor: '' });
    expect((await client.request('prompts/list', { cursor: '' })).result).toMatchObject({
      prompts: [{ name: 'get_1' }],
      nextCursor: 'é==',
    });
  });

  test('structured output that is not an object reaches a legacy client as text, and no client gets a schema for it', async () => {
    const tools = [
      readTool('get_rows', { outputSchema: { type: 'array' } }),
      readTool('get_row', { outputSchema: { type: 'object' } }),
    ];
    const echo = ({ params }) => ({ content: [], structuredContent: params.arguments.value });
    const { client } = await start({ tools, on: { 'tools/call': echo } });
    const [rows, row] = (await client.request('tools/list')).result.tools;
    const bare = await client.call('get_rows', { value: [1] });

    expect([rows.outputSchema, row.outputSchema]).toEqual([undefined, undefined]);
    expect([bare.result.structuredContent, textOf(bare)]).toEqual(
      modernClient ? [[1], ''] : [undefined, '[1]'],
    );
    expect((await client.call('get_row', { value: { a: 1 } })).result.structuredContent).toEqual({ a: 1 });
  });

  test('an instance that shows its Apps only to clients that declare them shows them', async () => {
    const ui = { ui: { resourceUri: 'ui://chart' } };
    const { server, bridge } = await start();
    const declares = ({ params }) =>
      (params._meta?.[meta('clientCapabilities')] ?? server.received('initialize').at(-1).params.capabilities)
        .extensions?.[meta('ui')];
    server.on['tools/list'] = (received) => ({
      tools: [readTool('get_chart', declares(received) && { _meta: ui })],
    });
    server.on['resources/read'] = (received) => ({
      contents: declares(received) ? [{ uri: 'ui://chart', _meta: ui }] : [],
    });
    const capabilities = { extensions: APPS };
    const host = bridge.launch(clientEra);
    if (!modernClient) await host.request('initialize', { protocolVersion: '2025-11-25', capabilities });
    const _meta = modernClient ? { [meta('clientCapabilities')]: capabilities } : undefined;

    await expect
      .poll(async () => (await host.request('tools/list', { _meta })).result.tools[0]._meta)
      .toEqual(ui);
    expect(
      (await host.request('resources/read', { uri: 'ui://chart', _meta })).result.contents[0]._meta,
    ).toEqual(ui);
  });
});

test('each modern request is checked by itself, and a probe may be followed by initialize', async () => {
  const { bridge } = await startRelay({});
  const host = bridge.launch();
  const list = async (_meta) => host.request('tools/list', { _meta });

  expect((await host.request('server/discover', { _meta: ENVELOPE })).result.resultType).toBe('complete');
  expect((await list(undefined)).error.code).toBe(-32602);
  expect((await list({ [meta('protocolVersion')]: '2026-07-28' })).error.code).toBe(-32602);
  expect((await list({ ...ENVELOPE, [meta('protocolVersion')]: '2030-01-01' })).error).toMatchObject({
    code: -32022,
    data: { supported: ['2026-07-28'], requested: '2030-01-01' },
  });
  expect((await host.open({ version: '2025-06-18' })).result.protocolVersion).toBe('2025-06-18');
  expect(await toolNames(host)).toEqual(['get_echo']);
  expect((await bridge.launch().open({ version: '1999-01-01' })).result.protocolVersion).toBe('2025-11-25');
});

test('a 2025-03-26 client gets resource links as text, in results and prompts', async () => {
  const link = { type: 'resource_link', uri: 'trackily://campaign/1', name: 'FR Nutra' };
  const on = {
    'tools/call': () => ({ content: [link] }),
    'prompts/get': () => ({ messages: [{ role: 'user', content: link }] }),
  };
  const { client } = await startRelay({ on }, 'legacy', { version: '2025-03-26' });
  const asText = { type: 'text', text: 'FR Nutra: trackily://campaign/1' };

  expect((await client.call('get_echo')).result.content).toEqual([asText]);
  expect((await client.request('prompts/get', { name: 'p' })).result.messages).toEqual([
    { role: 'user', content: asText },
  ]);
});

test('a kind of result that the bridge does not know is never taken for a complete one', async () => {
  const { client, server } = await startRelay({ era: 'modern' });
  await client.call('get_echo');
  server.on['tools/call'] = server.on['tools/list'] = () => ({ resultType: 'task' });

  expect(outcomeOf(await client.call('get_echo'))).toBe('unreachable');
  expect([await toolNames(client), await toolNames(client)]).toEqual([['get_echo'], ['get_echo']]);
});
