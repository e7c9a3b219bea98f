import { expect, test, vi } from 'vitest';
import { post } from '../../bridge/upstream/post.ts';

const waits = vi.hoisted(() => []);
vi.mock('node:timers/promises', () => ({
  setTimeout: async (milliseconds) => void waits.push(milliseconds),
}));

/** A server that ends its stream at once with this `retry`, and replies when the stream is resumed. */
function resumeAfter(retry: number) {
  const send = async ({ method, onEvent, onRetryHint }) => {
    onRetryHint(retry);
    onEvent({ id: '1', data: Buffer.from(method === 'GET' ? '{"id":1,"result":{}}' : '') });
    return { status: 200, headers: {}, streamed: true };
  };
  return post({ host: 'tracker', send }, { id: 1 }, { headers: {}, resumeWith: {}, silenceMs: 600_000 });
}

test("a broken stream is resumed no sooner than the server's retry, or not at all", async () => {
  expect((await resumeAfter(45_000)).reply).toEqual({ result: {} });
  await expect(resumeAfter(2 ** 40)).rejects.toThrow('no answer');
  expect(waits).toEqual([45_000]);
});
