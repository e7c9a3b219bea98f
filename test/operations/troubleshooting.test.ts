import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OUTCOME_CODES } from '../../common/activity.ts';
import { keychainMessages } from '../../common/messages/keychain.ts';

const source = ['bridge', 'common', 'main', 'renderer']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  )
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');

const raised = new Set([
  ...[...source.matchAll(/(?:\b(?:\w*[pP]roblem|[fF]ailure|fault)\(|\bcode:)\s*'([a-z-]+)'/g)].map(
    ([, code]) => code,
  ),
  ...Object.keys(keychainMessages.en),
  ...OUTCOME_CODES,
]);

const documented = new Set(
  [...readFileSync('docs/troubleshooting.md', 'utf8').matchAll(/^\| (`[^|]+)\|.*\w/gm)].flatMap(([, cell]) =>
    cell.match(/[a-z-]+/g),
  ),
);

test('every problem and outcome code has a row in docs/troubleshooting.md', () => {
  expect([...raised].filter((code) => !documented.has(code))).toEqual([]);
});

test('docs/troubleshooting.md lists no code that the bridge does not give', () => {
  expect([...documented].filter((code) => !raised.has(code))).toEqual([]);
});
