import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Installs one conda-forge package, without its dependencies and checked against its hash. Gives its folder, inside `work`. */
export function installCondaPackage(work, { spec, sha256, platform }) {
  const options = ['-c', 'conda-forge', ...(platform ? ['--platform', platform] : [])];
  const found = JSON.parse(execFileSync('micromamba', ['search', ...options, '--json', spec]));
  const { url } = found.result.pkgs.find((each) => each.sha256 === sha256);
  const [list, prefix] = [join(work, 'packages.txt'), join(work, 'prefix')];
  writeFileSync(list, `@EXPLICIT\n${url}#${sha256}\n`);
  execFileSync('micromamba', ['create', '-y', '-p', prefix, '-f', list], { stdio: 'inherit' });
  return prefix;
}
