import { readdirSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';
import { missingDesktop, missingElectron } from './test/support/desktop-needs.ts';
import { missingClaudeCode, missingPlatforms, missingServers } from './test/support/server-needs.ts';

/** The paths whose tests need more than Node, and what this machine lacks for each. */
const lacking: Record<string, string[]> = {
  'test/conformance/': missingElectron(),
  'test/deployed/': missingServers(),
  'test/desktop/': missingDesktop(),
  'test/windows/': missingPlatforms(),
  'test/packaging/workflow': missingPlatforms(),
  'test/desktop/wayland': missingPlatforms(),
  'test/desktop/claude-code': missingClaudeCode(),
  'test/desktop/deployed': missingServers(),
};

const notRun = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => `test/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) =>
    Object.entries(lacking).some(([folder, needs]) => needs.length > 0 && path.startsWith(folder)),
  );

const notRunReporter: Reporter = {
  onTestRunEnd(): void {
    if (notRun.length === 0) return;
    const needs = [...new Set(Object.values(lacking).flat())].join(', ');
    console.log(`These test files were not run, because this machine lacks ${needs}:`);
    for (const path of notRun) console.log(`  ${path}`);
    console.log('"npm run setup:desktop", "setup:servers" and "setup:platforms" install what they need.\n');
    if (process.env['CI'] === 'true') {
      console.error('With CI=true, that is a failure.');
      process.exitCode = 1;
    }
  },
};

const shared = {
  testTimeout: 30_000,
  hookTimeout: 60_000,
  expect: { requireAssertions: true, poll: { timeout: 10_000, interval: 20 } },
};

export default defineConfig({
  test: {
    ...shared,
    globalSetup: ['test/support/build.ts'],
    reporters: ['default', notRunReporter],
    projects: [
      {
        test: {
          ...shared,
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: ['test/desktop/**', ...notRun],
        },
      },
      {
        test: {
          ...shared,
          name: 'desktop',
          include: ['test/desktop/**/*.test.ts'],
          exclude: notRun,
          testTimeout: 90_000,
          // One desktop at a time, after the rest: real key presses need a machine that keeps up.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
