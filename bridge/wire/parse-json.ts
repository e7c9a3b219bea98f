import { ExactNumber, isObject, RawJson, type Json, type JsonObject } from './json.ts';
import { MAX_NESTING, MAX_VALUES } from './limits.ts';
import { skipPlainText } from './plain-run.ts';

export class JsonError extends Error {}
/** The text may be valid, but is more than we read. */
export class JsonLimitError extends JsonError {}

interface ParseOptions {
  /** Arrays and objects below this many levels are checked but stay `RawJson`. */
  levels?: number;
  /** Two readers may pick different values for a repeated key, so the gate accepts none. */
  refuseDuplicates?: boolean;
  maxValues?: number;
}

const LONG_STRING_BYTES = 256;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const SPACE = 0x20;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const LITERALS: Record<number, boolean | null> = { 0x74: true, 0x66: false, 0x6e: null };

function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
}
const SHORT_ESCAPES = byteSet('"\\/bfnrt');
const HEX_DIGITS = byteSet('0123456789abcdefABCDEF');

/**
 * `JSON.parse` rounds long ids, hides repeated keys, has no depth limit and builds everything.
 * This reader does none of that, and works on the bytes as they came.
 */
class Reader {
  private at = 0;
  private escaped = false;
  private lineBreaks = 0;
  private values = 0;
  private view: DataView | undefined;

  constructor(
    private readonly bytes: Buffer,
    private readonly levels: number,
    private readonly refuseDuplicates: boolean,
    private readonly maxValues: number,
  ) {}

  document(): Json {
    // PHP servers and Windows shells put a byte order mark first.
    if (this.next(0xef) && !(this.next(0xbb) && this.next(0xbf))) this.fail();
    const value = this.value(0, true);
    if (this.peek() !== -1) this.fail();
    return value;
  }

  /** With `build` false the value is only checked. */
  private value(depth: number, build: boolean): Json {
    if (++this.values > this.maxValues)
      throw new JsonLimitError(`it holds more than ${this.maxValues} values`);
    const first = this.peek();
    if (first === QUOTE) return this.string(build);
    if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) return this.scalar(first, build);
    if (depth >= MAX_NESTING) throw new JsonLimitError(`it nests more than ${MAX_NESTING} levels deep`);
    if (build && depth >= this.levels) return this.raw(depth);
    return first === OPEN_OBJECT ? this.object(depth + 1, build) : this.array(depth + 1, build);
  }

  private raw(depth: number): RawJson {
    const start = this.at;
    const lineBreaks = this.lineBreaks;
    this.values--;
    this.value(depth, false);
    const bytes = this.bytes.subarray(start, this.at);
    if (lineBreaks === this.lineBreaks) return new RawJson(bytes);
    // A message is one line on stdio, and in valid JSON these bytes can only be indentation.
    const oneLine = Buffer.from(bytes);
    for (let at = 0; at < oneLine.length; at++) if ((oneLine[at] ?? 0) < SPACE) oneLine[at] = SPACE;
    return new RawJson(oneLine);
  }

  private object(depth: number, build: boolean): JsonObject | null {
    const object: JsonObject | null = build ? {} : null;
    this.at++;
    if (this.take(CLOSE_OBJECT)) return object;
    do {
      if (this.peek() !== QUOTE) this.fail();
      const key = this.string(build);
      if (!this.take(COLON)) this.fail();
      const value = this.value(depth, build);
      if (object) this.assign(object, key, value);
    } while (this.take(COMMA));
    if (!this.take(CLOSE_OBJECT)) this.fail();
    return object;
  }

  private assign(object: JsonObject, key: string, value: Json): void {
    if (this.refuseDuplicates && Object.hasOwn(object, key)) {
      throw new JsonError(`the key ${JSON.stringify(key.slice(0, 80))} appears twice in one object`);
    }
    if (key !== '__proto__') object[key] = value;
    else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  }

  private array(depth: number, build: boolean): Json[] | null {
    const array: Json[] | null = build ? [] : null;
    this.at++;
    if (this.take(CLOSE_ARRAY)) return array;
    do {
      const value = this.value(depth, build);
      array?.push(value);
    } while (this.take(COMMA));
    if (!this.take(CLOSE_ARRAY)) this.fail();
    return array;
  }

  private string(build: boolean): string {
    const start = this.at;
    this.skipString();
    if (!build) return '';
    if (!this.escaped) return this.bytes.toString('utf8', start + 1, this.at - 1);
    return JSON.parse(this.bytes.toString('utf8', start, this.at)) as string;
  }

  private skipString(): void {
    const { bytes } = this;
    const end = bytes.length;
    let escaped = false;
    let at = this.at + 1;
    for (let leapAt = at + LONG_STRING_BYTES; at < end;) {
      if (at >= leapAt) {
        at = skipPlainText((this.view ??= new DataView(bytes.buffer, bytes.byteOffset, end)), at);
        leapAt = at + 8;
        escaped = true;
      }
      const byte = bytes[at++] as number;
      if (byte > QUOTE && byte !== BACKSLASH) continue;
      if (byte === QUOTE) {
        this.at = at;
        this.escaped = escaped;
        return;
      }
      if (byte < SPACE) break;
      if (byte !== BACKSLASH) continue;
      escaped = true;
      if (at < end && SHORT_ESCAPES[bytes[at] as number] === 1) at++;
      else if (this.isUnicodeEscape(at)) at += 5;
      else break;
    }
    this.at = at;
    this.fail();
  }

  private isUnicodeEscape(at: number): boolean {
    if (this.bytes[at] !== 0x75) return false;
    for (let digit = 1; digit <= 4; digit++) if (HEX_DIGITS[this.bytes[at + digit] ?? 0] !== 1) return false;
    return true;
  }

  private scalar(first: number, build: boolean): Json {
    const start = this.at;
    const literal = LITERALS[first];
    if (literal !== undefined) {
      const word = String(literal);
      for (let index = 0; index < word.length; index++) if (!this.next(word.charCodeAt(index))) this.fail();
      return literal;
    }
    this.next(0x2d);
    if (!this.next(0x30)) this.digits();
    if (this.next(0x2e)) this.digits();
    if (this.next(0x65) || this.next(0x45)) {
      if (!this.next(0x2b)) this.next(0x2d);
      this.digits();
    }
    if (!build) return null;
    const text = this.bytes.toString('latin1', start, this.at);
    const number = Number(text);
    return String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER
      ? number
      : new ExactNumber(text);
  }

  private digits(): void {
    const start = this.at;
    while ((this.bytes[this.at] ?? 0) >= 0x30 && (this.bytes[this.at] ?? 0) <= 0x39) this.at++;
    if (this.at === start) this.fail();
  }

  /** The next byte that is not white space, or -1 at the end. */
  private peek(): number {
    for (; this.at < this.bytes.length; this.at++) {
      const byte = this.bytes[this.at] as number;
      if (byte === 0x0a || byte === 0x0d) this.lineBreaks++;
      else if (byte !== SPACE && byte !== 0x09) return byte;
    }
    return -1;
  }

  private take(byte: number): boolean {
    return this.peek() === byte && this.next(byte);
  }

  private next(byte: number): boolean {
    if (this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  private fail(): never {
    throw new JsonError(`it is not valid JSON near byte ${this.at}`);
  }
}

/** Throws `JsonError`, whose message completes "The message was refused because …". */
export function parseJson(source: Buffer | string, options: ParseOptions = {}): Json {
  const bytes = typeof source === 'string' ? Buffer.from(source) : source;
  const { levels = Infinity, refuseDuplicates = false, maxValues = MAX_VALUES } = options;
  return new Reader(bytes, levels, refuseDuplicates, maxValues).document();
}

/** For text that may or may not be JSON, such as a tool's answer. */
export function tryParseJson(source: Buffer | string, options?: ParseOptions): Json | undefined {
  try {
    return parseJson(source, options);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** The object or list that a string holds as JSON. Any other value is returned as it is. */
export function decodeJsonText(value: Json, options?: ParseOptions): Json {
  return (typeof value === 'string' && /^\s*[[{]/.test(value) && tryParseJson(value, options)) || value;
}

/** The value with every `RawJson` in it parsed. */
export function parseRaw<Value extends Json | undefined>(
  value: Value,
): Value extends JsonObject ? JsonObject : Json;
export function parseRaw(value: Json | undefined): Json | undefined {
  if (value instanceof RawJson) return parseJson(value.bytes);
  if (Array.isArray(value)) return value.map((element) => parseRaw(element));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, parseRaw(member)]));
}
