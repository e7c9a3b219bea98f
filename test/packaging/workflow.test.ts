import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ACTIONLINT } from '../support/server-needs.ts';

const lint = (input: string) => spawnSync(ACTIONLINT, ['-'], { input, encoding: 'utf8' });

test('actionlint accepts the workflow, and would notice a mistake in it', () => {
  const workflow = readFileSync('.github/workflows/build.yml', 'utf8');
  expect(lint(workflow)).toMatchObject({ status: 0, stdout: '' });
  expect(lint(workflow.replace('github.ref_type', 'github.ref_kind')).status).toBe(1);
});
