import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import type { ProjectConfig, Reporter } from 'vitest/node';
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

/** The app's main jobs, which `npm test` does in real Electron. */
const MAIN_JOBS = [
  'test/desktop/{alerts,approvals,history,keychain,main-job,window-isolation,window-setup}.test.ts',
];

/** For `npm run test:full`: long seeded runs, huge inputs, packages, other people's programs, Wine and every screen. */
const LONG = [
  'test/{conformance,deployed,desktop,packaging,soak,windows}/*.test.ts',
  'test/failures/{disk,limits}.test.ts',
  'test/gate/{fuzz,model}.test.ts',
  'test/relay/{official-clients,properties,server-everything}.test.ts',
];

/** These replace a module, so each needs a process of its own. The other quick tests share one, and load the engine once. */
const MOCKING = [
  'test/failures/long-waits.test.ts',
  'test/hosts/launcher-copy.test.ts',
  'test/main/electron-calls.test.ts',
  'test/upstream/{plain-http,resuming}.test.ts',
];

function project(
  name: string,
  include: string[],
  exclude: string[],
  options: ProjectConfig = {},
): { test: ProjectConfig } {
  return { test: { ...shared, name, include, exclude: [...exclude, ...notRun], ...options } };
}

export default defineConfig({
  test: {
    ...shared,
    globalSetup: ['test/support/build.ts'],
    reporters: ['default', notRunReporter],
    // Much of a test is waiting, for a person to read or a timer to pass.
    maxWorkers: Math.min(2 * availableParallelism(), 8),
    projects: [
      project('desktop', MAIN_JOBS, [], { testTimeout: 90_000 }),
      project('mocking', MOCKING, []),
      project('node', ['test/**/*.test.ts'], [...MOCKING, ...LONG], { isolate: false }),
      project('long', LONG, MAIN_JOBS, { testTimeout: 90_000 }),
    ],
  },
});
