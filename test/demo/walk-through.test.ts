import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { hasTerminal, installedPackage, runCli, startCliInTerminal } from '../cli/run.ts';
import { READING_MS } from '../support/person.ts';
import { scratchFolder } from '../support/scratch.ts';

/** An installed package has no Electron beside it, and this home has none either. */
function computer(more = {}) {
  const folder = scratchFolder();
  const env = {
    HOME: folder,
    USERPROFILE: folder,
    TMPDIR: folder,
    TEMP: folder,
    TRACKILY_BRIDGE_HOME: folder,
    ...more,
  };
  return { setting: { cli: installedPackage().cli, env }, leftBehind: () => readdirSync(folder) };
}

const executed = (output: string) =>
  [...output.matchAll(/Trackily executed: (.*?)\r?$/gm)].map(([, calls]) => calls);

test('with no desktop and no terminal it declines, says why, and leaves nothing', async () => {
  const { setting, leftBehind } = computer();
  const { code, stdout, stderr } = await runCli(['demo'], { ...setting, input: 'y\ny\ny\n' });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/no desktop and no terminal[^]*187 tools[^]*FR Nutra/);
  expect(executed(stdout)).toEqual(Array(5).fill('nothing'));
  expect(stdout).toMatch(/1,500 → 18,000/);
  expect(stdout).toMatch(/tokens issued: 3\. .*: 0\./);
  expect(leftBehind()).toEqual([]);
});

test('it speaks French, prompts included', async () => {
  const { stdout } = await runCli(['demo'], computer({ LANG: 'fr_FR.UTF-8' }).setting);
  expect(stdout).toMatch(/^Démo[^]*approbation requise[^]*Trackily a exécuté : rien/);
});

describe.runIf(hasTerminal)('in a terminal', () => {
  const PAUSE = 'pause_campaign {"campaign_id":17}';
  const DELETE = 'delete_campaign {"campaign_id":1}';

  test.each([
    ['y n n n', [PAUSE, 'nothing', 'nothing', 'nothing', PAUSE]],
    ['n y n', ['nothing', DELETE, 'nothing', 'nothing', DELETE]],
  ])('the answers "%s" decide what runs', async (answers, expected) => {
    const { setting, leftBehind } = computer();
    const terminal = startCliInTerminal(['demo'], setting);
    for (const answer of answers.split(' ')) {
      await terminal.shows('Approve? [y/N]');
      await sleep(READING_MS);
      terminal.type(`${answer}\r`);
    }
    const { code, stdout } = await terminal.ended;
    expect([code, executed(stdout), leftBehind()]).toEqual([0, expected, []]);
  });

  test('Ctrl-C at a prompt leaves nothing', async () => {
    const { setting, leftBehind } = computer();
    const terminal = startCliInTerminal(['demo'], setting);
    await terminal.shows('Approve? [y/N]');
    expect(leftBehind()).toHaveLength(1);
    terminal.type('\u0003');
    const { code, stdout } = await terminal.ended;
    expect([code, executed(stdout), leftBehind()]).toEqual([130, [], []]);
  });
});
