const BURST_MS = 50;

/** Passes on each distinct value once per burst, after the burst's first 50 ms. */
export function coalesce<Value>(listener: (value: Value) => void): (value: Value) => void {
  const pending = new Set<Value>();
  const flush = (): void => {
    const values = [...pending];
    pending.clear();
    for (const value of values) listener(value);
  };
  return (value) => {
    if (pending.size === 0) setTimeout(flush, BURST_MS);
    pending.add(value);
  };
}
