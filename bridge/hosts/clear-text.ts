import { queryWithoutToken } from '../upstream/address.ts';
import { isExtraHeader, secretsOf } from '../upstream/extra-headers.ts';
import { listOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import type { Secret } from '../wire/redactor.ts';
import { digest, entryPath, type HostConfig } from './host-config.ts';
import { hostError } from './host-error.ts';
import type { MemberPath } from './json-edits.ts';
import { TRACKILY_TOKEN, withoutSecrets } from './secrets-in-text.ts';

/** An entry that reaches Trackily around the gate, with its token in the file. */
export interface ClearTextEntry {
  /** Its name, followed by its project's folder if it has one. */
  label: string;
  path: MemberPath;
  /** Without the token. */
  address: string;
  token: string;
  headers: Record<string, string>;
  /** The token, each header's value, and the variables of the entry that these are made from. */
  secrets: Secret[];
}

const BEARER = /(?:\bBearer|--oauth2Bearer)[\s=]+["']?([^\s"']+)/i;
const VARIABLE = /\$\{(?:env:)?(\w+)\}|\$(\w+)|%(\w+)%/g;
const HEADER_OPTION = /^(?:--header|-H)$/;
/** The option and its value in one argument, or inside a shell line. */
const HEADER_IN_LINE = /^--header=(.+)$|\s(?:--header|-H)[ =](?:"([^"]*)"|'([^']*)'|(\S+))/g;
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

export function shownAddress(entry: ClearTextEntry): string {
  return withoutSecrets(entry.address, entry.secrets);
}

/** Every header that the entry sends, as `Name: value`. */
function headerLines(entry: JsonObject): string[] {
  const words = [entry['command'], ...listOf(entry['args'])].map(textOf);
  const fromOptions = words.flatMap((word, position) =>
    HEADER_OPTION.test(words[position - 1] ?? '')
      ? [word]
      : [...word.matchAll(HEADER_IN_LINE)].map(([, ...spellings]) => spellings.find(Boolean) ?? ''),
  );
  const fromMembers = Object.entries(objectOf(entry['headers'])).map(
    ([name, text]) => `${name}: ${textOf(text)}`,
  );
  return [...fromOptions, ...fromMembers];
}

function extraHeaders(lines: string[]): Record<string, string> {
  const pairs = lines.map((line) => /^\s*([^:]*?)\s*:\s*(.*?)\s*$/.exec(line) ?? []);
  return Object.fromEntries(
    pairs.flatMap(([, name = '', value = '']) =>
      isExtraHeader(name) && value !== '' && !/\$\{[^}]*\}/.test(value) ? [[name, value]] : [],
    ),
  );
}

function credentialsOf(value: Json | undefined): Omit<ClearTextEntry, 'label' | 'path'> | undefined {
  const entry = objectOf(value);
  const env = objectOf(entry['env']);
  const expanded = (text: string): string =>
    text.replace(VARIABLE, (whole, ...names: string[]) => textOf(env[names.find(Boolean) ?? '']) || whole);
  const written = headerLines(entry);
  const sent = written.map(expanded);
  const headers = extraHeaders(sent);
  const words = [entry['url'], entry['serverUrl'], entry['command'], ...listOf(entry['args'])].map(textOf);
  // Authorization first: another header may hold the bearer token of a proxy.
  const line = [
    ...sent.filter((header) => /^\s*authorization\s*:/i.test(header)),
    ...words.map(expanded),
    ...sent,
  ].join(' ');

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
  const inHeaders = written
    .filter((header) => Object.keys(extraHeaders([expanded(header)])).length > 0)
    .flatMap((header) => [...header.matchAll(VARIABLE)].flatMap(([, ...names]) => names));
  const used = variables.filter(({ name, text }) => text !== '' && inHeaders.includes(name));
  const secrets = secretsOf({
    token,
    headers: { ...Object.fromEntries(used.map(({ name, text }) => [name, text])), ...headers },
  });
  return { address: url.origin + url.pathname + queryWithoutToken(url), token, headers, secrets };
}
