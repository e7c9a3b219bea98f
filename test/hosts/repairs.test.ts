import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CLEAR_TEXT, computer, named, OTHER, save, TOKEN } from './computer.ts';

const CLAUDE = 'claude-desktop';
const REPAIRED = { kind: 'host-repaired', host: 'Claude Desktop' };

describe('at start', () => {
  test('an entry that vanished comes back, and one for an old Node is brought up to date', async () => {
    const { hosts, open, write, servers, entry, state, seen } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    await hosts.connect('cursor', named('trackily'));
    write({ mcpServers: { files: OTHER } });
    write({ mcpServers: { trackily: { ...entry(), command: '/old/node', env: { A: 'b' } } } }, 'cursor');
    expect([(await state()).entries, (await state('cursor')).entries]).toEqual([
      { trackily: 'missing' },
      { trackily: 'outdated' },
    ]);
    expect((await hosts.readEntry('cursor', named('trackily'))).command).toBe('/old/node');

    await open().start();
    expect(servers()).toEqual({ files: OTHER, trackily: entry() });
    expect(servers('cursor')).toEqual({ trackily: { ...entry(), env: { A: 'b' } } });
    expect(seen.events).toEqual([REPAIRED, { kind: 'host-repaired', host: 'Cursor' }]);
  });

  test('a broken config and an uninstalled host are left alone', async () => {
    const { hosts, write, text, path, seen } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    await hosts.connect('cursor', named('trackily'));
    write('{');
    rmSync(dirname(path('cursor')), { recursive: true });
    await hosts.start();
    expect([text(), existsSync(dirname(path('cursor'))), seen.events]).toEqual(['{', false, []]);
  });

  test('with nothing connected, nothing is written and no process is listed', async () => {
    const { hosts, home, seen } = computer();
    await hosts.start();
    expect([readdirSync(home), seen.listings]).toEqual([['app'], 0]);
  });

  test('a damaged record is set aside, and our entries are still known as ours', async () => {
    const { hosts, open, profile, seen } = computer();
    await hosts.connect(CLAUDE, named('trackily'));
    const record = save(join(profile, 'hosts.json'), '{');
    expect((await open().disconnect(CLAUDE, named('trackily'))).changed).toBe(true);
    expect(seen.damaged).toEqual([record]);
  });
});

describe('while Claude runs', () => {
  async function running(config = {}) {
    const pc = computer();
    pc.write(config);
    const quit = pc.startClaude();
    await pc.hosts.start();
    /** Resolves once the app has looked at what Claude wrote. */
    async function rewrite(content) {
      // The app also looks at its own last edit.
      await setTimeout(300);
      await pc.hosts.list([]);
      const { changes } = pc.seen;
      pc.write(content);
      await expect.poll(() => pc.seen.changes).toBeGreaterThan(changes);
    }
    return { ...pc, quit, rewrite };
  }

  test('an entry that it drops is put back, beside what it wrote', async () => {
    const { hosts, write, text, entry, seen } = await running();
    expect((await hosts.connect(CLAUDE, named('trackily'))).hostRunning).toBe(true);
    write({ theme: 'dark' });
    await expect.poll(() => seen.events).toEqual([REPAIRED]);
    expect(JSON.parse(text())).toEqual({ theme: 'dark', mcpServers: { trackily: entry() } });
  });

  test('after three repairs in a row, the next waits until it quits', async () => {
    const { hosts, rewrite, quit, servers, entry, state, seen } = await running();
    await hosts.connect(CLAUDE, named('trackily'));
    for (let round = 0; round < 5; round++) await rewrite({ round });
    expect(seen.events).toHaveLength(3);
    expect((await state()).entries.trackily).toBe('missing');
    await quit();
    await expect.poll(() => seen.events).toHaveLength(4);
    expect(servers()).toEqual({ trackily: entry() });
  });

  test('a disconnected entry that it writes back is removed again, until it has quit', async () => {
    const { hosts, write, rewrite, quit, servers, entry, seen, stored } = await running();
    await hosts.connect(CLAUDE, named('trackily'));
    await hosts.disconnect(CLAUDE, named('trackily'));
    await rewrite({ mcpServers: { trackily: entry() } });
    await expect.poll(servers).toEqual({});
    expect(seen.events).toEqual([]);

    await quit();
    await expect.poll(stored).toContain('"removed": []');
    write({ mcpServers: { trackily: entry() } });
    await hosts.start();
    expect(servers()).toEqual({ trackily: entry() });
  });

  test('an imported entry that it writes back, token and all, is replaced again', async () => {
    const remembered = { mcpServers: { trackily: CLEAR_TEXT } };
    const { hosts, write, servers, entry, seen, stored } = await running(remembered);
    await hosts.connect(CLAUDE, named('trackily'), { replacing: 'trackily' });
    write(remembered);
    await expect.poll(() => seen.events).toEqual([REPAIRED]);
    await hosts.stop();
    expect(servers()).toEqual({ trackily: entry() });
    expect(stored()).not.toContain(TOKEN);
  });

  test('a rewrite that keeps our entry causes no write and no process listing', async () => {
    const { hosts, rewrite, text, entry, seen } = await running();
    await hosts.connect(CLAUDE, named('trackily'));
    const content = JSON.stringify({ mcpServers: { trackily: entry() } });
    await rewrite(content);
    expect([text(), seen.events, seen.listings]).toEqual([content, [], 1]);
  });

  test('nothing is repaired once stopped', async () => {
    const { hosts, write, quit, text } = await running();
    await hosts.connect(CLAUDE, named('trackily'));
    write('{}');
    await hosts.stop();
    await quit();
    await setTimeout(800);
    expect(text()).toBe('{}');
  });
});

test('an entry that Claude Code drops from a file of many megabytes is put back', async () => {
  const { hosts, write, text, seen } = computer();
  const projects = Object.fromEntries(
    Array.from({ length: 4000 }, (_, n) => [`/p${n}`, { history: 'é'.repeat(500) }]),
  );
  await hosts.start();
  await hosts.connect('claude-code', named('trackily'));
  write({ projects }, 'claude-code');
  await expect.poll(() => seen.events).toEqual([{ kind: 'host-repaired', host: 'Claude Code' }]);
  const { mcpServers, ...rest } = JSON.parse(text('claude-code'));
  expect(Object.keys(mcpServers)).toEqual(['trackily']);
  expect(JSON.stringify(rest) === JSON.stringify({ projects })).toBe(true);
});
