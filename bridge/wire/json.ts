/** A number that a double would change, such as an 18-digit ad-network id. It is written back as it came. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

/** A JSON escape of a printable ASCII character, which could spell a word that a scan would miss. */
const ASCII_ESCAPE = /\\u00(?:2[dDeE]|3[0-9]|[4-7])/;

const WINDOW_BYTES = 32_768;
const LONGEST_MATCH_BYTES = 128;

/** Valid JSON that was not parsed, because relaying it needs no more than its bytes. */
export class RawJson {
  #escapesAscii: boolean | undefined;
  /** Most values fit in it, and each is searched several times. */
  #firstWindow: string | undefined;

  constructor(readonly bytes: Buffer) {}

  /** False only if parsing could not bring out a match. For patterns that match short runs of ASCII. */
  mayHold(pattern: RegExp): boolean {
    this.#escapesAscii ??=
      (this.bytes.length <= WINDOW_BYTES || this.bytes.includes('u00')) && this.matches(ASCII_ESCAPE);
    return this.#escapesAscii || this.matches(pattern);
  }

  /** A window at a time, since making a 10 MB string costs more than scanning it. */
  private matches(pattern: RegExp): boolean {
    if (pattern.test((this.#firstWindow ??= this.window(0)))) return true;
    for (let start = WINDOW_BYTES; start < this.bytes.length; start += WINDOW_BYTES)
      if (pattern.test(this.window(start))) return true;
    return false;
  }

  private window(start: number): string {
    return this.bytes.toString('latin1', start, start + WINDOW_BYTES + LONGEST_MATCH_BYTES);
  }
}

/** Whether a text, or JSON within it, may hold a match. */
export function mayHold(text: string | RawJson, pattern: RegExp): boolean {
  return text instanceof RawJson ? text.mayHold(pattern) : pattern.test(text) || ASCII_ESCAPE.test(text);
}

export type Json = null | boolean | number | string | ExactNumber | RawJson | Json[] | JsonObject;

/** An undefined member is left out when written. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The value if it is an object, else an empty one: for reading members that a loose peer may omit. */
export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}

/** Also for a number that was kept as text, such as `1000.0`. */
export function numberOf(value: Json | undefined): number | undefined {
  if (value instanceof ExactNumber) return Number(value.text);
  return typeof value === 'number' ? value : undefined;
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The very same object if it has nothing to lose. */
export function without(object: JsonObject, unwanted: (key: string) => boolean): JsonObject {
  if (!Object.keys(object).some((key) => unwanted(key))) return object;
  return Object.fromEntries(Object.entries(object).filter(([key]) => !unwanted(key)));
}

/** JSON as text and unparsed bytes, in order. Large results reach the socket this way without being copied. */
export function jsonPieces(value: Json, suffix = ''): (string | Buffer)[] {
  const pieces: (string | Buffer)[] = [];
  let text = '';
  const write = (item: Json): void => {
    if (typeof item !== 'object' || item === null) {
      text += JSON.stringify(item);
    } else if (item instanceof ExactNumber) {
      text += item.text;
    } else if (item instanceof RawJson) {
      pieces.push(text, item.bytes);
      text = '';
    } else if (Array.isArray(item)) {
      text += '[';
      item.forEach((element, index) => {
        if (index > 0) text += ',';
        write(element);
      });
      text += ']';
    } else {
      let separator = '';
      text += '{';
      for (const key of Object.keys(item)) {
        const member = item[key];
        if (member === undefined) continue;
        text += `${separator}${JSON.stringify(key)}:`;
        separator = ',';
        write(member);
      }
      text += '}';
    }
  };
  write(value);
  pieces.push(text + suffix);
  return pieces;
}

export function jsonBytes(value: Json): number {
  return jsonPieces(value).reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
}

function isOrdinary(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return (
    !(value instanceof ExactNumber || value instanceof RawJson) && Object.values(value).every(isOrdinary)
  );
}

export function stringify(value: Json): string {
  return isOrdinary(value) ? JSON.stringify(value) : jsonPieces(value).join('');
}

/** Writes a value once, for replies that are sent many times. */
export function prewritten(value: Json): RawJson {
  return new RawJson(Buffer.from(stringify(value)));
}
