const NEWLINE = 0x0a;
const EDGE_BYTES = 256;

export interface LineReceiver {
  /** One line with its newline, in the pieces that it arrived in, so that a large one is never copied. */
  line(pieces: Buffer[]): void;
  /** A line over the limit was dropped as it came. Its two ends may still say which request it was. */
  overlong(head: Buffer, tail: Buffer): void;
}

export function joined(pieces: Buffer[]): Buffer {
  return pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);
}

/** Returns a function to feed with chunks. `maxBytes` does not count the newline. */
export function splitLines(maxBytes: number, receiver: LineReceiver): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let length = 0;
  let dropped: { head: Buffer; tail: Buffer } | undefined;

  const keep = (piece: Buffer): void => {
    pieces.push(piece);
    length += piece.length;
    if (!dropped && length <= maxBytes + (piece.at(-1) === NEWLINE ? 1 : 0)) return;
    const head = dropped?.head ?? Buffer.concat(pieces, Math.min(length, EDGE_BYTES));
    const ending = [
      ...(dropped ? [dropped.tail] : []),
      ...pieces.slice(-EDGE_BYTES).map((each) => each.subarray(-EDGE_BYTES)),
    ];
    dropped = { head, tail: Buffer.concat(ending).subarray(-EDGE_BYTES) };
    pieces = [];
  };

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end + 1));
      start = end + 1;
      const [line, overlong] = [pieces, dropped];
      [pieces, length, dropped] = [[], 0, undefined];
      if (overlong) receiver.overlong(overlong.head, overlong.tail);
      else receiver.line(line);
    }
    if (start < chunk.length) keep(chunk.subarray(start));
  };
}
