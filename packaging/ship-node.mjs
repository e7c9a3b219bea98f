// Puts a Node into a package, so that the launcher and the command line need none on the person's computer.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** @typedef {{ platform: string, arch: string }} Target */
/** @typedef {{ program: Buffer, license: Buffer }} NodeFiles */

const RELEASE = 'latest-v24.x';

/** From the program's folder: Windows, the official archives, then two layouts of Linux packages. */
const LICENSE_PLACES = ['.', '..', '../share/doc/node', '../share/doc/nodejs'];

/** @param {string} url */
async function download(url) {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Error(
      `Could not download ${url} (${(error.cause ?? error).message}). ` +
        'Set NODEJS_ORG_MIRROR to a mirror, or TRACKILY_BRIDGE_NODE to a Node on this computer.',
    );
  }
}

/** @type {(target: Target, mirror: string) => Promise<NodeFiles>} */
async function officialNode({ platform, arch }, mirror) {
  const list = String(await download(`${mirror}/${RELEASE}/SHASUMS256.txt`));
  const checksums = new Map([...list.matchAll(/^(\w{64}) +(\S+)$/gm)].map(([, sum, name]) => [name, sum]));
  const version = /node-(v[\d.]+)-/.exec(list)?.[1];

  async function checked(name) {
    if (!checksums.has(name)) throw new Error(`${mirror}/${RELEASE} has no Node for ${platform}-${arch}.`);
    const bytes = await download(`${mirror}/${version}/${name}`);
    if (createHash('sha256').update(bytes).digest('hex') === checksums.get(name)) return bytes;
    throw new Error(`The downloaded ${name} does not match its checksum.`);
  }

  // Windows has only zip archives, which GNU tar cannot read. The licence is the same on every system.
  const top = `node-${version}-${platform === 'win32' ? 'linux-x64' : `${platform}-${arch}`}`;
  const input = await checked(`${top}.tar.gz`);
  const member = (path) =>
    execFileSync('tar', ['-xzOf', '-', `${top}/${path}`], { input, maxBuffer: 2 ** 29 });
  return {
    program: platform === 'win32' ? await checked(`win-${arch}/node.exe`) : member('bin/node'),
    license: member('LICENSE'),
  };
}

/** @type {(target: Target, path: string) => Promise<NodeFiles>} */
async function localNode(target, path) {
  const refusal = (reason) => new Error(`TRACKILY_BRIDGE_NODE: ${path} ${reason}.`);
  let found;
  try {
    const report = 'JSON.stringify({ platform: process.platform, arch: process.arch, ...process.config })';
    found = JSON.parse(String(execFileSync(path, ['-p', report], { stdio: 'pipe' })));
  } catch {
    throw refusal('is not a Node that runs on this computer');
  }
  const [have, want] = [found, target].map(({ platform, arch }) => `${platform}-${arch}`);
  if (have !== want) throw refusal(`is for ${have}, but the package is for ${want}`);

  const shared = Object.keys(found.variables).filter(
    (name) => name.startsWith('node_shared') && String(found.variables[name]) === 'true',
  );
  if (shared.length > 0) throw refusal(`needs libraries that the package lacks (${shared.join(', ')})`);

  const folder = dirname(await realpath(path));
  const license = LICENSE_PLACES.map((place) => join(folder, place, 'LICENSE')).find(existsSync);
  if (!license) throw refusal('has no LICENSE file beside it or in the folder above');
  return { program: await readFile(path), license: await readFile(license) };
}

/** @type {(folder: string, target: Target, env: NodeJS.ProcessEnv) => Promise<void>} */
export async function shipNode(folder, target, env) {
  const mirror = (env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist').replace(/\/$/, '');
  const { program, license } = env.TRACKILY_BRIDGE_NODE
    ? await localNode(target, env.TRACKILY_BRIDGE_NODE)
    : await officialNode(target, mirror);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, target.platform === 'win32' ? 'node.exe' : 'node'), program, { mode: 0o755 });
  await writeFile(join(folder, 'LICENSE'), license);
}
