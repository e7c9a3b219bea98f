import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UserError } from '../../common/user-error.ts';
import { startBridge } from '../support/bridge.ts';
import { startScriptedServer } from '../support/scripted-server.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { makeCertificate } from '../upstream/certificates.ts';
import { claudeConfig, clearTextEntry } from './setting.ts';

async function connected(server, trust = {}) {
  const bridge = await startBridge();
  const { id } = await bridge.add(server, trust);
  await bridge.run('hosts.connect', { host: 'cursor', instanceId: id });
  return bridge;
}

const checksOf = async (bridge) => (await bridge.run('doctor')).checks;
const faultsIn = (checks) =>
  checks.filter(({ status }) => status === 'fault').map(({ link, code }) => `${link} ${code}`);

const faultsOf = async (bridge) => faultsIn(await checksOf(bridge));

test('a sound chain passes every link, runs no tool and leaves no client behind', async () => {
  const { fingerprint, ...tls } = makeCertificate();
  const simulator = await simulatedTrackily({ tls });
  const bridge = await connected(simulator, { pin: fingerprint });
  const checks = await checksOf(bridge);
  expect(checks.map(({ title, status }) => `${title.en}: ${status}`)).toEqual([
    'Trackily Bridge: ok',
    'trackily · Keychain: ok',
    'trackily · Address: ok',
    'trackily · Encryption: ok',
    'trackily · Token: ok',
    'trackily · Protocol: ok',
    'Claude Desktop · trackily · Entry: skipped',
    'Cursor · trackily · Entry: ok',
    'Cursor · trackily · Test connection: ok',
  ]);
  expect(JSON.stringify(checks)).not.toContain(simulator.token);
  expect(simulator.requests.map(({ message }) => message?.method)).not.toContain('tools/call');
  await expect.poll(async () => (await bridge.run('state')).instances[0].clients).toEqual([]);
});

const answering = (answer) => (server) =>
  Object.assign(server.on, { 'server/discover': answer, initialize: answer });

test.each([
  ['keychain keychain-locked', (_server, bridge) => bridge.keychain.clear()],
  ['address connection-failed', (server) => server.stop()],
  ['address not-trackily', answering((received) => received.send('<html>', 404))],
  ['token token-rejected', answering((received) => received.fail(-32001, 'No', { status: 401 }))],
  [
    'token forbidden',
    answering((received) => received.fail(-32001, received.headers.authorization, { status: 403 })),
  ],
  [
    'protocol protocol-refused',
    answering((received) => received.fail(-32603, received.headers.authorization)),
  ],
  ['app paused', (_server, bridge) => bridge.run('pause', { paused: true })],
  ['spawn spawn-failed', (_server, bridge) => rmSync(join(bridge.profile, 'bin', 'launcher.cjs'))],
  // The launcher then answers from saved replies, and the list looks right.
  ['spawn app-not-reached', (_server, bridge) => rmSync(join(bridge.profile, 'run', 'link.json'))],
  [
    'host-entry host-entry-missing',
    (_server, bridge) => writeFileSync(join(bridge.home, '.cursor', 'mcp.json'), '{}'),
  ],
  [
    'host-entry host-config-invalid',
    (_server, bridge) => writeFileSync(join(bridge.home, '.cursor', 'mcp.json'), '{'),
  ],
  [
    'host-entry host-entry-outdated',
    (_server, bridge) => {
      const args = [
        join(bridge.profile, 'bin', 'launcher.cjs'),
        '--profile',
        bridge.profile,
        '--instance',
        'trackily',
      ];
      writeFileSync(
        join(bridge.home, '.cursor', 'mcp.json'),
        JSON.stringify({ mcpServers: { trackily: { command: 'old-node', args } } }),
      );
    },
  ],
  [
    'host-entry host-entry-clear-text',
    (server, bridge) => claudeConfig(bridge.home).write({ 'trackily-old': clearTextEntry(server) }),
  ],
])(
  'the only fault is "%s" when that link is broken, and the report holds no token',
  async (expected, breakIt) => {
    const server = await startScriptedServer();
    const bridge = await connected(server);
    await breakIt(server, bridge);
    const checks = await checksOf(bridge);
    expect(faultsIn(checks)).toEqual([expected]);
    expect(JSON.stringify(checks)).not.toContain(server.token);
  },
);

test('a changed certificate is a fault of encryption, and the token is not said to work', async () => {
  const { fingerprint, ...tls } = makeCertificate();
  const first = await simulatedTrackily({ tls });
  const bridge = await connected(first, { pin: fingerprint });
  await first.stop();
  const second = await simulatedTrackily({ tls: makeCertificate(), port: first.port, token: first.token });
  const statuses = Object.fromEntries((await checksOf(bridge)).map(({ link, status }) => [link, status]));
  expect(statuses).toMatchObject({ address: 'ok', tls: 'fault', token: 'skipped', protocol: 'skipped' });
  expect(second.requests).toEqual([]);
});

test('before any instance, a missing keychain is already found', async () => {
  const missing = () => Promise.reject(new UserError('keychain-missing', { en: '', fr: '' }));
  const bridge = await startBridge({ keychain: { get: missing, set: missing, delete: missing } });
  expect(await faultsOf(bridge)).toEqual(['keychain keychain-missing', 'address no-instance']);
});

test('having no host connected is a fault, unless a client was set up by hand', async () => {
  const bridge = await startBridge();
  await bridge.add(await startScriptedServer());
  expect(await faultsOf(bridge)).toEqual(['host-entry no-host']);
  await bridge.connect();
  expect(await faultsOf(bridge)).toEqual([]);
});
