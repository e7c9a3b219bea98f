import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { upstreamError } from '../../bridge/upstream/upstream-error.ts';
import { version } from '../../package.json';
import { claudeConfig, clearTextEntry, filesHolding } from '../operations/setting.ts';
import { startBridge, startBridgeOnSimulator } from '../support/bridge.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startScriptedServer } from '../support/scripted-server.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { makeCertificate } from '../upstream/certificates.ts';
import { hasTerminal, installedPackage, runCli, startCli, startCliInTerminal } from './run.ts';

const cli = (bridge, args: string[], input?: string) => runCli(args, { env: bridge.env, input });
const instancesOf = async (bridge) => (await bridge.run('state')).instances;
const ONE_LINE = /^.+\n$/;

describe('the command line', () => {
  const alone = (args: string[], env = {}) => runCli(args, { env: { HOME: scratchFolder(), ...env } });

  test('gives its version, and help that names every command', async () => {
    expect(await alone(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
    const { code, stdout } = await alone(['add', '--help']);
    expect(code).toBe(0);
    for (const name of ['start', 'add', 'connect', 'disconnect', 'doctor', 'stdio', 'demo'])
      expect(stdout).toContain(`\n  ${name} `);
    expect(readFileSync('dist/cli.cjs', 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/);
  });

  test.each([
    [{ LANG: 'fr_FR.UTF-8' }, 'Utilisation'],
    [{ LANGUAGE: 'de:fr:en' }, 'Utilisation'],
    [{ LANG: 'fr_FR.UTF-8', LC_ALL: 'C' }, 'Usage'],
    [{ LANG: 'ja_JP.UTF-8' }, 'Usage'],
  ])('follows the locale %o', async (env, word) => {
    expect((await alone(['--help'], env)).stdout).toMatch(new RegExp(`^${word}`));
  });

  test.each([
    ['ad', '--help'],
    ['add', 'add URL'],
    ['add a.example --name', 'add URL'],
    ['connect', 'connect HOST'],
    ['connect chatgpt', 'claude-desktop, claude-code'],
    ['--hiden', 'start [--hidden]'],
    ['add a.example tly_ap_secret', 'never an argument'],
    ['add a.example --token=secret', 'never an argument'],
    ['add a.example --header X-Gate:secret', 'never an argument'],
  ])('answers "%s" with one line that does not repeat it', async (line, hint) => {
    const { code, stdout, stderr } = await alone(line.split(' '));
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(ONE_LINE);
    expect(stderr).toContain(hint);
    expect(stderr).not.toContain('secret');
  });
});

describe('add', () => {
  test('takes the token from stdin, and keeps it in the keychain only', async () => {
    const [bridge, { url, token }] = [await startBridge(), await simulatedTrackily()];
    const { code, stdout, stderr } = await cli(bridge, ['add', url], `\uFEFF${token}\r\n`);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toContain(`Added trackily (${url}). 181 tools: 63 run freely, 102 ask you first`);
    expect([...bridge.keychain.values()]).toEqual([token]);
    expect(filesHolding(bridge.home, token)).toEqual([]);
  });

  test('takes a ?token= address, and says that the history holds it', async () => {
    const [bridge, { url, token }] = [await startBridge(), await simulatedTrackily()];
    const { code, stdout, stderr } = await cli(bridge, ['add', `${url}?token=${token}`, '--name', 'prod']);
    expect(code).toBe(0);
    expect(stderr).toContain('history');
    expect(stdout + stderr).not.toContain(token);
    expect(await instancesOf(bridge)).toMatchObject([{ name: 'prod', url }]);
  });

  test('reads the value of each --header from the lines after the token', async () => {
    const [bridge, { url, token, requests }] = [await startBridge(), await startScriptedServer()];
    const add = (input: string) => cli(bridge, ['add', url, '--header', 'X-Id', '--header', 'X-Gate'], input);
    expect((await add(`${token}\nid-0123456789\n`)).stderr).toContain('X-Gate has no value');
    expect((await add(`${token}\na\nb\nc\n`)).stderr).toContain('4 lines instead of 3');
    expect(requests).toEqual([]);
    expect((await add(`${token}\r\nid-0123456789\r\nX-Gate: gate-0123456789\r\n\r\n`)).code).toBe(0);
    expect(requests.at(-1).headers).toMatchObject({ 'x-id': 'id-0123456789', 'x-gate': 'gate-0123456789' });
  });

  test.runIf(hasTerminal)('in a terminal hides the value of a header', async () => {
    const [bridge, { url, token, requests }] = [await startBridge(), await startScriptedServer()];
    const terminal = startCliInTerminal(['add', url, '--header', 'X-Gate'], { env: bridge.env });
    await terminal.shows('stays hidden');
    terminal.type(`${token}\r`);
    await terminal.shows('X-Gate (it stays hidden)');
    terminal.type('gate-0123456789\r');
    expect(await terminal.ended).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining('0123456789'),
    });
    expect(requests.at(-1).headers['x-gate']).toBe('gate-0123456789');
  });

  test('notices the same address and token, and adds them again only under a name of their own', async () => {
    const [bridge, server] = [await startBridge(), await startScriptedServer()];
    await bridge.add(server, { name: 'prod' });
    const stderr = expect.stringContaining('already here, with the same token, as “prod”');
    expect(await cli(bridge, ['add', server.url], server.token)).toMatchObject({ code: 1, stderr });
    expect(await cli(bridge, ['add', server.url, '--name', 'b'], server.token)).toMatchObject({
      code: 0,
      stderr,
    });
    expect(await instancesOf(bridge)).toMatchObject([{ name: 'prod' }, { name: 'b' }]);
  });

  test('stores nothing if it is interrupted during the check', async () => {
    const [bridge, server] = [
      await startBridge(),
      await startScriptedServer({ on: { 'tools/list': () => undefined } }),
    ];
    const { child } = startCli(['add', server.url], { env: bridge.env, input: server.token });
    await expect.poll(() => server.received('tools/list')).toHaveLength(1);
    child.kill('SIGINT');
    await expect.poll(() => server.received('tools/list')[0].aborted).toBe(true);
    expect([await instancesOf(bridge), bridge.keychain.size]).toEqual([[], 0]);
  });

  test('never replaces an instance', async () => {
    const { bridge, simulator } = await startBridgeOnSimulator();
    const { code, stderr } = await cli(bridge, ['add', simulator.url], simulator.readOnlyToken);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('already named trackily') });
    expect([...bridge.keychain.values()]).toEqual([simulator.token]);
  });

  test('gives one sentence for a wrong token or address, and stores nothing', async () => {
    const [bridge, { url, token }, gone] = [
      await startBridge(),
      await simulatedTrackily(),
      await startScriptedServer(),
    ];
    await gone.stop();
    const page = (received) => received.send('<html>', 404);
    const blog = await startScriptedServer({ on: { 'server/discover': page, initialize: page } });
    for (const [address, typed, cause] of [
      [url, 'tly_ap_wrong', 'rejected the token'],
      [url, '', 'token is missing'],
      [gone.url, token, 'Could not connect'],
      [blog.url, token, 'not as an MCP server'],
      ['my tracker', token, 'not a web address'],
    ]) {
      const { code, stdout, stderr } = await cli(bridge, ['add', address], typed);
      expect({ code, stdout, stderr }).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining(cause),
      });
      expect(stderr).toMatch(ONE_LINE);
    }
    expect([await instancesOf(bridge), bridge.keychain.size]).toEqual([[], 0]);
  });

  test('sends nothing to a self-signed server until its fingerprint is given', async () => {
    const { fingerprint, ...tls } = makeCertificate();
    const [bridge, { url, token, requests }] = [await startBridge(), await simulatedTrackily({ tls })];
    expect(await cli(bridge, ['add', url], token)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`--pin ${fingerprint}`),
    });
    expect((await cli(bridge, ['add', url, '--pin', makeCertificate().fingerprint], token)).code).toBe(1);
    expect(requests).toEqual([]);
    expect((await cli(bridge, ['add', url, '--pin', fingerprint], token)).code).toBe(0);
  });

  test('passes on the yes to private HTTP only when it was given', async () => {
    const [bridge, { url, token }] = [await startBridge(), await simulatedTrackily()];
    // Tests stay on loopback, where the engine never asks.
    const add = vi.spyOn(bridge.engine.operations, 'instances.add');
    add.mockRejectedValueOnce(upstreamError('http-needs-consent', (say) => say.httpNeedsConsent('nas')));
    expect((await cli(bridge, ['add', url], token)).stderr).toContain('again with --allow-http');
    expect((await cli(bridge, ['add', url, '--allow-http'], token)).code).toBe(0);
    expect(add.mock.calls.map(([{ allowHttp }]) => allowHttp)).toEqual([undefined, true]);
  });

  test.runIf(hasTerminal).each([
    ['y', 1],
    ['', 0],
  ])(
    'in a terminal hides the token, and after "%s" to the fingerprint has %i instance',
    async (answer, count) => {
      const { fingerprint, ...tls } = makeCertificate();
      const [bridge, { url, token }] = [await startBridge(), await simulatedTrackily({ tls })];
      const terminal = startCliInTerminal(['add', url], { env: bridge.env });
      await terminal.shows('stays hidden');
      terminal.type(`${token}\r`);
      await terminal.shows(fingerprint);
      await terminal.shows('[y/N]');
      terminal.type(`${answer}\r`);
      const { code, stdout } = await terminal.ended;
      expect(code).toBe(1 - count);
      expect(stdout).not.toContain(token.slice(-8));
      expect(await instancesOf(bridge)).toHaveLength(count);
    },
  );

  test.runIf(hasTerminal)('stops at Ctrl-C in the token prompt', async () => {
    const [bridge, { url, token, requests }] = [await startBridge(), await simulatedTrackily()];
    const terminal = startCliInTerminal(['add', url], { env: bridge.env });
    await terminal.shows('stays hidden');
    terminal.type(`${token}\u0003`);
    expect([(await terminal.ended).code, requests]).toEqual([130, []]);
  });
});

describe('connect and disconnect', () => {
  test('make one entry per instance, or one with --instance, and mention start at login once', async () => {
    const { bridge, simulator } = await startBridgeOnSimulator();
    await bridge.add(simulator, { name: 'staging' });
    const { servers } = claudeConfig(bridge.home);

    expect((await cli(bridge, ['connect', 'claude-desktop', '--instance', 'Staging'])).stdout).toContain(
      'at login',
    );
    expect(Object.keys(servers())).toEqual(['staging']);
    const { code, stdout } = await cli(bridge, ['connect', 'Claude Desktop']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Connected trackily to Claude Desktop .*\nstaging is already connected.*\n$/);
    expect(Object.keys(servers())).toEqual(['staging', 'trackily']);

    await cli(bridge, ['disconnect', 'claude-desktop', '--instance', 'trackily']);
    expect(Object.keys(servers())).toEqual(['staging']);
    await cli(bridge, ['disconnect', 'claude-desktop']);
    expect(servers()).toEqual({});
  });

  test('explain a running Claude', async () => {
    const { bridge } = await startBridgeOnSimulator();
    const edited = { configPath: '', changed: true, hostRunning: true };
    vi.spyOn(bridge.engine.operations, 'hosts.connect').mockResolvedValue(edited);
    expect((await cli(bridge, ['connect', 'claude-desktop'])).stdout).toContain(
      'closing the window is not enough',
    );
  });

  test('point at a clear-text entry without showing its token', async () => {
    const { bridge, simulator } = await startBridgeOnSimulator();
    claudeConfig(bridge.home).write({ old: clearTextEntry(simulator) });
    const { code, stdout, stderr } = await cli(bridge, ['connect', 'claude-desktop']);
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('"old" in Claude Desktop') });
    expect(stdout + stderr).not.toContain(simulator.token);
  });

  test('replace a clear-text entry of the same name only when told to', async () => {
    const { bridge, simulator } = await startBridgeOnSimulator();
    const config = claudeConfig(bridge.home);
    const old = clearTextEntry({ url: simulator.url, token: 'tly_ap_revoked' });
    config.write({ trackily: old });
    expect(await cli(bridge, ['connect', 'claude-desktop'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('again with --replace'),
    });
    expect(config.servers()).toEqual({ trackily: old });
    expect(await cli(bridge, ['connect', 'claude-desktop', '--replace'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('its token was not kept'),
    });
    expect(filesHolding(bridge.home, 'tly_ap_revoked')).toEqual([]);
  });

  test("follow the terminal's CLAUDE_CONFIG_DIR, which the running app does not have", async () => {
    const { bridge, instance } = await startBridgeOnSimulator();
    const [work, usual] = [join(bridge.home, 'work', '.claude.json'), join(bridge.home, '.claude.json')];
    const names = (path: string) => Object.keys(JSON.parse(readFileSync(path, 'utf8')).mcpServers);
    const env = { ...bridge.env, CLAUDE_CONFIG_DIR: join(bridge.home, 'work') };
    expect((await runCli(['connect', 'claude-code'], { env })).stdout).toContain(work);
    await bridge.restart();
    expect((await bridge.run('hosts.list'))[1]).toMatchObject({
      configPath: work,
      entries: { trackily: 'connected' },
    });
    expect(existsSync(usual)).toBe(false);

    await cli(bridge, ['connect', 'claude-code']);
    expect([names(work), names(usual)]).toEqual([['trackily'], ['trackily']]);
    await bridge.run('instances.remove', { instanceId: instance.id });
    expect([names(work), names(usual)]).toEqual([[], []]);
  });

  test('name what is missing or broken, and leave a broken config as it is', async () => {
    const bridge = await startBridge();
    const failed = (cause: string) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
    expect(await cli(bridge, ['connect', 'cursor'])).toEqual(failed('trackily-bridge add URL'));
    await bridge.add(await simulatedTrackily());
    expect(await cli(bridge, ['connect', 'cursor', '--instance', 'prod'])).toEqual(failed('one of trackily'));
    const { path } = claudeConfig(bridge.home);
    writeFileSync(path, '{\n  oops\n}');
    expect(await cli(bridge, ['connect', 'claude-desktop'])).toEqual(failed('line 2'));
    expect(readFileSync(path, 'utf8')).toBe('{\n  oops\n}');
  });
});

test('stdio serves the official client, on the instance that is named', async () => {
  const { bridge, simulator } = await startBridgeOnSimulator();
  await bridge.add({ ...simulator, token: simulator.readOnlyToken }, { name: 'reader' });
  const canDelete = async (...more: string[]) => {
    const client = new Client({ name: 'test', version: '1' });
    const args = [resolve('dist/cli.cjs'), 'stdio', ...more];
    const errors = vi.fn<() => void>();
    Object.assign(client, { onerror: errors });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env: bridge.env }));
    const { tools } = await client.listTools();
    expect(errors).not.toHaveBeenCalled();
    return tools.some(({ name }) => name === 'delete_campaign');
  };
  expect([
    await canDelete(),
    await canDelete('--instance', 'reader'),
    await canDelete('--instance=reader'),
    await canDelete('--tools', 'Compact'),
  ]).toEqual([true, false, false, false]);
  expect(await cli(bridge, ['stdio', '--tools', 'short'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('auto, full or compact'),
  });
});

describe.runIf(process.platform === 'linux')('when the app cannot start', () => {
  /** An electron package whose installer is this script. */
  function withInstaller(script: string) {
    const installed = installedPackage();
    const electron = join(installed.folder, 'node_modules', 'electron');
    mkdirSync(join(electron, 'dist'), { recursive: true });
    writeFileSync(join(electron, 'package.json'), '{}');
    writeFileSync(join(electron, 'install.js'), script);
    return installed;
  }
  const leavesElectron = (shell: string) =>
    `require('fs').writeFileSync(__dirname + '/dist/electron', ${JSON.stringify(`#!/bin/sh\n${shell}`)}, { mode: 0o755 })`;
  const onDisplay = () => ({ HOME: scratchFolder(), DISPLAY: 'unused' });

  test.each(['start', 'add tracker.example.com', 'connect cursor'])(
    '"%s" says that there is no display',
    async (line) => {
      const HOME = scratchFolder();
      const { code, stderr } = await runCli(line.split(' '), { env: { HOME } });
      expect(code).toBe(1);
      expect(stderr).toMatch(/^.*no display.*npm run setup:desktop.*\n$/);
      expect(existsSync(join(HOME, '.trackily-bridge'))).toBe(false);
    },
  );

  test('a failed download of Electron ends in the command to run, not a stack trace', async () => {
    const { code, stderr } = await runCli([], {
      ...withInstaller('throw new Error("offline")'),
      env: onDisplay(),
    });
    expect(code).toBe(1);
    expect(stderr).toMatch(/^Downloading.*\n.*not installed.*npm run setup:desktop.*\n$/);
  });

  test('a downloaded Electron is run as an app, on the profile and this Node', async () => {
    const installed = withInstaller(leavesElectron('echo "[$ELECTRON_RUN_AS_NODE] $*"; exit 7'));
    const env = { ...onDisplay(), ELECTRON_RUN_AS_NODE: '1' };
    const { code, stdout } = await runCli(['--hidden'], { ...installed, env });
    expect(code).toBe(7);
    expect(stdout).toMatch(/^\[\] /);
    expect(stdout).toContain(
      `${installed.folder} --hidden --profile=${env.HOME}/.trackily-bridge --node=${process.execPath}`,
    );
  });

  test('an app that dies at its start is reported', async () => {
    const { code, stderr } = await runCli(['connect', 'cursor'], {
      ...withInstaller(leavesElectron('exit 1')),
      env: onDisplay(),
    });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('did not start') });
  });
});
