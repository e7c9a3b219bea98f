/** The wait after `failures` failures in a row: it starts at `first`, and doubles up to `longest`. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** failures, longest);
}
