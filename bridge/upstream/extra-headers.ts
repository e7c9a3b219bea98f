import type { Secret } from '../wire/redactor.ts';
import { unwrapped, type Target } from './address.ts';
import { upstreamError } from './upstream-error.ts';

const NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
/** The bridge or HTTP itself sets these. */
const RESERVED =
  /^(?:authorization|accept(?:-encoding)?|host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|last-event-id|content-.*|mcp-.*)$/i;
/** A shorter value, such as `1` or `eu`, is told from ordinary data only by the name before it. */
const UNMISTAKABLE_LENGTH = 6;

export function isExtraHeader(name: string): boolean {
  return NAME.test(name) && !RESERVED.test(name) && !/^tly_/i.test(name);
}

/** A name that is not valid is never quoted: it may be a value, typed in the wrong place. */
export function cleanHeaderNames(typed: readonly string[]): string[] {
  const names = typed.map((name) => unwrapped(name).replace(/\s*:$/, ''));
  for (const [position, name] of names.entries()) {
    if (NAME.test(name) && RESERVED.test(name))
      throw upstreamError('header-invalid', (say) => say.headerReserved(name));
    if (!isExtraHeader(name)) throw upstreamError('header-invalid', (say) => say.headerNameInvalid);
    if (names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) !== position)
      throw upstreamError('header-invalid', (say) => say.headerTwice(name));
  }
  return names;
}

/** Cloudflare's copy button gives the whole line, name included. */
export function cleanHeaderValue(name: string, pasted: string): string {
  const line = pasted.replace(/\p{Cf}/gu, '').trim();
  const value = line.toLowerCase().startsWith(`${name.toLowerCase()}:`)
    ? line.slice(name.length + 1).trim()
    : line;
  if (value === '') throw upstreamError('header-invalid', (say) => say.headerValueMissing(name));
  if (!/^[\x20-\x7e]+$/.test(value))
    throw upstreamError('header-invalid', (say) => say.headerValueInvalid(name));
  return value;
}

export function secretsOf({ token, headers = {} }: Pick<Target, 'token' | 'headers'>): Secret[] {
  const values = Object.entries(headers).map(([name, value]) =>
    value.length < UNMISTAKABLE_LENGTH ? { name, value } : { value },
  );
  return [{ value: token }, ...values];
}
