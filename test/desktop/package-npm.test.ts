import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDesktop } from '../support/desktop.ts';
import { bundle } from '../support/engine-process.ts';
import { expectDemo, expectMainJob, run } from '../support/installed-bridge.ts';

const scratch = mkdtempSync(join(tmpdir(), 'trackily-npm-'));
const cwd = join(scratch, 'my project');
const command = join(cwd, 'node_modules/.bin/trackily-bridge');
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

beforeAll(async () => {
  mkdirSync(cwd);
  const { stdout } = await run('npm', [
    'pack',
    '--ignore-scripts',
    '--silent',
    '--pack-destination',
    scratch,
  ]);
  writeFileSync(join(cwd, 'package.json'), '{}');
  // These copies stand in for the registry. npm keeps those that the tarball asks for, and deletes the rest.
  const offered = ['electron', '@github/keytar', 'zod'].map((name) => `#${name}, #${name} *`).join();
  for (const { location } of JSON.parse((await run('npm', ['query', '--package-lock-only', offered])).stdout))
    cpSync(location, join(cwd, location), { recursive: true });
  await run('npm', ['rebuild', '--ignore-scripts'], { cwd });
  const tarball = join(scratch, stdout.trim().split('\n').at(-1));
  await run('npm', ['install', '--offline', '--no-audit', '--no-fund', tarball], { cwd });
}, 180_000);

test('the tarball holds every file that its set-up script imports', async () => {
  const code = await bundle(join(cwd, 'node_modules/trackily-bridge/scripts/setup-desktop.mjs'));
  expect(code).toContain('micromamba');
});

test('the main job runs from the npm tarball, outside the checkout', async () => {
  const installed = (name) => existsSync(join(cwd, 'node_modules', name));
  expect(['electron', '@github/keytar', 'zod'].filter(installed)).toEqual(['electron', '@github/keytar']);
  const desktop = await startDesktop();
  desktop.cli = [command];
  await expectMainJob(desktop);
  await expectDemo(desktop);
});
