import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Backups } from '../../bridge/hosts/backups.ts';
import { editConfig } from '../../bridge/hosts/edit-config.ts';
import { computer, named, OTHER, problemOf, save } from './computer.ts';

const CLAUDE = 'claude-desktop';
const SHOP = { entryName: 'shop', handle: 'trackily' };
const many = Object.fromEntries(Array.from({ length: 36 }, (_, index) => [`server${index}`, OTHER]));
const tidy = (servers, indentation = 2) =>
  JSON.stringify({ mcpServers: servers, locale: 'é' }, null, indentation);
const onWindows = process.platform === 'win32';

describe('configs as people save them', () => {
  test.each([
    ['two spaces', (servers) => tidy(servers)],
    ['tabs and CRLF', (servers) => `${tidy(servers, '\t')}\n`.replaceAll('\n', '\r\n')],
    ['one line', (servers) => tidy(servers, 0)],
  ])('with 36 servers and %s, only our entry is added, and only it is removed', async (_, print) => {
    const { hosts, write, text, entry } = computer();
    write(print(many));
    await hosts.connect(CLAUDE, named('trackily'));
    expect(text()).toBe(print({ ...many, trackily: entry() }));
    await hosts.disconnect(CLAUDE, named('trackily'));
    expect(text()).toBe(print(many));
  });

  test('a BOM, which makes Claude drop every server, is not written back', async () => {
    const { hosts, write, text, entry, state } = computer();
    write(`\uFEFF${tidy({ trackily: entry() })}`);
    expect((await state()).entries.trackily).toBe('outdated');
    await hosts.connect(CLAUDE, named('trackily'));
    expect(text()).toBe(tidy({ trackily: entry() }));
  });

  test.each([
    '',
    ' \r\n',
    '\uFEFF',
    '{}',
    '{"mcpServers": null}',
    '{"mcpServers": {"a": 1}, "mcpServers": {}}',
  ])('%j gets our entry, and undo gives it back exactly', async (content) => {
    const { hosts, write, text, servers, entry } = computer();
    write(content);
    await hosts.connect(CLAUDE, named('trackily'));
    expect(servers()).toEqual({ trackily: entry() });
    await hosts.undo(CLAUDE, named('trackily'));
    expect(text()).toBe(content);
  });

  test.each(['// mine\n{\n\t"servers": {\n\t\t"a": {}, // mine\n\t},\n}', '// mine\n// mine'])(
    'VS Code keeps the comments of %j',
    async (content) => {
      const { hosts, write, text, entry } = computer();
      write(content, 'vscode');
      await hosts.connect('vscode', named('trackily'));
      expect(await hosts.readEntry('vscode', named('trackily'))).toEqual(entry());
      expect(text('vscode').match(/\/\/ mine/g)).toHaveLength(2);
    },
  );

  test.each([
    ['{\n"a": "secret"\n"b": 2\n}', /line 3.*comma/],
    ['{\r\n"mcpServers": {\r\n\r\n', /line 2/],
    ['{\n“mcpServers”: {}\n}', /line 2.*straight double quotes/],
    ['{\n"a": "C:\\Users\\secret"\n}', /line 2.*backslash/],
    ['{\n\u00a0 "a": 1\n}', /line 2.*non-breaking space/],
    ['{\n"a": 1\n// secret\n}', /comment at line 3, and Claude Desktop accepts none/],
    ['{\n"a": [1,\n2],\n\n}', /trailing comma at line 3/],
    ['```json\n{}\n```', /line 1.*lines that start with ```/],
    ['{\n"a": NaN}', /line 2.*no double quotes/],
    ['{}\n{}', /line 2/],
    ['[]', /should start with \{/],
    ['{"mcpServers": []}', /“mcpServers” should list servers/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
    [Buffer.from('{}', 'utf16le'), /UTF-8/],
    [Buffer.from('{"a": "é"}', 'latin1'), /UTF-8/],
  ])('%j is left untouched, with the cause named', async (content, cause) => {
    const { hosts, write, path, state } = computer();
    write(content);
    const problem = await problemOf(hosts.connect(CLAUDE, named('trackily')));
    expect(problem).toMatchObject({
      code: 'host-config-invalid',
      text: { en: expect.stringMatching(cause) },
    });
    expect(JSON.stringify(problem)).not.toContain('secret');
    expect((await state()).problem).toEqual(problem);
    expect(readFileSync(path())).toEqual(Buffer.from(content));
    expect(await hosts.everConnected()).toBe(false);
  });

  test('our entry listed twice is left for the person to settle', async () => {
    const { hosts, write, entry } = computer();
    write(`{"mcpServers": {\n"trackily": {},\n"trackily": ${JSON.stringify(entry())}}}`);
    expect((await problemOf(hosts.disconnect(CLAUDE, named('trackily')))).text.en).toMatch(
      /second time at line 3/,
    );
  });
});

describe.skipIf(onWindows)('the file itself', () => {
  test('keeps its permissions and its link, and nothing is left beside it', async () => {
    const { hosts, home, path, servers } = computer();
    const real = save(join(home, 'dotfiles', 'claude.json'), '{}');
    chmodSync(real, 0o664);
    mkdirSync(dirname(path()), { recursive: true });
    symlinkSync(real, path());
    await hosts.connect(CLAUDE, named('trackily'));
    expect(lstatSync(path()).isSymbolicLink()).toBe(true);
    expect(statSync(real).mode & 0o777).toBe(0o664);
    expect(servers()).toHaveProperty('trackily');
    expect(readdirSync(dirname(real))).toEqual(['claude.json']);
  });

  test('is made behind a link that has no target yet, for its owner only', async () => {
    const { hosts, path } = computer();
    mkdirSync(dirname(path()), { recursive: true });
    symlinkSync('../real.json', path());
    await hosts.connect(CLAUDE, named('trackily'));
    expect(lstatSync(path()).isSymbolicLink()).toBe(true);
    expect(statSync(path()).mode & 0o777).toBe(0o600);
  });

  test.skipIf(process.getuid?.() === 0)('is left alone if read-only', async () => {
    const { hosts, write, text } = computer();
    chmodSync(write('{}'), 0o444);
    expect((await problemOf(hosts.connect(CLAUDE, named('trackily')))).code).toBe('host-config-unwritable');
    expect(text()).toBe('{}');
  });

  test('is backed up privately, the last ten times', async () => {
    const { hosts, write, profile } = computer();
    for (let round = 1; round <= 12; round++) {
      write({ round });
      await hosts.connect(CLAUDE, named('trackily'));
    }
    const backups = readdirSync(join(profile, 'backups')).map((name) => join(profile, 'backups', name));
    const rounds = backups.map((backup) => JSON.parse(readFileSync(backup, 'utf8')).round);
    expect(rounds.sort((a, b) => a - b)).toEqual([3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    expect(backups.map((backup) => statSync(backup).mode & 0o777)).toEqual(Array(10).fill(0o600));
  });
});

describe('a change by another program', () => {
  test('since the preview stops the edit', async () => {
    const { hosts, write, text } = computer();
    write({ mcpServers: { files: OTHER } });
    const preview = await hosts.preview(CLAUDE, named('trackily'));
    expect(preview).toMatchObject({ before: '', after: expect.stringContaining('launcher.cjs') });
    expect(JSON.stringify(preview)).not.toContain('other-secret');
    write('{}');
    expect((await problemOf(hosts.connect(CLAUDE, named('trackily'), preview))).code).toBe(
      'host-config-changed',
    );
    expect(text()).toBe('{}');
    expect(
      (await hosts.connect(CLAUDE, named('trackily'), await hosts.preview(CLAUDE, named('trackily'))))
        .changed,
    ).toBe(true);
  });

  test("to Claude Code's own state does not outdate the preview, and is kept", async () => {
    const { hosts, write, text } = computer();
    write({ numStartups: 1 }, 'claude-code');
    const preview = await hosts.preview('claude-code', named('trackily'));
    write({ numStartups: 2 }, 'claude-code');
    await hosts.connect('claude-code', named('trackily'), preview);
    expect(JSON.parse(text('claude-code'))).toMatchObject({ numStartups: 2, mcpServers: { trackily: {} } });
  });

  test.each([
    [1, undefined, '{"n":1} '],
    [99, 'host-config-changed', '{"n":4}'],
  ])('during the edit, up to %i times, is never overwritten', async (times, code, result) => {
    const { write, text, profile } = computer();
    const path = write('{"n":0}');
    let n = 0;
    const edit = editConfig(CLAUDE, path, new Backups(profile), (config) => {
      if (n < times) writeFileSync(path, `{"n":${++n}}`);
      return `${config.text} `;
    });
    expect((await problemOf(edit))?.code).toBe(code);
    expect(text()).toBe(result);
    expect(readdirSync(dirname(path))).toHaveLength(1);
  });
});

describe('undo', () => {
  test('removes a file that we made, also after a restart, and only once', async () => {
    const { hosts, open, path } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    const later = open();
    await later.undo(CLAUDE, named('trackily'));
    await later.start();
    expect(existsSync(path())).toBe(false);
    expect((await problemOf(later.undo(CLAUDE, named('trackily')))).code).toBe('nothing-to-undo');
    expect(await later.everConnected()).toBe(true);
  });

  test('keeps what others have changed since', async () => {
    const { hosts, write, servers, entry } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    write({ mcpServers: { trackily: entry(), files: OTHER } });
    await hosts.undo(CLAUDE, named('trackily'));
    expect(servers()).toEqual({ files: OTHER });

    await hosts.connect(CLAUDE, named('trackily'));
    await hosts.disconnect(CLAUDE, named('trackily'));
    write({ mcpServers: { newer: OTHER } });
    await hosts.undo(CLAUDE, named('trackily'));
    expect(servers()).toEqual({ newer: OTHER, trackily: entry() });
  });

  test('still undoes the first of two connects, since the second changed nothing', async () => {
    const { hosts, write, text, profile } = computer();
    write(`\uFEFF${tidy({ files: OTHER })}`);
    const results = await Promise.all([
      hosts.connect(CLAUDE, named('trackily')),
      hosts.connect(CLAUDE, named('trackily')),
    ]);
    expect(results.map(({ changed }) => changed)).toEqual([true, false]);
    expect(readFileSync(join(profile, 'hosts.json'), 'utf8')).not.toContain('other-secret');
    await hosts.undo(CLAUDE, named('trackily'));
    expect(text()).toBe(`\uFEFF${tidy({ files: OTHER })}`);
  });
});

describe('an entry with our name that is not ours', () => {
  test.each([
    ['another server', () => OTHER],
    [
      "another profile's",
      (home) => ({ command: 'node', args: ['/x/launcher.cjs', '--profile', home, '--instance', 'trackily'] }),
    ],
  ])('is never overwritten, removed or handed to the doctor: %s', async (_, foreign) => {
    const { hosts, home, write, text, state } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    const content = tidy({ trackily: foreign(home) });
    write(content);
    await hosts.start();
    expect((await state()).problem.text.en).toContain('another server named “trackily”');
    expect(await hosts.readEntry(CLAUDE, named('trackily'))).toBeUndefined();
    expect((await problemOf(hosts.preview(CLAUDE, named('trackily')))).code).toBe('host-entry-taken');
    expect((await problemOf(hosts.connect(CLAUDE, named('trackily')))).code).toBe('host-entry-taken');
    expect((await problemOf(hosts.connect(CLAUDE, named('trackily'), { replacing: 'trackily' }))).code).toBe(
      'host-entry-not-found',
    );
    expect((await problemOf(hosts.undo(CLAUDE, named('trackily')))).code).toBe('host-entry-taken');
    expect((await hosts.disconnect(CLAUDE, named('trackily'))).changed).toBe(false);
    await hosts.removeInstance(named('trackily'));
    await hosts.removeAll();
    expect(text()).toBe(content);
  });
});

describe('instances', () => {
  test('a rename reaches every connected host and keeps what the person added', async () => {
    const { hosts, write, servers, entry, path } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    write({ mcpServers: { trackily: { ...entry(), disabled: true } } }, 'cursor');
    await hosts.renameInstance(named('trackily'), SHOP);
    await hosts.start();
    expect(servers()).toEqual({ shop: entry() });
    expect(servers('cursor')).toEqual({ shop: { ...entry(), disabled: true } });
    expect(existsSync(path('windsurf'))).toBe(false);
  });

  test('a rename that one host refuses happens in none', async () => {
    const { hosts, write, servers, entry } = computer();
    write({ mcpServers: { shop: OTHER } }, 'cursor');
    await hosts.connect(CLAUDE, named('trackily'));
    await hosts.connect('cursor', named('trackily'));
    expect((await problemOf(hosts.renameInstance(named('trackily'), SHOP))).code).toBe('host-entry-taken');
    await hosts.start();
    expect(servers()).toEqual({ trackily: entry() });
    expect(servers('cursor')).toEqual({ shop: OTHER, trackily: entry() });
  });

  test('removing one takes its entries only, later where the config is broken now', async () => {
    const { hosts, write, text, servers, entry, state } = computer();
    for (const host of [CLAUDE, 'cursor'])
      for (const name of ['shop', 'trackily']) await hosts.connect(host, named(name));
    const sound = text('cursor');
    write('{', 'cursor');
    await hosts.removeInstance(named('trackily'));
    expect(servers()).toEqual({ shop: entry('shop') });
    expect([await state(), await state('cursor')]).toMatchObject([
      { undoable: [], leftovers: [] },
      { leftovers: ['trackily'] },
    ]);
    write(sound, 'cursor');
    await hosts.start();
    expect((await state('cursor')).leftovers).toEqual([]);
    expect(servers('cursor')).toEqual({ shop: entry('shop') });
  });

  test('removing everything cleans what it can and names what it cannot', async () => {
    const { hosts, write, servers } = computer();
    write({ mcpServers: { files: OTHER } }, 'cursor');
    await hosts.connect(CLAUDE, named('trackily'));
    await hosts.connect('cursor', named('shop'));
    write('{');
    expect((await problemOf(hosts.removeAll())).code).toBe('host-config-invalid');
    expect(servers('cursor')).toEqual({ files: OTHER });
    expect(await problemOf(hosts.removeAll())).toBeUndefined();
  });
});
