import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../packaging/slim-undici.mjs';

test("the bundles' undici can open a tunnel through a proxy", async () => {
  const proxy = createServer().on('connect', (_request, socket) => socket.end('HTTP/1.1 200 OK\r\n\r\n'));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const client = new Client(`http://127.0.0.1:${proxy.address().port}`);
  const { statusCode, socket } = await client.connect({ path: 'tracker.example:443' });
  socket.destroy();
  expect(statusCode).toBe(200);
});
