import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { splitLines } from '../wire/lines.ts';

export const LINK_VERSION = 1;

/**
 * A frame is one line: a letter, a request number, a space and JSON. The launcher numbers requests itself, so
 * it passes replies on without reading them, and a client that reuses an id cannot get an earlier reply.
 */
export const FRAME = {
  hello: 'H',
  request: 'Q',
  /** A request from the client's opening state, repeated after a reconnection. */
  replay: 'P',
  reply: 'R',
  notification: 'N',
  cancel: 'C',
  /** The app is about to send a change, and holds it until the launcher answers `noted`. */
  sending: 'S',
  noted: 'A',
  /** The request waits for the person, and nothing has run. */
  waiting: 'W',
  /** The request waits for the person, and part of it may have run. */
  asking: 'K',
  /** The launcher asks whether the app is alive, and the app answers in kind. */
  heartbeat: 'U',
  /** The person quit the app. */
  quit: 'X',
} as const;
export type FrameKind = (typeof FRAME)[keyof typeof FRAME];

/** `payload` ends with its newline. */
export type FrameHandler = (kind: string, number: number, payload: Buffer[]) => void;

const MAX_HEADER_BYTES = 20;

/** A payload over `maxBytes` ends the link. */
export function readFrames(socket: Socket, maxBytes: number, handle: FrameHandler): void {
  const feed = splitLines(maxBytes + MAX_HEADER_BYTES, {
    line(pieces): void {
      const whole = (pieces[0]?.length ?? 0) >= MAX_HEADER_BYTES || pieces.length === 1;
      const [first = Buffer.alloc(0), ...rest] = whole ? pieces : [Buffer.concat(pieces)];
      const space = first.indexOf(0x20);
      const header = first.toString('latin1', 0, Math.min(space, MAX_HEADER_BYTES));
      if (!socket.destroyed)
        handle(header.charAt(0), Number(header.slice(1)), [first.subarray(space + 1), ...rest]);
    },
    overlong: () => socket.destroy(),
  });
  socket.on('data', feed);
}

function uncork(stream: Writable): void {
  stream.uncork();
}

/**
 * A system call is most of what a small message costs, so all that is written in one turn of the event loop leaves
 * together, unless the writer knows that it is `alone`. Returns false if the stream wants the writer to wait.
 */
export function writePieces(stream: Writable, pieces: (string | Buffer)[], alone = false): boolean {
  const first = stream.writableCorked === 0;
  if (first && alone && pieces.length === 1) return stream.write(pieces[0]);
  if (first) stream.cork();
  for (const piece of pieces) stream.write(piece);
  if (first && alone) stream.uncork();
  else if (first) setImmediate(uncork, stream);
  return !stream.writableNeedDrain;
}

/** `payload` must end with a newline. */
export function writeFrame(
  socket: Socket,
  kind: FrameKind,
  number: number,
  payload: (string | Buffer)[] = ['\n'],
  alone = false,
): boolean {
  const header = `${kind}${number} `;
  const [first] = payload;
  return writePieces(
    socket,
    typeof first === 'string' ? payload.with(0, header + first) : [header, ...payload],
    alone,
  );
}
