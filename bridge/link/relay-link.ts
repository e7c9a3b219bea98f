import type { Socket } from 'node:net';
import type { Exchange } from '../relay/exchange.ts';
import type { Served } from '../relay/served.ts';
import { Session } from '../relay/session.ts';
import { jsonPieces, type JsonObject } from '../wire/json.ts';
import { MAX_MESSAGE_BYTES } from '../wire/limits.ts';
import { joined } from '../wire/lines.ts';
import { FRAME, writeFrame, type FrameHandler, type FrameKind } from './frames.ts';

/** A client that has stopped reading must not take the app's memory with it. Its launcher settles what was open. */
const MAX_UNREAD_BYTES = 4 * MAX_MESSAGE_BYTES;

/** The app's end of one launcher's link: frames in, a session's messages out. */
export function relayLink(socket: Socket, served: Served): FrameHandler {
  const open = new Map<number, { controller: AbortController; noted?: () => void }>();

  const send = (kind: FrameKind, number: number, message?: JsonObject): void => {
    if (!socket.writable) return;
    if (socket.writableLength > MAX_UNREAD_BYTES) return void socket.destroy();
    writeFrame(socket, kind, number, message && jsonPieces(message, '\n'));
  };
  const session = new Session(served, (message) => send(FRAME.notification, 0, message));

  const cancel = (number: number): void => {
    const request = open.get(number);
    open.delete(number);
    request?.controller.abort();
    request?.noted?.();
  };

  const begin = async (number: number, message: Buffer, replayed: boolean): Promise<void> => {
    const request: { controller: AbortController; noted?: () => void } = {
      controller: new AbortController(),
    };
    open.set(number, request);
    const exchange: Exchange = {
      signal: request.controller.signal,
      replayed,
      notify: (notice) => void (open.has(number) && send(FRAME.notification, number, notice)),
      waiting: () => send(FRAME.waiting, number),
      sending: () =>
        new Promise((resolve) => {
          if (!open.has(number)) return resolve();
          request.noted = resolve;
          send(FRAME.sending, number);
        }),
    };
    const reply = await session.answer(message, exchange);
    if (open.delete(number)) send(FRAME.reply, number, reply);
  };

  const hangUp = (): void => socket.destroySoon();
  served.closed.addEventListener('abort', hangUp);
  socket.once('close', () => {
    served.closed.removeEventListener('abort', hangUp);
    for (const number of open.keys()) cancel(number);
    session.close();
  });

  return (kind, number, payload) => {
    if (kind === FRAME.request || kind === FRAME.replay)
      void begin(number, joined(payload), kind === FRAME.replay);
    else if (kind === FRAME.noted) open.get(number)?.noted?.();
    else if (kind === FRAME.cancel) cancel(number);
    else if (kind === FRAME.notification) session.hear(joined(payload));
  };
}
