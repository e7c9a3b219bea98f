import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';
import { connected, stall } from '../support/tracker.ts';

/** With REAL_CLOCK=1 these wait in earnest, for about eighteen minutes. */
const real = process.env['REAL_CLOCK'] === '1';
const timeout = real ? 15 * 60_000 : undefined;

// For the whole file: undici keeps one timer for all its requests.
beforeAll(
  () =>
    void (
      real || vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true })
    ),
);
afterAll(() => void vi.useRealTimers());

async function pass(seconds: number) {
  if (real) await sleep(seconds * 1000);
  else await vi.advanceTimersByTimeAsync(seconds * 1000);
}

test('a call that takes 70 seconds is not cut', { timeout }, async () => {
  const { client, server } = await connected(startBridge());
  server.answerNext(stall, (call) => call.stream());
  const replies = Promise.all([client.call('get_echo'), client.call('create_note')]);
  await expect.poll(() => server.received('tools/call')).toHaveLength(2);
  await pass(70);

  for (const call of server.received('tools/call')) call.reply(textResult('late'));
  expect((await replies).map(textOf)).toEqual(['late', 'late']);
});

test(
  'a listen stream that is quiet for six minutes is not cut, and nothing is sent meanwhile',
  { timeout },
  async () => {
    const script = {
      capabilities: { tools: { listChanged: true }, prompts: { listChanged: true } },
      on: { GET: (get) => get.stream() },
    };
    const { client, server } = await connected(startBridge(), script);
    await client.request('tools/list');
    await expect.poll(() => server.received('GET')).toHaveLength(1);
    await pass(2);
    await sleep(200);
    const sent = server.requests.length;
    await pass(6 * 60);

    expect(server.requests).toHaveLength(sent);
    server.received('GET')[0].notify('notifications/prompts/list_changed');
    await expect.poll(() => client.notifications('notifications/prompts/list_changed')).not.toEqual([]);
    expect(server.received('GET').map((get) => get.aborted)).toEqual([false]);
  },
);

test(
  'after ten minutes of silence a read is unreachable and a change is outcome-unknown',
  { timeout },
  async () => {
    const { client, server } = await connected(startBridge());
    server.answerNext(stall, stall);
    const replies = Promise.all([client.call('get_echo'), client.call('create_note')]);
    await expect.poll(() => server.received('tools/call')).toHaveLength(2);
    await pass(610);

    expect((await replies).map(outcomeOf)).toEqual(['unreachable', 'outcome-unknown']);
    expect(server.received('tools/call')).toHaveLength(2);
    // Cancelling the change could leave it half done.
    const cancelled = () => server.received('notifications/cancelled').map(({ params }) => params.requestId);
    await expect.poll(cancelled).toEqual([server.calls('get_echo')[0].message.id]);
  },
);
