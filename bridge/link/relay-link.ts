import type { Socket } from 'node:net';
import type { ToolListChoice } from '../../common/host-limits.ts';
import type { Exchange } from '../relay/exchange.ts';
import type { SessionDeps } from '../relay/deps.ts';
import { Session } from '../relay/session.ts';
import { jsonBytes, jsonPieces, objectOf, textOf, type JsonObject } from '../wire/json.ts';
import { MAX_MESSAGE_BYTES } from '../wire/limits.ts';
import { joined } from '../wire/lines.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { FRAME, writeFrame, type FrameHandler, type FrameKind } from './frames.ts';

/**
 * A client that is slow to read must not take the app's memory with it. Past the first mark its notifications and
 * large reads are dropped. Past the second its link is cut, and its launcher settles what was open.
 */
const BEHIND_BYTES = 4 * MAX_MESSAGE_BYTES;
const MAX_UNREAD_BYTES = 2 * BEHIND_BYTES;
const LARGE_REPLY_BYTES = 256 * 1024;

interface Pending {
  controller: AbortController;
  /** Set once a change is about to leave. Those that wait for the launcher, in order: a batch has several at once. */
  awaitingNote?: (() => void)[];
}

/** Keeps the envelope, and the marks of the client's era. */
function droppedReply(request: Buffer, reply: JsonObject): JsonObject {
  const method = textOf(objectOf(tryParseJson(request, { levels: 1 }))['method']);
  const cause = `The answer was dropped, because ${BEHIND_BYTES / 2 ** 20} MiB of earlier ones were still unread.`;
  const { result, error } = new BridgeError('rate-limited', cause).replyTo(method);
  return {
    ...reply,
    result: result && { ...result, resultType: objectOf(reply['result'])['resultType'] },
    error,
  };
}

/** The app's end of one launcher's link: frames in, a session's messages out. */
export function relayLink(
  socket: Socket,
  deps: SessionDeps,
  toolList: ToolListChoice = 'auto',
): FrameHandler {
  const open = new Map<number, Pending>();
  const isBehind = (): boolean => socket.writableLength > BEHIND_BYTES;

  const send = (kind: FrameKind, number: number, message?: JsonObject): void => {
    if (!socket.writable || (kind === FRAME.notification && isBehind())) return;
    if (socket.writableLength > MAX_UNREAD_BYTES) return void socket.destroy();
    // A frame with no message tells how far a call has got, which the launcher must know if the app dies next.
    writeFrame(socket, kind, number, message && jsonPieces(message, '\n'), !message || open.size === 0);
  };
  const session = new Session(deps, (message) => send(FRAME.notification, 0, message), toolList);

  const cancel = (number: number): void => {
    const request = open.get(number);
    open.delete(number);
    request?.controller.abort();
    for (const resolve of request?.awaitingNote ?? []) resolve();
  };

  const begin = async (number: number, message: Buffer, replayed: boolean): Promise<void> => {
    const request: Pending = { controller: new AbortController() };
    open.set(number, request);
    const exchange: Exchange = {
      signal: request.controller.signal,
      replayed,
      notify: (notice) => void (open.get(number) && send(FRAME.notification, number, notice)),
      waiting: (nothingRan) => send(nothingRan ? FRAME.waiting : FRAME.asking, number),
      sending: () =>
        new Promise((resolve) => {
          if (!open.get(number)) return resolve();
          (request.awaitingNote ??= []).push(resolve);
          send(FRAME.sending, number);
        }),
    };
    const reply = await session.answer(message, exchange);
    if (!open.delete(number)) return;
    const dropped = isBehind() && !request.awaitingNote && jsonBytes(reply) > LARGE_REPLY_BYTES;
    send(FRAME.reply, number, dropped ? droppedReply(message, reply) : reply);
  };

  /** A bug costs one client its link, whose launcher then says truthfully what may have run. */
  const giveUp = (error: unknown): void => {
    console.error(error);
    socket.destroy();
  };

  const hangUp = (): void => socket.destroySoon();
  deps.closed.addEventListener('abort', hangUp);
  socket.once('close', () => {
    deps.closed.removeEventListener('abort', hangUp);
    for (const number of open.keys()) cancel(number);
    session.close();
  });

  return (kind, number, payload) => {
    if (kind === FRAME.request || kind === FRAME.replay)
      begin(number, joined(payload), kind === FRAME.replay).catch(giveUp);
    else if (kind === FRAME.noted) open.get(number)?.awaitingNote?.shift()?.();
    else if (kind === FRAME.heartbeat) send(FRAME.heartbeat, 0);
    else if (kind === FRAME.cancel) cancel(number);
    else if (kind === FRAME.notification) session.onMessage(joined(payload));
  };
}
