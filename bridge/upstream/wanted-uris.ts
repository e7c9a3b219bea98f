/**
 * The resources that someone wants to hear of. A server may refuse a whole listen over one of them without naming it,
 * so that one is found by halves, and left out.
 */
export class WantedUris {
  private readonly counts = new Map<string, number>();
  private readonly rejected = new Set<string>();
  private proven = new Set<string>();
  /** How many of the others the next listen may carry. */
  private trialSize = Infinity;

  count(uri: string, step: 1 | -1): void {
    const total = (this.counts.get(uri) ?? 0) + step;
    if (total > 0) return void this.counts.set(uri, total);
    this.counts.delete(uri);
    this.rejected.delete(uri);
  }

  /** Sorted, so that two filters can be compared. */
  toAskFor(): string[] {
    const open = [...this.counts.keys()].filter((uri) => !this.rejected.has(uri));
    const trial = open.filter((uri) => !this.proven.has(uri)).slice(0, this.trialSize);
    return [...open.filter((uri) => this.proven.has(uri)), ...trial].toSorted();
  }

  isRejected(uri: string): boolean {
    return this.rejected.has(uri);
  }

  /** Some may be held back, to be tried next. */
  get inTrial(): boolean {
    return this.trialSize < Infinity;
  }

  accepted(asked: string[]): void {
    this.proven = new Set(asked);
    this.trialSize = Infinity;
  }

  refused(asked: string[]): void {
    const suspects = asked.filter((uri) => !this.proven.has(uri));
    if (suspects.length > 1) this.trialSize = Math.ceil(suspects.length / 2);
    else if (suspects[0] !== undefined) this.rejected.add(suspects[0]);
    else this.startOver();
    // No resource was at fault, so none is asked for until the server takes a listen again.
    if (asked.length === 0) this.trialSize = 0;
  }

  /** Those that were left out are tried again with the next listen. */
  retryRejected(): void {
    this.rejected.clear();
  }

  startOver(): void {
    this.retryRejected();
    this.accepted([]);
  }
}
