const QUOTE = 0x22;
const LOW_BITS = 0x7f7f7f7f;
const HIGH_BITS = 0x80808080 | 0;

/** The high bit of each byte is set unless that byte of `word` equals that of `bytes`, which must be ASCII. */
function differs(word: number, bytes: number): number {
  return (((word & LOW_BITS) ^ bytes) + LOW_BITS) | word;
}

/**
 * Skips, four bytes at a step, the part of a JSON string that holds only ordinary characters and `\"`, which is
 * nearly all of a large result. Stops short of anything else and of the last byte, and never within an escape.
 */
export function skipPlainText(view: DataView, from: number): number {
  if (view.getUint8(from) === QUOTE) return from;
  let at = from;
  for (const last = view.byteLength - 5; at <= last; at += 4) {
    const word = view.getInt32(at, true);
    const printable = ((word & LOW_BITS) + 0x60606060) | word;
    // Every backslash must have a quote after it, and every quote a backslash before it.
    const unpaired = differs(word, 0x5c5c5c5c) ^ differs(view.getInt32(at + 1, true), 0x22222222);
    if (((unpaired | ~printable) & HIGH_BITS) !== 0) break;
  }
  // A quote here was checked in the last step, with its backslash.
  return at > from && view.getUint8(at) === QUOTE ? at - 1 : at;
}
