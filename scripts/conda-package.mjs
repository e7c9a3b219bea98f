import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './setup.mjs';

export const hasMicromamba = () => spawnSync('micromamba', ['--version']).status === 0;

function create(prefix, options) {
  if (!hasMicromamba()) throw new Error(`${prefix} comes from conda-forge: install micromamba first.`);
  execFileSync('micromamba', ['create', '-y', '-p', prefix, ...options], { stdio: 'inherit' });
}

/** Installs conda-forge packages into `prefix`, with their dependencies. */
export function createCondaEnvironment(prefix, specs) {
  create(prefix, ['--override-channels', '-c', 'conda-forge', ...specs]);
}

/**
 * Unpacks one conda-forge package, without its dependencies and checked against its hash, and calls `use` with its
 * folder. That folder is temporary, and on the cache's disk so that files can be renamed into the cache.
 */
export function withCondaPackage({ spec, sha256, platform }, use) {
  const options = ['-c', 'conda-forge', ...(platform ? ['--platform', platform] : [])];
  const found = JSON.parse(execFileSync('micromamba', ['search', ...options, '--json', spec]));
  const { url } = found.result.pkgs.find((each) => each.sha256 === sha256);
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, 'conda-'));
  try {
    const [list, prefix] = [join(work, 'packages.txt'), join(work, 'prefix')];
    writeFileSync(list, `@EXPLICIT\n${url}#${sha256}\n`);
    create(prefix, ['-f', list]);
    use(prefix);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
