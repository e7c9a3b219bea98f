// Relays a read through the package in release/ that is for this computer, with no Node on PATH.
// It needs a desktop with an unlocked keychain, where it leaves the simulator's throw-away token.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const windows = process.platform === 'win32';
const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
const RESOURCES = {
  darwin: `mac${arch}/Trackily Bridge.app/Contents/Resources`,
  win32: `win${arch}-unpacked/resources`,
  linux: `linux${arch}-unpacked/resources`,
};

const resources = resolve(process.argv[2] ?? 'release', RESOURCES[process.platform]);
assert(existsSync(resources), `${resources} is missing. "npm run package" builds it.`);

const profile = mkdtempSync(join(tmpdir(), 'trackily-'));
const env = { ...process.env, PATH: profile, TRACKILY_BRIDGE_HOME: profile };

/** Gives a function that writes one line, if there is one, and reads the next. */
function startOnShippedNode(program, ...args) {
  const script = join(resources, 'app.asar.unpacked', 'dist', `${program}.cjs`);
  const child = spawn(join(resources, 'node', 'node'), [script, ...args], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (message) => {
    if (message) child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    if (message && !('id' in message)) return undefined;
    return JSON.parse((await lines.next()).value ?? assert.fail(`The ${program} ended.`));
  };
}

function commandLine(run, args, options) {
  const wrapper = join(resources, 'bin', 'trackily-bridge');
  return windows
    ? run(`"${wrapper}.cmd" ${args.join(' ')}`, { env, shell: true, ...options })
    : run(wrapper, args, { env, ...options });
}

async function relayARead() {
  const { url, token } = await startOnShippedNode('simulator')();
  while (!existsSync(join(profile, 'run', 'link.json'))) {
    assert.equal(app.exitCode, null, 'The app ended.');
    await sleep(100);
  }
  const added = commandLine(spawnSync, ['add', url], { input: token, encoding: 'utf8', timeout: 60_000 });
  assert.equal(added.status, 0, `"add" failed: ${added.stderr}`);

  const send = startOnShippedNode('launcher', '--profile', profile);
  const clientInfo = { name: 'smoke-test', version: '1' };
  const opening = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
  await send({ id: 1, method: 'initialize', params: opening });
  await send({ method: 'notifications/initialized' });
  const reply = await send({ id: 2, method: 'tools/call', params: { name: 'list_campaigns' } });
  assert(reply.result && !reply.result.isError, `The read failed: ${JSON.stringify(reply)}`);
}

const app = commandLine(spawn, ['start', '--hidden'], { stdio: ['ignore', 'inherit', 'inherit'] });
const appEnded = new Promise((ended) => app.once('exit', ended));
try {
  await Promise.race([relayARead(), sleep(120_000).then(() => assert.fail('No answer in two minutes.'))]);
  console.log(`The package in ${resources} relayed a read.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
if (windows) spawnSync('taskkill', ['/pid', String(app.pid), '/t', '/f']);
else app.kill();
await appEnded;
rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
// The simulator and the launcher end when their stdin closes.
process.exit();
