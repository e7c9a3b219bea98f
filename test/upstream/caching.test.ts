import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startRelay, toolNames } from '../relay/rig.ts';
import { outcomeOf } from '../support/raw-client.ts';
import { readTool } from '../support/scripted-server.ts';

const HOUR = 3_600_000;
const read = async (client, uri = 'x://a') => (await client.request('resources/read', { uri })).result;

/** Each read gives a new edition, so an old one shows that the cache answered. */
async function startCounting(hints, script = {}) {
  let edition = 0;
  const on = { 'resources/read': () => ({ contents: [], edition: ++edition, ...hints }) };
  return startRelay({ era: 'modern', ...script, on }, 'modern');
}

test('a result is shared by clients for its ttlMs, by its params, with the time that remains', async () => {
  const { client, bridge } = await startCounting({ ttlMs: HOUR, cacheScope: 'public' });
  await read(client);
  await sleep(5);
  const again = await read(client);

  expect(again).toMatchObject({ edition: 1, cacheScope: 'public' });
  expect(again.ttlMs).toBeLessThan(HOUR);
  expect(await read(await bridge.connect())).toEqual({ contents: [], edition: 1 });
  expect((await read(client, 'x://b')).edition).toBe(2);
});

test.each([undefined, 0, -5, 20])('a result with a ttlMs of %s is soon fetched again', async (ttlMs) => {
  const { client } = await startCounting({ ttlMs });
  await read(client);
  await sleep(30);

  expect(await read(client)).toMatchObject({
    edition: 2,
    ttlMs: ttlMs > 0 ? ttlMs : 0,
    cacheScope: 'private',
  });
});

test('a change made through the bridge, or announced by the instance, empties the cache', async () => {
  const tools = [readTool('get_echo'), { name: 'rename_thing', inputSchema: {} }];
  const { client, server } = await startCounting({ ttlMs: HOUR }, { tools });
  await read(client);
  await client.call('get_echo');
  expect((await read(client)).edition).toBe(1);

  await client.call('rename_thing', { id: 1, name: 'A' });
  expect((await read(client)).edition).toBe(2);

  server.on['tools/call'] = (received) =>
    received.notify('notifications/resources/updated', { uri: 'x://a' }) && {};
  await client.call('get_echo');
  expect((await read(client)).edition).toBe(3);
});

test('a method that the bridge does not know may be a change, and empties the cache too', async () => {
  const { client, server } = await startCounting({ ttlMs: HOUR });
  server.on['things/rename'] = () => ({});
  await read(client);
  await client.request('things/rename');

  expect((await read(client)).edition).toBe(2);
});

test('a result that was on its way when a change was announced is not kept', async () => {
  const { client, server } = await startCounting({ ttlMs: HOUR });
  const answer = server.on['resources/read'];
  server.on['resources/read'] = (received) =>
    received.notify('notifications/resources/updated', { uri: 'x://a' }) && answer(received);

  expect([(await read(client)).edition, (await read(client)).edition]).toEqual([1, 2]);
});

test('a result that took a second round is not kept', async () => {
  const { client, server } = await startCounting({ ttlMs: HOUR });
  const answer = server.on['resources/read'];
  server.on['resources/read'] = (received) =>
    received.params.requestState ? answer(received) : { resultType: 'input_required', requestState: 's' };

  expect([(await read(client)).edition, (await read(client)).edition]).toEqual([1, 2]);
});

test('the tool list is kept for its ttlMs, and without one is fetched for each request', async () => {
  const { client, server } = await startRelay({ era: 'modern' });
  await toolNames(client);
  server.on['tools/list'] = () => ({ tools: [readTool('get_new')], ttlMs: HOUR });
  expect(await toolNames(client)).toEqual(['get_new']);

  server.on['tools/list'] = () => ({ tools: [] });
  expect(await toolNames(client)).toEqual(['get_new']);
});

test('nothing that one token was shown is served under the next, even while the instance fails', async () => {
  const { client, server, bridge, instance } = await startCounting({ ttlMs: HOUR });
  server.on['prompts/list'] = () => ({ prompts: [{ name: 'for-admins' }] });
  await client.request('prompts/list');
  await read(client);
  server.on['prompts/list'] = (received) => received.send('', 403);
  expect((await client.request('prompts/list')).result.prompts).toEqual([{ name: 'for-admins' }]);

  await bridge.run('instances.replaceToken', { instanceId: instance.id, token: 'another-token-0123456789' });

  expect((await read(client)).edition).toBe(2);
  expect(server.received('resources/read').at(-1).headers.authorization).toBe(
    'Bearer another-token-0123456789',
  );
  expect(outcomeOf(await client.request('prompts/list'))).toBe('forbidden');
});

test('an instance that announces a change with every listing still gets its tools listed', async () => {
  const { client, server } = await startRelay({
    capabilities: { tools: { listChanged: true } },
    on: { GET: (get) => get.stream() },
  });
  await expect.poll(() => server.received('GET')).toHaveLength(1);
  server.on['tools/list'] = async () => {
    server.received('GET')[0].notify('notifications/tools/list_changed');
    await sleep(20);
    return { tools: [readTool('get_new')] };
  };

  await expect.poll(() => toolNames(client)).toEqual(['get_new']);
  expect((await client.call('get_new')).result.isError).toBeUndefined();
});
