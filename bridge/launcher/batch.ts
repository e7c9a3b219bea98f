/** Takes one request's reply line, or nothing if the request was cancelled. Called exactly once. */
export type Respond = (line?: (string | Buffer)[]) => void;

function withoutNewline(line: (string | Buffer)[]): Buffer {
  return Buffer.concat(
    line.map((piece) => (typeof piece === 'string' ? Buffer.from(piece) : piece)),
  ).subarray(0, -1);
}

/** One `Respond` per member of a batch. Their replies leave together, in order, as one array. */
export function batchResponders(size: number, respond: Respond): Respond[] {
  const replies: (Buffer | undefined)[] = [];
  let awaited = size;
  return Array.from({ length: size }, (_, position) => (line) => {
    replies[position] = line && withoutNewline(line);
    if (--awaited > 0) return;
    const members = replies.filter((reply) => reply !== undefined);
    if (members.length === 0) return respond();
    respond([...members.flatMap((reply, index) => [index === 0 ? '[' : ',', reply]), ']\n']);
  });
}
