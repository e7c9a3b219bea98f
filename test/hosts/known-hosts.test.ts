import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { computer, named, OTHER, save } from './computer.ts';

const DATA = { darwin: 'Library/Application Support', win32: 'AppData/Roaming', linux: '.config' };

describe.each(Object.entries(DATA))('on %s', (platform, data) => {
  test.each([
    ['claude-desktop', `${data}/Claude`, `${data}/Claude/claude_desktop_config.json`, 'mcpServers', {}],
    ['claude-code', '.claude', '.claude.json', 'mcpServers', { type: 'stdio' }],
    ['cursor', '.cursor', '.cursor/mcp.json', 'mcpServers', {}],
    ['vscode', `${data}/Code/User`, `${data}/Code/User/mcp.json`, 'servers', { type: 'stdio' }],
    ['windsurf', '.codeium/windsurf', '.codeium/windsurf/mcp_config.json', 'mcpServers', {}],
  ])(
    '%s is detected and connected in its own file and format',
    async (host, folder, file, section, extra) => {
      const { home, hosts, state, entry } = computer(platform);
      expect(await state(host)).toMatchObject({ detected: false, entries: { trackily: 'absent' } });
      mkdirSync(join(home, folder), { recursive: true });
      expect((await hosts.list([])).filter(({ detected }) => detected).map(({ id }) => id)).toEqual([host]);

      const configPath = join(home, file);
      expect(await hosts.connect(host, named('trackily'))).toEqual({
        configPath,
        changed: true,
        hostRunning: false,
        otherProfiles: false,
      });
      expect(JSON.parse(readFileSync(configPath, 'utf8'))).toEqual({
        [section]: { trackily: { ...extra, ...entry() } },
      });
      expect(await state(host)).toMatchObject({
        configPath,
        entries: { trackily: 'connected' },
        undoable: ['trackily'],
      });
      expect(await hosts.readEntry(host, named('trackily'))).toEqual(entry());
    },
  );
});

test.each([
  ['linux', 'XDG_CONFIG_HOME', 'claude-desktop', 'Claude/claude_desktop_config.json'],
  ['win32', 'APPDATA', 'vscode', 'Code/User/mcp.json'],
  ['darwin', 'CLAUDE_CONFIG_DIR', 'claude-code', '.claude.json'],
])('on %s, %s moves the config of %s', async (platform, variable, host, file) => {
  const { home, state } = computer(platform, (folder) => ({ [variable]: join(folder, 'elsewhere') }));
  expect((await state(host)).configPath).toBe(join(home, 'elsewhere', file));
});

describe('with Claude Desktop installed from MSIX', () => {
  function windows() {
    const pc = computer('win32', (home) => ({ LOCALAPPDATA: join(home, 'Local') }));
    const folder = join(pc.home, 'Local/Packages/Claude_pzs8sxrjxfjjc');
    mkdirSync(folder, { recursive: true });
    return {
      ...pc,
      packaged: join(folder, 'LocalCache/Roaming/Claude/claude_desktop_config.json'),
      classic: join(pc.home, 'AppData/Roaming/Claude/claude_desktop_config.json'),
    };
  }

  test('the private copy is edited when both exist', async () => {
    const { hosts, packaged, classic } = windows();
    save(packaged, '{}');
    save(classic, '{}');
    expect((await hosts.connect('claude-desktop', named('trackily'))).configPath).toBe(packaged);
    expect(readFileSync(classic, 'utf8')).toBe('{}');
  });

  test('no new private copy hides the classic file', async () => {
    const { hosts, packaged, classic, servers } = windows();
    save(classic, { mcpServers: { files: OTHER } });
    await hosts.connect('claude-desktop', named('trackily'));
    expect(existsSync(packaged)).toBe(false);
    expect(Object.keys(servers())).toEqual(['files', 'trackily']);
  });

  test('with neither, Claude is detected and the private one is made', async () => {
    const { hosts, packaged, state } = windows();
    expect((await state()).detected).toBe(true);
    expect((await hosts.connect('claude-desktop', named('trackily'))).configPath).toBe(packaged);
  });

  test('our entry follows Claude to a private copy, and is later removed from both', async () => {
    const { hosts, packaged, classic, servers, entry } = windows();
    save(classic, '{}');
    await hosts.connect('claude-desktop', named('trackily'));
    save(packaged, '{}');
    await hosts.start();
    expect(servers()).toEqual({ trackily: entry() });
    await hosts.removeAll();
    expect(readFileSync(classic, 'utf8') + readFileSync(packaged, 'utf8')).not.toContain('trackily');
  });
});

test('VS Code is Insiders when that is the only one, and its other profiles are said to be out of reach', async () => {
  const { hosts, home } = computer();
  const user = join(home, '.config', 'Code - Insiders', 'User');
  mkdirSync(join(user, 'profiles', 'builtin'), { recursive: true });
  const connect = () => hosts.connect('vscode', named('trackily'));
  expect(await connect()).toMatchObject({ configPath: join(user, 'mcp.json'), otherProfiles: false });
  mkdirSync(join(user, 'profiles', '-6a1b2c3d'));
  expect((await connect()).otherProfiles).toBe(true);
});
