import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FRAME, LINK_VERSION } from '../../bridge/link/frames.ts';
import { readRunFile, runFilePath } from '../../bridge/link/run-files.ts';
import { startBridge } from '../support/bridge.ts';
import { stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';
import { connected } from '../support/tracker.ts';

/** A caller on the test's own app's socket, which says hello with `changes` to a launcher's. */
function dial(profile: string, changes = {}) {
  const { address, clientKey } = readRunFile(profile, 'link');
  const socket = connect(address);
  const lines: string[] = [];
  createInterface(socket)
    .on('line', (line) => lines.push(line))
    .on('error', () => undefined);
  socket.write(
    `H0 ${JSON.stringify({ version: LINK_VERSION, key: clientKey, instance: 'trackily', ...changes })}\n`,
  );
  onTestFinished(() => void socket.destroy());
  return { socket, lines, closed: new Promise((resolve) => socket.once('close', resolve)) };
}

const OPENING = 'Q7 {"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}\n';
const callFrame = (name: string) => `Q1 {"id":1,"method":"tools/call","params":{"name":"${name}"}}\n`;

test.skipIf(process.platform === 'win32')(
  'only its owner can reach the socket or read the keys, which are new at each start',
  async () => {
    const app = await startBridge();
    const before = readRunFile(app.profile, 'link');
    await app.restart();
    const { address, clientKey, appKey } = readRunFile(app.profile, 'link');

    const modes = [dirname(address), runFilePath(app.profile, 'link')].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600]);
    expect(new Set([before.clientKey, before.appKey, clientKey, appKey]).size).toBe(4);
  },
);

test('a caller without the key hears nothing and runs nothing', async () => {
  const { app, server } = await connected(startBridge());
  for (const key of ['0'.repeat(64), '', null, readRunFile(app.profile, 'link').appKey]) {
    const { socket, lines, closed } = dial(app.profile, { key });
    socket.write(OPENING + callFrame('get_echo'));
    await closed;
    expect(lines).toEqual([]);
  }
  expect(server.received('tools/call')).toEqual([]);
});

test('a launcher of another version is told to restart, and is not served', async () => {
  const { app, server } = await connected(startBridge());
  const { socket, lines, closed } = dial(app.profile, { version: LINK_VERSION + 1 });
  socket.write(OPENING + callFrame('get_echo'));
  await closed;
  expect(lines).toEqual([expect.stringContaining('must be restarted')]);
  expect(server.received('tools/call')).toEqual([]);
});

test('a launcher sends no request to a listener that does not know the app’s key', async () => {
  const app = await startBridge();
  const link = readRunFile(app.profile, 'link');
  await app.engine.stop({ deliberate: true });
  let heard = '';
  const listener = createServer((socket) => {
    socket.on('data', (chunk) => (heard += chunk)).on('error', () => undefined);
    socket.write(
      `H0 ${JSON.stringify({ version: LINK_VERSION, key: link.clientKey })}\nR1 {"id":0,"result":{}}\n`,
    );
  });
  await once(listener.listen(link.address), 'listening');
  onTestFinished(() => void listener.close());
  writeFileSync(runFilePath(app.profile, 'link'), JSON.stringify(link));

  expect(outcomeOf(await app.launch().call('create_note'))).toBe('app-not-running');
  await expect.poll(() => heard).toContain('H0 ');
  expect(heard).not.toContain('create_note');
});

test('the socket offers no operation that loosens a rule or replaces an instance', async () => {
  const { app, instance } = await connected(startBridge());
  const { socket, lines } = dial(app.profile, { instance: undefined });
  const names = [
    'tools.setRule',
    'tools.setGroupRule',
    'tools.trustPreview',
    'missed.review',
    'instances.setMode',
    'instances.replaceToken',
    'instances.remove',
    'pause',
    'constructor',
  ];
  for (const name of names)
    socket.write(`Q1 ${JSON.stringify({ name, input: { instanceId: instance.id } })}\n`);

  await expect.poll(() => lines).toHaveLength(names.length + 1);
  expect(lines.slice(1)).toEqual(names.map(() => expect.stringContaining('only available in the window')));
});

test('previews that wait together for a slow launcher all leave once it has noted them', async () => {
  const tools = [{ name: 'pause_row', inputSchema: { properties: { confirm_token: { type: 'string' } } } }];
  const on = {
    'tools/call': () => textResult('{"requires_confirmation":true,"confirm_token":"ticket-7f3a9c21"}'),
  };
  const { app, server } = await connected(startBridge(), { name: 'Trackily', tools, on });
  const { socket, lines } = dial(app.profile);
  const calls = [1, 2, 3].map((id) => ({ name: 'pause_row', arguments: { id } }));
  const params = { name: 'trackily_batch', arguments: { calls } };
  socket.write(`${OPENING}Q1 ${JSON.stringify({ id: 1, method: 'tools/call', params })}\n`);
  for (const announced of [1, 3]) {
    await expect
      .poll(() => lines.filter((line) => line.startsWith(`${FRAME.sending}1`)))
      .toHaveLength(announced);
    socket.write(`${FRAME.noted}1 \n`.repeat(announced === 1 ? 1 : 2));
  }
  await expect.poll(() => server.calls('pause_row')).toHaveLength(3);
});

test('whatever frames a launcher sends, they approve nothing and disturb nobody else', async () => {
  const { app, client, server } = await connected(startBridge());
  const errors = vi.spyOn(console, 'error');
  app.person.onApproval = stayAway;
  const method = fc.constantFrom(
    'initialize',
    'tools/call',
    'tools/list',
    'resources/subscribe',
    'subscriptions/listen',
    'notifications/x',
  );
  const params = fc.oneof(
    fc.jsonValue(),
    fc.record({ name: fc.constant('delete_note'), arguments: fc.jsonValue(), _meta: fc.jsonValue() }),
  );
  const message = fc.record({ id: fc.oneof(fc.nat(), fc.jsonValue()), method, params }, { requiredKeys: [] });
  const frame = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc
      .tuple(
        fc.constantFrom(...Object.values(FRAME)),
        fc.constantFrom(0, 1, 2, -1, 'x', ''),
        fc.oneof(message, fc.jsonValue()),
      )
      .map(([kind, number, payload]) => `${kind}${number} ${JSON.stringify(payload)}`),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(frame, { maxLength: 40, size: 'max' }), async (frames) => {
      const { socket, lines } = dial(app.profile);
      const heard = (start) =>
        vi.waitUntil(() => lines.some((line) => line.startsWith(start)), { timeout: 10_000, interval: 1 });
      socket.write(OPENING + callFrame('delete_note'));
      await heard(`${FRAME.waiting}1 `);
      socket.write(`${[...frames, 'Q999 {"id":1,"method":"ping"}'].join('\n')}\n`);
      await heard('R999 ');
      socket.destroy();
    }),
    { seed: 7, numRuns: 150 },
  );

  expect(textOf(await client.call('get_echo'))).toBe('{}');
  expect(app.person.approvals).not.toEqual([]);
  expect(server.calls('delete_note')).toEqual([]);
  expect(errors).not.toHaveBeenCalled();
});
