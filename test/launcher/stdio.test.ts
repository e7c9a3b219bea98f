import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBridge, startClient } from '../support/bridge.ts';
import { stayAway } from '../support/person.ts';
import { ENVELOPE, outcomeOf, textOf } from '../support/raw-client.ts';
import { connected, stall } from '../support/tracker.ts';

const echo = (id, args = {}) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'get_echo', arguments: args } });

test('each bad line gets a reply that names its fault, and the next call works', async () => {
  const { client, server } = await connected(startBridge());
  const faults = [
    ['hello', undefined, -32700, 'not valid JSON'],
    ['{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{', 7, -32700, 'not valid JSON'],
    ['42', undefined, -32600, 'not a JSON object'],
    ['[]', undefined, -32600, 'a batch holds 1 to 256'],
    ['{"jsonrpc":"2.0","id":"a"}', 'a', -32600, 'no method'],
    ['{"jsonrpc":"2.0","id":null,"method":"ping"}', undefined, -32600, 'its id'],
    ['{"jsonrpc":"2.0","id":8,"method":"ping","params":[1]}', 8, -32602, 'its params'],
  ];
  for (const [line, id, code, cause] of faults) {
    expect((await client.requestLine(line, id)).error).toEqual({
      code,
      message: expect.stringContaining(cause),
    });
  }
  client.child.stdin.write('\n  \r\n{"jsonrpc":"2.0","id":3,"result":{}}\n');

  expect(textOf(await client.call('get_echo', { a: 1 }))).toBe('{"a":1}');
  expect(client.messages).toHaveLength(faults.length + 2);
  expect(server.received('tools/call')).toHaveLength(1);
  expect(client.stderr).toBe('');
});

test('a byte order mark, CRLF, or a line that comes a byte at a time changes nothing', async () => {
  const { client } = await connected(startBridge());
  expect(textOf(await client.requestLine(`\ufeff${echo('bom', { a: 'é' })}\r`, 'bom'))).toBe('{"a":"é"}');

  for (const byte of Buffer.from(echo('slow', { a: 'é😀' }))) {
    await new Promise((written) => client.child.stdin.write(Buffer.of(byte), written));
  }
  expect(textOf(await client.requestLine('', 'slow'))).toBe('{"a":"é😀"}');
});

test('a client whose name is not text is still served', async () => {
  const { app } = await connected(startBridge());
  const client = app.launch();
  await client.open({ name: { toString: 1 } });
  expect(textOf(await client.call('get_echo'))).toBe('{}');
});

test('a batch gets one array, in order, with nothing for its notifications', async () => {
  const { client } = await connected(startBridge());
  const notice = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
  const replies = await client.requestLine(`[${echo('a', { n: 1 })},${notice},5,${echo('b', { n: 2 })}]`);

  expect(replies.map((reply) => reply.id)).toEqual(['a', undefined, 'b']);
  expect([textOf(replies[0]), replies[1].error.code, textOf(replies[2])]).toEqual([
    '{"n":1}',
    -32600,
    '{"n":2}',
  ]);
});

test('an 11 MB request is relayed whole', async () => {
  const { client } = await connected(startBridge());
  const args = { html: 'é<p>'.repeat(2_200_000) };
  expect(textOf(await client.call('get_echo', args)) === JSON.stringify(args)).toBe(true);
  expect(textOf(await client.call('get_echo'))).toBe('{}');
});

test('an id in use is refused, and a cancelled one can be used again without getting the old reply', async () => {
  const { client, server } = await connected(startBridge());
  server.answerNext(stall);
  void client.requestLine(echo('x', { turn: 1 }), 'x');
  await expect.poll(() => server.calls('get_echo')).toHaveLength(1);
  expect((await client.requestLine(echo('x', { turn: 2 }), 'x')).error.message).toContain('has this id');

  client.cancel('x');
  expect(textOf(await client.requestLine(echo('x', { turn: 3 }), 'x'))).toBe('{"turn":3}');
  await expect.poll(() => server.calls('get_echo')[0].aborted).toBe(true);
});

test('server/discover and then initialize are both answered on one pipe', async () => {
  const { app } = await connected(startBridge());
  const client = app.launch();
  expect((await client.request('server/discover', { _meta: ENVELOPE })).result.supportedVersions).toEqual([
    '2026-07-28',
  ]);
  expect((await client.open({ version: '2025-06-18' })).result.protocolVersion).toBe('2025-06-18');
});

test('two copies that use the same ids get only their own replies, though a third dies mid-handshake', async () => {
  const { app, client: first } = await connected(startBridge());
  const [doomed, second] = [app.launch(), await app.connect()];
  void doomed.open();
  doomed.child.kill('SIGKILL');

  const turns = Array.from({ length: 20 }, (_, turn) => turn);
  const answers = [first, second].map((client, who) =>
    Promise.all(turns.map(async (turn) => JSON.parse(textOf(await client.call('get_echo', { who, turn }))))),
  );
  expect(await Promise.all(answers)).toEqual([0, 1].map((who) => turns.map((turn) => ({ who, turn }))));
  expect([first.messages.length, second.messages.length]).toEqual([21, 21]);
});

test.skipIf(process.platform === 'win32')(
  'it runs from a path with spaces and accents, with a broken node first on PATH',
  async () => {
    const { app } = await connected(startBridge());
    const folder = join(app.home, 'Mes données (été)');
    mkdirSync(folder);
    copyFileSync('dist/launcher.cjs', join(folder, 'launcher.cjs'));
    writeFileSync(join(folder, 'node'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    const args = [
      '-i',
      `PATH=${folder}`,
      process.execPath,
      join(folder, 'launcher.cjs'),
      '--profile',
      app.profile,
    ];
    const client = startClient({ command: '/usr/bin/env', args });

    await client.open();
    expect(textOf(await client.call('get_echo', { a: 1 }))).toBe('{"a":1}');
  },
);

test('at the end of stdin, what was piped in is answered whole, even with no last newline', async () => {
  const { client } = await connected(startBridge());
  await client.call('get_echo');
  const args = { text: 'x'.repeat(300_000) };
  client.child.stdin.end(echo('last', args));

  expect(await once(client.child, 'close')).toEqual([0, null]);
  expect(textOf(client.messages.at(-1))).toBe(JSON.stringify(args));
});

test('the end of stdin closes an open prompt, and a stalled call does not keep the launcher alive', async () => {
  const { app, client, server } = await connected(startBridge());
  app.person.onApproval = stayAway;
  server.answerNext(stall);
  void client.call('get_echo');
  void client.call('delete_note');
  await expect.poll(() => app.person.approvals).toHaveLength(1);
  await client.close();

  expect(client.child.exitCode).toBe(0);
  await expect.poll(async () => (await app.run('state')).waiting).toBe(0);
  expect(server.calls('delete_note')).toEqual([]);
});

test('an unknown instance still shakes hands and says what is wrong, and works once it is added', async () => {
  const { app, server } = await connected(startBridge());
  const client = app.launch('legacy', 'second');
  expect((await client.open()).result.capabilities.tools).toEqual({ listChanged: true });
  expect((await client.request('tools/list')).error.message).toContain(
    '("second") that Trackily Bridge does not have',
  );
  expect(outcomeOf(await client.call('get_echo'))).toBe('blocked');

  await app.add(server, { name: 'second' });
  expect(textOf(await client.call('get_echo'))).toBe('{}');
  expect(client.notifications('notifications/tools/list_changed')).toHaveLength(1);
});
