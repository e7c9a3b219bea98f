import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shipNode } from '../../packaging/ship-node.mjs';
import { scratchFolder } from '../support/scratch.ts';

const here = { platform: process.platform, arch: process.arch };

/** A loopback mirror with the layout of nodejs.org/dist. */
async function startMirror() {
  const cwd = scratchFolder();
  const files = new Map([['win-arm64/node.exe', Buffer.from('Node for win-arm64')]]);
  for (const target of ['darwin-arm64', 'darwin-x64', 'linux-x64']) {
    const top = `node-v24.1.0-${target}`;
    mkdirSync(join(cwd, top, 'bin'), { recursive: true });
    writeFileSync(join(cwd, top, 'bin/node'), `Node for ${target}`);
    writeFileSync(join(cwd, top, 'LICENSE'), 'the licence');
    files.set(`${top}.tar.gz`, execFileSync('tar', ['-czf', '-', top], { cwd }));
  }
  const sums = [...files].map(
    ([name, bytes]) => `${createHash('sha256').update(bytes).digest('hex')}  ${name}\n`,
  );
  const server = createServer(({ url }, response) =>
    response.end(
      url === '/latest-v24.x/SHASUMS256.txt' ? sums.join('') : files.get(url.replace('/v24.1.0/', '')),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { files, env: { NODEJS_ORG_MIRROR: `http://127.0.0.1:${server.address().port}/` } };
}

test.each([
  ['darwin', 'arm64', 'node', 'Node for darwin-arm64'],
  ['darwin', 'x64', 'node', 'Node for darwin-x64'],
  ['linux', 'x64', 'node', 'Node for linux-x64'],
  ['win32', 'arm64', 'node.exe', 'Node for win-arm64'],
])('a package for %s-%s gets its own Node, and the licence', async (platform, arch, name, content) => {
  const folder = scratchFolder();
  await shipNode(folder, { platform, arch }, (await startMirror()).env);
  expect(readFileSync(join(folder, name), 'utf8')).toBe(content);
  expect(readFileSync(join(folder, 'LICENSE'), 'utf8')).toBe('the licence');
});

test('a damaged download, or a target that has no Node, stops the build', async () => {
  const { files, env } = await startMirror();
  const folder = join(scratchFolder(), 'node');
  files.set('win-arm64/node.exe', Buffer.from('Node for win'));
  await expect(shipNode(folder, { platform: 'win32', arch: 'arm64' }, env)).rejects.toThrow('checksum');
  await expect(shipNode(folder, { platform: 'linux', arch: 'ia32' }, env)).rejects.toThrow(
    'no Node for linux-ia32',
  );
  expect(existsSync(folder)).toBe(false);
});

test('a local Node is refused if it is missing, is for another target, or needs libnode', async () => {
  const folder = scratchFolder();
  const ship = (target, path) => shipNode(folder, target, { TRACKILY_BRIDGE_NODE: path });
  await expect(ship(here, join(folder, 'none'))).rejects.toThrow('is not a Node');
  await expect(ship({ ...here, arch: 'ia32' }, process.execPath)).rejects.toThrow('the package is for');

  const shared = join(folder, 'shared-node');
  const report = JSON.stringify({ ...here, variables: { node_shared: true, node_shared_zlib: false } });
  writeFileSync(shared, `#!/bin/sh\necho '${report}'`, { mode: 0o755 });
  await expect(ship(here, shared)).rejects.toThrow('lacks (node_shared)');
});
