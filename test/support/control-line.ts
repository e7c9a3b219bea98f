import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** Calls in both directions between a test and its engine process. Open calls reject when the other end goes. */
export function controlLine(socket: Socket, handlers: Record<string, (...args) => unknown>) {
  const open = new Map();
  let lastId = 0;
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  socket.on('close', () => open.forEach(({ reject }) => reject(new Error('The other process has ended.'))));
  createInterface(socket)
    .on('error', () => undefined)
    .on('line', async (line) => {
      if (!line.endsWith('}')) return;
      const { id, name, args, value, error } = JSON.parse(line);
      if (name === undefined) {
        if (error) open.get(id).reject(new Error(error));
        else open.get(id).resolve(value);
        return void open.delete(id);
      }
      try {
        send({ id, value: await handlers[name](...args) });
      } catch (thrown) {
        send({ id, error: String(thrown) });
      }
    });
  return (name: string, ...args: unknown[]) =>
    new Promise((resolve, reject) => {
      if (socket.destroyed) return reject(new Error('The other process has ended.'));
      open.set(++lastId, { resolve, reject });
      send({ id: lastId, name, args });
    });
}
