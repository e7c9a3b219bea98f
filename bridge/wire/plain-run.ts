const QUOTE = 0x22;
const LOW_BITS = 0x7f7f7f7f;
const HIGH_BITS = 0x80808080 | 0;

/** The high bit of each byte of `word` that is zero. */
function zeroBytes(word: number): number {
  return ~(((word & LOW_BITS) + LOW_BITS) | 0 | word) & HIGH_BITS;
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
    const backslashes = zeroBytes(word ^ 0x5c5c5c5c);
    const quotesNext = zeroBytes(view.getInt32(at + 1, true) ^ 0x22222222);
    const controls = zeroBytes(word & 0xe0e0e0e0);
    // Every backslash must have a quote after it, and every quote a backslash before it.
    if (((backslashes ^ quotesNext) | controls) !== 0) break;
  }
  // A quote here was checked in the last step, with its backslash.
  return at > from && view.getUint8(at) === QUOTE ? at - 1 : at;
}
