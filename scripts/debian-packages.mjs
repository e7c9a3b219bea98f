import { execFileSync, spawnSync } from 'node:child_process';

export function installDebianPackages(names, options = []) {
  // Ubuntu 24.04 and Debian 13 added "t64" to the names of some libraries.
  const installed = (name) =>
    spawnSync('dpkg-query', ['-W', '-f=${db:Status-Status}\n', name, `${name}t64`], { encoding: 'utf8' })
      .stdout.split('\n')
      .includes('installed');
  const missing = names.filter((name) => !installed(name));
  if (missing.length === 0) return;

  const aptGet = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', ...args];
    if (process.getuid() !== 0) command.unshift('sudo');
    execFileSync(command[0], command.slice(1), { stdio: 'inherit' });
  };
  aptGet('update');
  const renamed = (name) => spawnSync('apt-cache', ['show', `${name}t64`]).status === 0;
  aptGet('install', '-y', ...options, ...missing.map((name) => (renamed(name) ? `${name}t64` : name)));
}
