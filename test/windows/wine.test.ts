import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bundle } from '../support/engine-process.ts';
import { WINDOWS_NODE } from '../support/server-needs.ts';
import { simulatedTrackily } from '../support/simulator.ts';

const prefix = mkdtempSync(join(tmpdir(), 'trackily-wine-'));
const env = {
  PATH: process.env['PATH'],
  HOME: prefix,
  LANG: 'C.UTF-8',
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml=',
};
let program: string;

/** Wine cannot write to a Linux pipe. */
function wine(...args: string[]) {
  const log = openSync(join(prefix, 'output.log'), 'a');
  return once(spawn('wine', args, { env, stdio: ['ignore', log, log] }), 'exit');
}

beforeAll(async () => {
  await wine('wineboot', '-i');
  await wine('winecfg', '-v', 'win10');
  program = await bundle('test/windows/program.ts');
}, 240_000);

afterAll(() => {
  // It ends the programs of this prefix, and no others.
  for (const option of ['-k', '-w']) spawnSync('wineserver', [option], { env });
  rmSync(prefix, { recursive: true, force: true });
});

async function runOnWindows(name: string, code: string) {
  const trackily = await simulatedTrackily();
  const folder = join(prefix, 'drive_c', name);
  for (const file of ['cli.cjs', 'commands.cjs', 'launcher.cjs'])
    cpSync(join('dist', file), join(folder, file));
  cpSync('node_modules/@github/keytar', join(folder, 'node_modules/@github/keytar'), { recursive: true });
  cpSync('test/windows/no-keep-alive.cjs', join(folder, 'no-keep-alive.cjs'));
  cpSync(WINDOWS_NODE, join(folder, 'node.exe'));
  writeFileSync(join(folder, 'program.cjs'), code);
  const at = (file: string) => `C:\\${name}\\${file}`;
  await wine(
    WINDOWS_NODE,
    '-r',
    at('no-keep-alive.cjs'),
    at('program.cjs'),
    trackily.url,
    trackily.token,
    name,
  );
  return {
    seen: JSON.parse(readFileSync(join(folder, 'seen.json'), 'utf8')),
    executions: trackily.executions,
  };
}

test(
  'on Windows Node the bridge is set up, asks, outlives a restart and an update, and is removed',
  { timeout: 240_000 },
  async () => {
    expect(await runOnWindows('whole', program)).toEqual({
      executions: [{ tool: 'delete_campaign', arguments: { campaign_id: 3 } }],
      seen: {
        platform: 'win32',
        address: expect.stringMatching(/^\\\\\.\\pipe\\trackily-bridge-/),
        add: 0,
        tokenInKeychain: true,
        readFromMsix: 'done',
        command: expect.stringMatching(/^C:\\.*\\Zoé Léa\\\.trackily-bridge\\bin\\node\.exe$/),
        refused: 'declined',
        approved: 'done',
        whileAway: 'app-not-running',
        replaced: true,
        afterRestart: ['done', 'done'],
        doctor: { code: 0, output: expect.stringMatching(/\(win32\)[^]*The entry starts[^]*No fault found/) },
        left: { entries: {}, tokens: [], profile: false },
      },
    });
  },
);

test.each([
  ['pipe', /\\\\\\\\\.\\\\pipe\\\\trackily-bridge-/, 'C:\\\\\\\\trackily-bridge-', /listen/],
  ['paths', /"LocalCache"/, '"Cache"', /ENOENT.*LocalCache/],
])(
  'the same run fails with its %s broken on purpose',
  { timeout: 240_000 },
  async (name, right, wrong, error) => {
    expect(program).toMatch(right);
    expect((await runOnWindows(name, program.replace(right, wrong))).seen.error).toMatch(error);
  },
);
