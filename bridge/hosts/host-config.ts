import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { getNodeValue, parseTree, visit, type ParseError } from 'jsonc-parser';
import type { HostId } from '../../common/hosts.ts';
import { causeOf } from '../../common/user-error.ts';
import { isObject, objectOf, type Json, type JsonObject } from '../wire/json.ts';
import { hostError } from './host-error.ts';
import { DuplicateMember, withMember, withoutMember, type MemberPath } from './json-edits.ts';
import { HOSTS } from './known-hosts.ts';

/** A host's config file as it was when read. */
export interface HostConfig {
  host: HostId;
  path: string;
  /** Undefined if there is no file. */
  bytes: Buffer | undefined;
  /** Without any BOM. */
  text: string;
  hasBom: boolean;
  root: JsonObject;
  servers: ReadonlyMap<string, Json | undefined>;
}

/** An undefined value removes the entry. */
export interface EntryChange {
  path: MemberPath;
  value?: Json;
}

/** What pasting from a page or a chat, or typing by hand, leaves where the parser stops. */
const HINTS = [
  ['quotes', /^[“”«»‘’']/],
  ['space', /^[\u00A0\u200B\u202F\uFEFF]/],
  ['fence', /^```/],
  ['word', /^(?!(?:true|false|null)$)\p{L}/u],
  ['backslash', /^"[^]*\\/],
] as const;

export function readBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (causeOf(error) === 'ENOENT') return undefined;
    throw hostError('host-config-unreadable', (say) => say.unreadable(path, causeOf(error)));
  }
}

export function readConfig(host: HostId, path: string): HostConfig {
  const bytes = readBytes(path);
  // UTF-16 without a BOM passes for UTF-8, but for its zeros.
  if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
    throw hostError('host-config-invalid', (say) => say.notUtf8(path));
  const text = new TextDecoder().decode(bytes);
  const root = isBlank(text) ? {} : parse(host, path, text);
  if (!isObject(root)) throw hostError('host-config-invalid', (say) => say.notAnObject(path));
  const { section } = HOSTS[host];
  const servers = root[section] ?? {};
  if (!isObject(servers)) throw hostError('host-config-invalid', (say) => say.badSection(path, section));
  const hasBom = bytes?.[0] === 0xef && bytes.length > Buffer.byteLength(text);
  return { host, path, bytes, text, hasBom, root, servers: new Map(Object.entries(servers)) };
}

export function entryPath(host: HostId, name: string): MemberPath {
  return [HOSTS[host].section, name];
}

export function editedText(config: HostConfig, changes: readonly EntryChange[]): string {
  if (changes.length === 0) return config.text;
  let text = config.text;
  if (isBlank(text)) text = '{}\n';
  else if (!holdsValue(text)) text = `${text}${text.includes('\r\n') ? '\r\n' : '\n'}{}`;
  try {
    for (const { path, value } of changes) {
      text = value === undefined ? withoutMember(text, path) : withMember(text, path, value);
    }
    return text;
  } catch (error) {
    if (!(error instanceof DuplicateMember)) throw error;
    const line = lineAt(text, error.offset);
    throw hostError('host-config-invalid', (say) => say.duplicate(config.path, line, error.key));
  }
}

export function digest(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Changes with the file, or only with its servers where the host rewrites the rest all the time. */
export function revisionOf({ host, bytes, root }: HostConfig): string {
  const { holdsState, section } = HOSTS[host];
  return digest(holdsState ? JSON.stringify(objectOf(root[section])) : (bytes ?? ''));
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** False for a file that holds only comments. */
function holdsValue(text: string): boolean {
  return text.trimStart().startsWith('{') || parseTree(text) !== undefined;
}

function parse(host: HostId, path: string, text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    // Its message quotes the file, which may hold secrets. The slower parser gives a position instead.
  }
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const { name, strict } = HOSTS[host];
  if (errors[0]) {
    const { offset, length } = errors[0];
    const line = lineAt(text, Math.min(offset, text.trimEnd().length));
    const found = text.slice(offset, offset + length);
    const hint = HINTS.find(([, pattern]) => pattern.test(found))?.[0] ?? 'syntax';
    throw hostError('host-config-invalid', (say) => say.invalid(path, line, say.hints[hint]));
  }
  if (!strict) return tree ? (JSON.parse(JSON.stringify(getNodeValue(tree))) as Json) : {};

  const extras: { kind: 'comment' | 'trailingComma'; line: number }[] = [];
  let comma = 0;
  visit(text, {
    onComment: (offset) => void extras.push({ kind: 'comment', line: lineAt(text, offset) }),
    onSeparator: (_separator, offset) => void (comma = offset),
    onError: () => void extras.push({ kind: 'trailingComma', line: lineAt(text, comma) }),
  });
  const [extra] = extras;
  throw hostError('host-config-invalid', (say) =>
    extra ? say[extra.kind](path, extra.line, name) : say.invalid(path, 1, say.hints.syntax),
  );
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\n|\r/).length;
}
