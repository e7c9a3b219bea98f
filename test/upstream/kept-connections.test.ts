import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { twoStep } from '../gate/shapes.ts';
import { startBridge } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { readTool, startScriptedServer, textResult } from '../support/scripted-server.ts';
import { skipAhead } from '../watch/fake-clock.ts';
import { makeCertificate } from './certificates.ts';

const socketOf = (received) => received.response.req.socket;

/** A Trackily behind TLS that keeps its connections, with one of them open and used. */
async function distantTracker() {
  const tls = makeCertificate();
  const executions = [];
  const server = await startScriptedServer({
    name: 'Trackily Autopilot',
    tls,
    tools: [readTool('get_echo'), twoStep('delete_campaign'), twoStep('purge_clicks')],
    capabilities: { tools: {}, resources: {} },
    on: {
      'resources/read': ({ params }) => ({ contents: [{ uri: params.uri, text: '{"name":"FR Nutra"}' }] }),
      'tools/call'(received) {
        if (received.params.name === 'get_echo') return textResult('{}');
        if (received.params.arguments.confirm_token)
          return executions.push(received) && textResult('{"success":true}');
        return textResult(
          `{"requires_confirmation":true,"confirm_token":"token-${received.message.id}-of-test"}`,
        );
      },
    },
  });
  const bridge = await startBridge();
  await bridge.add(server, { pin: tls.fingerprint });
  await bridge.restart();
  const open = new Set();
  socketOf(server.requests[0]).server.on('secureConnection', (socket) =>
    open.add(socket.on('close', () => open.delete(socket))),
  );
  const client = await bridge.connect();
  await client.call('get_echo');
  await expect.poll(() => open.size).toBeGreaterThanOrEqual(2);
  // Longer than a change would accept.
  await sleep(600);
  server.requests.length = 0;
  bridge.person.onApproval = approveAll;
  return { server, bridge, client, open, executions };
}

test('a preview and its look-up leave on kept connections, and the change on one that has just answered', async () => {
  const { server, client, open, executions } = await distantTracker();
  const kept = [...open];
  await client.call('delete_campaign', { campaign_id: 1 });
  const [[lookUp, secondReading], [preview]] = [
    server.received('resources/read'),
    server.received('tools/call'),
  ];
  expect([lookUp, preview].map((each) => kept.includes(socketOf(each)))).toEqual([true, true]);
  expect(executions.map((each) => socketOf(each) === socketOf(secondReading))).toEqual([true]);
  expect(server.received('ping')).toEqual([]);
});

test('the previews of a batch leave together, after each tool’s first', async () => {
  const { server, bridge, client } = await distantTracker();
  const preview = server.on['tools/call'];
  server.on['tools/call'] = async (received) => {
    const position = server.received('tools/call').length;
    if (position > 1) await vi.waitUntil(() => server.received('tools/call').length === 25, 10_000);
    return preview(received);
  };
  bridge.person.onApproval = async () => [];
  const calls = Array.from({ length: 25 }, (_, at) => ({
    name: 'delete_campaign',
    arguments: { campaign_id: at },
  }));
  await client.call('trackily_batch', { calls });
  expect(bridge.person.approvals.map((prompt) => prompt.calls.length)).toEqual([25]);
});

test('requests that wait for connections which then fail to open are told so', async () => {
  const { server, client, open } = await distantTracker();
  await server.stop();
  await expect.poll(() => open.size).toBe(0);
  await sleep(100);
  const replies = await Promise.all([
    client.call('get_echo'),
    client.call('delete_campaign', { campaign_id: 1 }),
  ]);
  expect(replies.map(outcomeOf)).toEqual(['unreachable', 'unreachable']);
});

test('with no record to read again, a ping proves the connection that the change takes', async () => {
  const { server, client, executions } = await distantTracker();
  await client.call('purge_clicks');
  expect(server.received('ping').map((ping) => socketOf(ping) === socketOf(executions[0]))).toEqual([true]);
});

test.each([
  ['delete_campaign', { campaign_id: 1 }],
  ['purge_clicks', {}],
])('%s runs once although every connection died unseen while the person read', async (name, args) => {
  const { server, bridge, client, open, executions } = await distantTracker();
  bridge.person.onApproval = async (prompt) => {
    const approval = await approveAll(prompt);
    const dead = new Set(open);
    server.front = (request, response) => dead.has(request.socket) && response.writeHead(200).destroy();
    return approval;
  };
  expect([textOf(await client.call(name, args)), executions.length]).toEqual(['{"success":true}', 1]);
});

test('a connection is opened while the person reads, if the server has closed the others', async () => {
  const { server, bridge, client, open } = await distantTracker();
  let opened;
  bridge.person.onApproval = async (prompt) => {
    for (const socket of open) socket.end();
    await expect.poll(() => open.size).toBe(0);
    await expect.poll(() => open.size).toBe(1);
    [opened] = open;
    return approveAll(prompt);
  };
  await client.call('delete_campaign', { campaign_id: 1 });
  expect(socketOf(server.received('tools/call')[1]) === opened).toBe(true);
});

test('a preview whose connection breaks is not sent again, and the other kept ones are given up', async () => {
  const { server, client, open } = await distantTracker();
  server.on['tools/call'] = (received) => received.reset();
  expect(outcomeOf(await client.call('purge_clicks'))).toBe('outcome-unknown');
  expect(server.received('tools/call')).toHaveLength(1);
  await expect.poll(() => open.size, { timeout: 2000 }).toBe(0);
});

test('what a server says on a connection that was never used is not taken for a reply', async () => {
  const { client, open } = await distantTracker();
  for (const socket of open) socket.end('HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\n\r\n');
  await sleep(100);
  expect((await Promise.all([1, 2, 3].map(() => client.call('get_echo')))).map(textOf)).toEqual([
    '{}',
    '{}',
    '{}',
  ]);
});

test('after a pause, a read fetches the tool list that the next change would have to wait for', async () => {
  const { server, client } = await distantTracker();
  skipAhead(5 * 60_000);
  await client.call('get_echo');
  await expect.poll(() => server.requests.map(({ method }) => method)).toEqual(['tools/call', 'tools/list']);
  await client.call('purge_clicks');
  expect(server.received('tools/list')).toHaveLength(1);
});
