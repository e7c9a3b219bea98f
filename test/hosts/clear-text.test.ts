import { expect, test } from 'vitest';
import { ADDRESS, CLEAR_TEXT, computer, named, OTHER, problemOf, save, TOKEN } from './computer.ts';

const CLAUDE = 'claude-desktop';
const remote = (...args) => ({ command: 'npx', args: ['-y', 'mcp-remote@latest', ...args] });

test.each([
  ['mcp-remote with a header', CLEAR_TEXT],
  [
    'a header from env',
    { ...remote(ADDRESS, '--header', 'Authorization:${AUTH}'), env: { AUTH: `Bearer ${TOKEN}` } },
  ],
  [
    'a token from env',
    { ...remote(ADDRESS, '--header', 'Authorization: Bearer ${T}'), env: { T: `${TOKEN} ` } },
  ],
  ['a token in env alone', { ...remote(ADDRESS), env: { WHATEVER: TOKEN } }],
  ['?token=', remote(`${ADDRESS}?token=${TOKEN}`)],
  [
    'supergateway',
    { command: 'npx', args: ['supergateway', '--streamableHttp', ADDRESS, '--oauth2Bearer', TOKEN] },
  ],
  [
    'a shell line',
    { command: 'cmd', args: ['/c', `npx mcp-remote "${ADDRESS}" --header "Authorization: Bearer ${TOKEN}"`] },
  ],
  ['a registry first', { command: 'npx', args: ['--registry=https://npm.example.com', ...CLEAR_TEXT.args] }],
  ['url and headers', { type: 'http', url: ADDRESS, headers: { authorization: `bearer ${TOKEN}` } }],
  ['serverUrl', { serverUrl: `${ADDRESS}?token=${TOKEN}` }],
])('an entry with %s is listed without its token, and imported', async (_, old) => {
  const { hosts, write, servers, entry, state, stored } = computer();
  write({ mcpServers: { tracker: old, files: OTHER } });
  expect((await state()).clearTextEntries).toEqual([{ entryName: 'tracker', url: ADDRESS }]);
  expect(await hosts.readClearText(CLAUDE, 'tracker')).toMatchObject({ address: ADDRESS, token: TOKEN });
  await hosts.connect(CLAUDE, named('trackily'), { replacing: 'tracker' });
  expect(servers()).toEqual({ files: OTHER, trackily: entry() });
  expect(await state()).toMatchObject({ clearTextEntries: [], undoable: [] });
  expect(stored()).toContain('other-secret');
  expect(stored()).not.toContain(TOKEN);
});

test.each([
  ['linear', remote('https://mcp.example.org/mcp', '--header', 'Authorization: Bearer lin_123')],
  ['trackily', { url: ADDRESS, headers: { Authorization: 'Bearer ${input:token}' } }],
  ['trackily', { ...remote(ADDRESS), env: { OPENAI_API_KEY: 'sk-1' } }],
  ['trackily', null],
])('%s as %j is not offered for import', async (name, other) => {
  const { hosts, write, state } = computer();
  write({ mcpServers: { [name]: other } });
  expect((await state()).clearTextEntries).toEqual([]);
  expect((await problemOf(hosts.readClearText(CLAUDE, name))).code).toBe('host-entry-not-found');
});

test("an entry in one of Claude Code's projects is imported too", async () => {
  const { hosts, write, text, state } = computer();
  write({ projects: { '/shop': { mcpServers: { trackily: CLEAR_TEXT }, trusted: true } } }, 'claude-code');
  const [{ entryName }] = (await state('claude-code')).clearTextEntries;
  expect(entryName).toBe('trackily (/shop)');
  await hosts.connect('claude-code', named('trackily'), { replacing: entryName });
  expect(JSON.parse(text('claude-code')).projects).toEqual({ '/shop': { mcpServers: {}, trusted: true } });
});

test('connecting under the name of a clear-text entry needs a yes to replace it, and leaks nothing', async () => {
  const { hosts, write, servers, entry, stored } = computer();
  write({ mcpServers: { trackily: CLEAR_TEXT } });
  const answers = [
    await hosts.preview(CLAUDE, named('trackily')),
    await problemOf(hosts.connect(CLAUDE, named('trackily'))),
  ];
  expect(answers).toMatchObject([{ before: '', replaces: ADDRESS }, { code: 'host-entry-clear-text' }]);
  expect(servers()).toEqual({ trackily: CLEAR_TEXT });
  await hosts.connect(CLAUDE, named('trackily'), { replacing: 'trackily' });
  expect(servers()).toEqual({ trackily: entry() });
  expect(JSON.stringify(answers) + stored()).not.toContain(TOKEN);
});

test('no backup holds a token that was not imported, and undo is still exact', async () => {
  const { hosts, write, text, stored } = computer();
  const content = `{"mcpServers": {"old": ${JSON.stringify(CLEAR_TEXT)}}}`;
  write(content);
  await hosts.connect(CLAUDE, named('trackily'));
  expect(stored()).not.toContain(TOKEN);
  await hosts.undo(CLAUDE, named('trackily'));
  expect(text()).toBe(content);
});

test('an import erases the token from earlier backups and undo records, however it was spelt', async () => {
  const { hosts, write, stored } = computer();
  write('{"mcpServers": {\n"a": {"note": "un\\/usual+\\u0073ecret"} // un/usual+secret\n}}', 'cursor');
  await hosts.connect('cursor', named('shop'));
  expect(stored().match(/usual/g)).toHaveLength(3);
  write({ mcpServers: { trackily: remote(`${ADDRESS}?token=un%2Fusual%2Bsecret`) } });
  expect((await hosts.readClearText(CLAUDE, 'trackily')).token).toBe('un/usual+secret');
  await hosts.connect(CLAUDE, named('trackily'), { replacing: 'trackily' });
  expect(stored()).not.toContain('usual');
});

const SECRET = 'gate-0123456789';
const BEARER = `Authorization: Bearer ${TOKEN}`;

test.each([
  ['an option', remote(ADDRESS, '--header', `X-Gate: ${SECRET}`, '--header', BEARER)],
  ['one argument', remote(ADDRESS, `--header=X-Gate:${SECRET}`, `--header=${BEARER}`)],
  ['env', { ...remote(ADDRESS, '--header', 'X-Gate:${GATE}', '--header', BEARER), env: { GATE: SECRET } }],
  [
    'a shell line',
    {
      command: 'sh',
      args: ['-c', `npx mcp-remote ${ADDRESS} --header 'X-Gate: ${SECRET}' --header "${BEARER}"`],
    },
  ],
  [
    'headers, beside some that cannot be carried',
    {
      url: ADDRESS,
      headers: {
        'X-Gate': SECRET,
        Accept: 'text/html',
        'X-Asked': '${input:other}',
        Authorization: `Bearer ${TOKEN}`,
      },
    },
  ],
])('an extra header in %s is carried over, and is in no backup', async (_, old) => {
  const { hosts, write, stored } = computer();
  write({ mcpServers: { tracker: old } });
  const { token, headers } = await hosts.readClearText(CLAUDE, 'tracker');
  expect([token, headers]).toEqual([TOKEN, { 'X-Gate': SECRET }]);
  await hosts.connect(CLAUDE, named('trackily'));
  expect(stored()).toContain('X-Gate');
  expect(stored()).not.toContain(SECRET);
});

test.each([
  ['an option', remote(ADDRESS, '--header', 'X-Pin: q7z', '--header', BEARER)],
  ['headers', { url: ADDRESS, headers: { 'X-Pin': 'q7z', Authorization: `Bearer ${TOKEN}` } }],
  ['env', { ...remote(ADDRESS, '--header', 'X-Pin:${CODE}', '--header', BEARER), env: { CODE: 'q7z' } }],
  [
    'part of a header',
    { ...remote(ADDRESS, '-H', 'X-Pin: Key ${CODE}', '-H', BEARER), env: { CODE: 'q7z' } },
  ],
])('a short value in %s is in no backup, which keeps the same letters elsewhere', async (_, old) => {
  const { hosts, write, stored } = computer();
  write({ mcpServers: { tracker: old, files: { command: 'serve', args: ['/home/q7z'] } } });
  await hosts.connect(CLAUDE, named('trackily'));
  expect(stored().match(/.q7z/g)).toEqual(['/q7z']);
});

test('an import names each place where the token can still be read', async () => {
  const { hosts, write, path } = computer();
  write({ mcpServers: { tracker: CLEAR_TEXT } });
  const copy = save(`${path()}.bak`, TOKEN);
  write(`{\n// was ${TOKEN}\n"mcpServers": {\n"a": ${JSON.stringify(CLEAR_TEXT)}\n}}`, 'cursor');
  const { oldToken } = await hosts.connect(CLAUDE, named('trackily'), { replacing: 'tracker' });
  expect(oldToken.remainsIn).toEqual([
    { path: copy, line: 1 },
    { path: path('cursor'), line: 2 },
    { path: path('cursor'), line: 4 },
  ]);
});
