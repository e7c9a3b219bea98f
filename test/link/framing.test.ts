import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readClientLine } from '../../bridge/launcher/client-messages.ts';
import { FRAME, readFrames, writeFrame } from '../../bridge/link/frames.ts';
import { splitLines } from '../../bridge/wire/lines.ts';

const seeded = { seed: 7, numRuns: 500 };
const chunkSizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 900 })), {
  minLength: 1,
});
const lineBytes = fc
  .uint8Array({ maxLength: 700, size: 'max' })
  .map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 10)));

function* chunks(bytes: Buffer, sizes: number[]) {
  for (let at = 0, turn = 0; at < bytes.length; turn++)
    yield bytes.subarray(at, (at += sizes[turn % sizes.length]));
}

test('however bytes are cut, each line comes out whole, or by its two ends if it is too long', () => {
  fc.assert(
    fc.property(
      fc.array(lineBytes, { minLength: 1 }),
      chunkSizes,
      fc.integer({ min: -1, max: 1 }),
      (bodies, sizes, slack) => {
        // Next to a real length, where a limit is most often off by one.
        const limit = Math.max(256, bodies[0].length + slack);
        const lines = bodies.map((body) => Buffer.concat([body, Buffer.from('\n')]));
        const seen = [];
        const hex = (...parts) => parts.map((part) => part.toString('hex'));
        const feed = splitLines(limit, {
          line: (pieces) => seen.push(hex(Buffer.concat(pieces))),
          overlong: (head, tail) => seen.push(hex(head, tail)),
        });
        for (const chunk of chunks(Buffer.concat(lines), sizes)) feed(chunk);
        expect(seen).toEqual(
          lines.map((line) =>
            line.length - 1 > limit ? hex(line.subarray(0, 256), line.subarray(-256)) : hex(line),
          ),
        );
      },
    ),
    seeded,
  );
});

test('however bytes are cut, frames are read as they were written', () => {
  const frame = fc.tuple(
    fc.constantFrom(...Object.values(FRAME)),
    fc.maxSafeNat(),
    fc.json({ stringUnit: 'grapheme' }),
  );
  fc.assert(
    fc.property(fc.array(frame, { minLength: 1 }), chunkSizes, (frames, sizes) => {
      const [written, read, seen] = [new PassThrough({ highWaterMark: 1e6 }), new PassThrough(), []];
      for (const [kind, number, json] of frames) writeFrame(written, kind, number, [Buffer.from(json), '\n']);
      written.uncork();
      readFrames(read, 1e6, (kind, number, payload) =>
        seen.push([kind, number, Buffer.concat(payload).toString().slice(0, -1)]),
      );
      for (const chunk of chunks(written.read(), sizes)) read.emit('data', chunk);
      expect(seen).toEqual(frames);
    }),
    seeded,
  );
});

test('a damaged line is a parse error exactly when JSON.parse says so', () => {
  const message = fc.record(
    { id: fc.jsonValue(), method: fc.string(), params: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const damage = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...'{}[]",:\\-.e0 \t\r\0é'));
  fc.assert(
    fc.property(fc.oneof(message, fc.array(message)), damage, (value, [position, dropped, inserted]) => {
      const text = JSON.stringify(value);
      const at = position % text.length;
      const line = `${text.slice(0, at)}${inserted}${text.slice(at + dropped)}\n`;
      let valid = true;
      try {
        JSON.parse(line);
      } catch {
        valid = line.trim() === '';
      }
      expect(readClientLine(Buffer.from(line)).reply?.error.code !== -32700).toBe(valid);
    }),
    { ...seeded, numRuns: 5000 },
  );
});
