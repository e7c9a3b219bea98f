/** Mulberry32: the same seed gives the same calls and the same mishaps, though not the same timing. */
export function randomFrom(seed: number) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Shares are in thousandths. What is left over is undefined. */
function pick(random: () => number, shares: Record<string, number>) {
  let left = random() * 1000;
  return Object.keys(shares).find((name) => (left -= shares[name]) < 0);
}

const TOOLS = { create_note: 200, 'tools/list': 10, purge_notes: 1.5, delete_note: 1.5 };
const FAULTS = { resetBefore: 3, resetAfter: 3, truncate: 3, badGateway: 3, tooMany: 3, stall: 2 };
const SHAPES = { stream: 150, large: 10 };

export function planCalls(random: () => number, count: number) {
  return Array.from({ length: count }, (_, key) => ({
    tool: pick(random, TOOLS) ?? 'get_echo',
    cancelAfterMs: random() < 0.02 ? random() * 10 : undefined,
    arguments: { key, fault: pick(random, FAULTS), shape: pick(random, SHAPES), approve: random() < 0.3 },
  }));
}

/** By the number of the call that each precedes. The app dies only in the first half, so that a leak can show. */
export function planMishaps(random: () => number, count: number) {
  const each = Math.max(3, Math.round(count / 5000));
  const spans = { killApp: 0.45, restartServer: 1, stopReading: 1, killClient: 1 };
  const mishaps = Object.entries(spans).flatMap(([name, span]) =>
    Array.from({ length: each }, () => [Math.floor(random() * span * count), name] as const),
  );
  return new Map(mishaps);
}
