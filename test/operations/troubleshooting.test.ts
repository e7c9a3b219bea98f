import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OUTCOME_CODES } from '../../common/activity.ts';
import { ERROR_CODES } from '../../common/error-codes.ts';

const source = ['bridge', 'common', 'main', 'renderer']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  )
  .filter((path) => /\.tsx?$/.test(path) && !path.endsWith('error-codes.ts'))
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');

const raised = new Set([...ERROR_CODES, ...OUTCOME_CODES]);

const documented = new Set(
  [...readFileSync('docs/troubleshooting.md', 'utf8').matchAll(/^\| (`[^|]+)\|.*\w/gm)].flatMap(([, cell]) =>
    cell.match(/[a-z-]+/g),
  ),
);

test('every problem and outcome code has a row in docs/troubleshooting.md', () => {
  expect([...raised].filter((code) => !documented.has(code))).toEqual([]);
});

test('docs/troubleshooting.md lists no code that the bridge does not give', () => {
  expect([...documented].filter((code) => !raised.has(code) || !source.includes(`'${code}'`))).toEqual([]);
});
