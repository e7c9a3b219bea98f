/** A number that a double would change, such as an 18-digit ad-network id. It is written back as it came. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

/** Valid JSON that was not parsed, because relaying it needs no more than its bytes. */
export class RawJson {
  constructor(readonly bytes: Buffer) {}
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

export function without(object: JsonObject, unwanted: (key: string) => boolean): JsonObject {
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

export function stringify(value: Json): string {
  return jsonPieces(value).join('');
}

/** Writes a value once, for replies that are sent many times. */
export function prewritten(value: Json): RawJson {
  return new RawJson(Buffer.from(stringify(value)));
}
