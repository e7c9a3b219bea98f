import { listOf, objectOf, textOf, type Json } from '../wire/json.ts';
import { digest, entryPath, type HostConfig } from './host-config.ts';
import { hostError } from './host-error.ts';
import type { MemberPath } from './json-edits.ts';

/** An entry that reaches Trackily around the gate, with its token in the file. */
export interface ClearTextEntry {
  /** Its name, followed by its project's folder if it has one. */
  label: string;
  path: MemberPath;
  /** Without the token. */
  address: string;
  token: string;
}

const TRACKILY_TOKEN = /tly_ap_[^\s"'&\\]+/g;
const BEARER = /(?:\bBearer|--oauth2Bearer)[\s=]+["']?([^\s"']+)/i;
const VARIABLE = /\$\{(?:env:)?(\w+)\}|\$(\w+)|%(\w+)%/g;
/** Narrow, since importing sends the value to the address. */
const TOKEN_VARIABLE = /^(?:(?:api|auth|access|bearer|mcp)_)*token$|trackily.*(?:token|key)/i;

export function clearTextEntries({ host, root, servers }: HostConfig): ClearTextEntry[] {
  const own = [...servers].map(([name, entry]) => ({ label: name, path: entryPath(host, name), entry }));
  // `claude mcp add` files an entry under the current project unless told otherwise.
  const ofProjects = Object.entries(objectOf(root['projects'])).flatMap(([folder, project]) =>
    Object.entries(objectOf(objectOf(project)['mcpServers'])).map(([name, entry]) => ({
      label: `${name} (${folder})`,
      path: ['projects', folder, 'mcpServers', name] as MemberPath,
      entry,
    })),
  );
  return [...own, ...ofProjects].flatMap(({ label, path, entry }) => {
    const found = credentialsOf(entry);
    if (!found) return [];
    // Trackily is self-hosted, so its address alone does not tell it from another server.
    const isTrackily = found.token.startsWith('tly_') || /trackily/i.test(`${path.at(-1)} ${found.address}`);
    return isTrackily ? [{ label, path, ...found }] : [];
  });
}

/** Recognises the entry again without keeping its token. */
export function markOf({ label, token }: ClearTextEntry): string {
  return digest(JSON.stringify([label, token]));
}

export function clearTextEntry(config: HostConfig, label: string): ClearTextEntry {
  const found = clearTextEntries(config).find((entry) => entry.label === label);
  if (!found) throw hostError('host-entry-not-found', (say) => say.noClearText(config.path, label));
  return found;
}

/** Blanks anything shaped like a Trackily token, and each of `tokens` however JSON or a URL spells it. */
export function withoutTokens(text: string, tokens: readonly string[]): string {
  return [...tokens.map(spellingsOf), TRACKILY_TOKEN].reduce(
    (rest, pattern) => rest.replace(pattern, 'TOKEN-REMOVED'),
    text,
  );
}

function spellingsOf(token: string): RegExp {
  const characters = token.split('').map((character) => {
    const code = character.charCodeAt(0).toString(16).padStart(4, '0');
    return `(?:${/\w/.test(character) ? '' : '\\\\?'}\\u${code}|\\\\u${code}|%${code.slice(2)})`;
  });
  return new RegExp(characters.join(''), 'gi');
}

function credentialsOf(value: Json | undefined): { address: string; token: string } | undefined {
  const entry = objectOf(value);
  const env = objectOf(entry['env']);
  const headers = Object.values(objectOf(entry['headers']));
  const line = [entry['url'], entry['serverUrl'], entry['command'], ...listOf(entry['args']), ...headers]
    .map(textOf)
    .join(' ')
    .replace(VARIABLE, (whole, ...names: string[]) => textOf(env[names.find(Boolean) ?? '']) || whole);

  const addresses = (line.match(/https?:\/\/[^\s"']+/gi) ?? []).filter((address) => URL.canParse(address));
  // A command may name a package registry or a proxy as well.
  const address = addresses.find((candidate) => /\/mcp\b/.test(candidate)) ?? addresses[0];
  if (address === undefined) return undefined;
  const url = new URL(address);

  const variables = Object.entries(env).map(([name, text]) => ({ name, text: textOf(text).trim() }));
  const token = [
    BEARER.exec(line)?.[1],
    url.searchParams.get('token'),
    [line, ...variables.map(({ text }) => text)].join(' ').match(TRACKILY_TOKEN)?.[0],
    variables.find(({ name }) => TOKEN_VARIABLE.test(name))?.text.replace(/^Bearer\s+/i, ''),
    // What is still a variable is kept elsewhere, not in this file.
  ].find((candidate) => candidate && !/^(\$|%\w+%$)/.test(candidate));
  if (!token) return undefined;
  url.searchParams.delete('token');
  url.username = url.password = url.hash = '';
  return { address: url.href, token };
}
