import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { recentNode } from '../support/desktop-needs.ts';
import { scratchFolder } from '../support/scratch.ts';

const PACKAGE = resolve('node_modules/@modelcontextprotocol/conformance');

/** The scenarios that the suite scores for a revision. */
export function requiredScenarios(revision: string, mode: 'client' | 'server') {
  const text = readFileSync(join(PACKAGE, 'requirements', `${revision}.yaml`), 'utf8');
  const section = text.split(/^(?=\w)/m).find((part) => part.startsWith(`${mode}:`));
  return [...section.matchAll(/^ +- (\S+)/gm)].map((match) => match[1]);
}

/** Runs the official suite, and returns by scenario what it found wrong and how many checks passed. */
export async function runSuite(args: string[], moreEnv = {}) {
  const output = scratchFolder();
  const { command, env } = recentNode();
  const preload = resolve('test/support/loopback-only.cjs');
  const all = ['--require', preload, join(PACKAGE, 'dist/index.js'), ...args, '--output-dir', output];
  // Its exit code also counts the scenarios that do not apply.
  const printed = await new Promise((done) => {
    execFile(command, all, { env: { ...env, ...moreEnv }, maxBuffer: 2 ** 26 }, (_, out, errors) =>
      done(out + errors),
    );
  });
  const reports = readdirSync(output, { recursive: true }).filter((path) => basename(path) === 'checks.json');
  if (reports.length === 0) throw new Error(`The suite reported nothing:\n${printed}`);
  return Object.fromEntries(
    reports.map((path) => {
      const checks = JSON.parse(readFileSync(join(output, path), 'utf8'));
      const scenario = dirname(path).replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, '');
      const faults = checks
        .filter(({ status }) => status === 'FAILURE' || status === 'WARNING')
        .map(({ id, errorMessage, description }) => `${id}: ${errorMessage ?? description}`);
      return [scenario, { faults, passed: checks.filter(({ status }) => status === 'SUCCESS').length }];
    }),
  );
}
