/**
 * Open requests by number. A Map would do, but V8 links each of a busy Map's old tables to the next, which carries
 * every finished request into the old generation and makes each collection slow.
 */
export class OpenTable<Value extends object> {
  size = 0;
  private readonly values: Record<number, Value | undefined> = Object.create(null);

  get(number: unknown): Value | undefined {
    return typeof number === 'number' ? this.values[number] : undefined;
  }

  set(number: number, value: Value): void {
    if (!this.values[number]) this.size++;
    this.values[number] = value;
  }

  /** Returns whether it was there. */
  delete(number: number): boolean {
    if (!this.values[number]) return false;
    delete this.values[number];
    this.size--;
    return true;
  }

  numbers(): number[] {
    return Object.keys(this.values).map(Number);
  }
}
