import { numberOf, RawJson, type JsonObject } from '../wire/json.ts';

const MAX_ENTRIES = 500;
const MAX_BYTES = 32 * 1024 * 1024;

export function ttlOf(result: JsonObject): number {
  return Math.min(Math.max(Math.floor(numberOf(result['ttlMs']) ?? 0), 0), Number.MAX_SAFE_INTEGER);
}

interface Entry {
  topic: string;
  result: JsonObject;
  expires: number;
  bytes: number;
}

/** Results that the server allowed us to keep. Each instance has its own, emptied when its token changes. */
export class ResultCache {
  private readonly entries = new Map<string, Entry>();
  private bytes = 0;
  private invalidations = 0;

  /** Its `ttlMs` is what remains. */
  get(key: string): JsonObject | undefined {
    const entry = this.entries.get(key);
    const ttlMs = (entry?.expires ?? 0) - Date.now();
    return entry && ttlMs > 0 ? { ...entry.result, ttlMs } : undefined;
  }

  /**
   * Call before fetching. The function that it returns keeps the result for its `ttlMs`, or returns false if the
   * cache was invalidated meanwhile.
   */
  expect(key: string, topic: string): (result: JsonObject) => boolean {
    const invalidations = this.invalidations;
    return (result) => {
      if (invalidations !== this.invalidations) return false;
      if (ttlOf(result) === 0) return true;
      const bytes = Object.values(result).reduce<number>(
        (sum, member) => sum + (member instanceof RawJson ? member.bytes.length : 0),
        0,
      );
      this.drop(key);
      this.entries.set(key, { topic, result, bytes, expires: Date.now() + ttlOf(result) });
      this.bytes += bytes;
      for (const oldest of this.entries.keys()) {
        if (this.entries.size <= MAX_ENTRIES && this.bytes <= MAX_BYTES) break;
        this.drop(oldest);
      }
      return true;
    };
  }

  /** With no topic, everything. */
  invalidate(topic?: string): void {
    this.invalidations++;
    for (const [key, entry] of this.entries) if (topic === undefined || entry.topic === topic) this.drop(key);
  }

  private drop(key: string): void {
    this.bytes -= this.entries.get(key)?.bytes ?? 0;
    this.entries.delete(key);
  }
}
