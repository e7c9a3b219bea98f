import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { askApp } from '../../bridge/cli/app-link.ts';
import { operationInputs } from '../../common/operations.ts';
import { UserError } from '../../common/user-error.ts';
import { startBridge, startBridgeOnSimulator, startClient } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { startScriptedServer } from '../support/scripted-server.ts';
import { simulatedTrackily } from '../support/simulator.ts';
import { claudeConfig, clearTextEntry, codeOf, filesHolding, toolNames } from './setting.ts';

const namesOf = async (bridge) => (await bridge.run('state')).instances.map(({ name }) => name);
const connectClaude = (bridge, { id }) =>
  bridge.run('hosts.connect', { host: 'claude-desktop', instanceId: id });
const LOCKED = new UserError('keychain-locked', { en: '', fr: '' });

describe('adding', () => {
  test('addresses and tokens as people paste them give the clean instance', async () => {
    const [bridge, { port, token, requests }] = [await startBridge(), await simulatedTrackily()];
    const host = `localhost:${port}`;
    const typed = [
      [`LocalHost:${port}`, token],
      [`HTTP://${host}/admin#autopilot`, ` ${token}\n`],
      [`http://${host}/mcp/`, `"${token}"`],
      [` <http://${host}/mcp>\n`, `Bearer ${token}`],
      [`« ${host} »`, `Authorization: Bearer ${token}`],
      [`${host}/`, `\u200B${token}\u00A0`],
      [`http://${host}/mcp?token=${token}`, ''],
      [`http://${host}/mcp?token=tly_ap_old`, token],
    ];
    for (const [url, pasted] of typed)
      expect(await bridge.add({ url, token: pasted })).toMatchObject({
        url: `http://${host}/mcp`,
        toolCount: 181,
      });
    expect([...bridge.keychain.values()]).toEqual(typed.map(() => token));
    expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set([`Bearer ${token}`]),
    );
    expect(requests.filter(({ url }) => url.includes('token'))).toEqual([]);
    expect(filesHolding(bridge.home, token)).toEqual([]);
  });

  test('a bad name is refused before the token is sent', async () => {
    const [bridge, server] = [await startBridge(), await startScriptedServer()];
    for (const name of ['two\nlines', 'back\u202Ewards', 'x'.repeat(81)])
      expect(await codeOf(bridge.add(server, { name }))).toBe('name-invalid');
    expect(server.requests).toEqual([]);
  });

  test('of two adds at once under one name, one is refused and leaves nothing', async () => {
    const [bridge, server] = [await startBridge(), await startScriptedServer()];
    const codes = await Promise.all(['prod', 'PROD'].map((name) => codeOf(bridge.add(server, { name }))));
    expect(codes.toSorted()).toEqual(['name-taken', undefined]);
    expect(bridge.keychain.size).toBe(1);
  });

  test('a keychain that refuses leaves no instance', async () => {
    const bridge = await startBridge();
    vi.spyOn(bridge.platform.keychain, 'set').mockRejectedValue(LOCKED);
    expect(await codeOf(bridge.add(await startScriptedServer()))).toBe('keychain-locked');
    expect([await namesOf(bridge), readdirSync(bridge.profile)]).toEqual([[], ['run']]);
  });

  test('a list of instances that cannot be written leaves no token in the keychain', async () => {
    const bridge = await startBridge();
    mkdirSync(join(bridge.profile, 'instances.json'));
    await expect(bridge.add(await startScriptedServer())).rejects.toThrow('instances.json');
    expect([await namesOf(bridge), bridge.keychain.size]).toEqual([[], 0]);
  });

  test('each of several instances gets its own calls and its own token, also after a restart', async () => {
    const { bridge, simulator, person } = await startBridgeOnSimulator();
    const other = await simulatedTrackily({ era: 'modern' });
    await bridge.add(other);
    await bridge.restart();
    expect(await namesOf(bridge)).toEqual(['trackily', 'trackily-2']);

    person.onApproval = approveAll;
    await bridge.launch('modern', 'trackily-2').call('delete_campaign', { campaign_id: 3 });
    expect(person.approvals).toMatchObject([{ instance: 'trackily-2', domain: `127.0.0.1:${other.port}` }]);
    expect([simulator.executions.length, other.executions.length]).toEqual([0, 1]);
    expect(JSON.stringify(other.requests)).not.toContain(simulator.token);
  });

  test.each([
    ['ends at once', 'process.exit(1)'],
    ['prints something else', 'console.log("Warning"); process.stdin.resume()'],
  ])(
    'a demo that %s is reported, and not started over and over',
    async (_, program) => {
      const bridge = await startBridge();
      const [script, starts] = [join(bridge.home, 'broken.cjs'), join(bridge.home, 'starts')];
      writeFileSync(script, `require('fs').appendFileSync(${JSON.stringify(starts)}, '.'); ${program}`);
      bridge.platform.installation.simulatorScript = script;

      expect(await codeOf(bridge.run('instances.addDemo'))).toBe('demo-failed');
      expect([readFileSync(starts, 'utf8'), await namesOf(bridge)]).toEqual(['.', []]);
    },
    5000,
  );

  test('the demo instance needs no keychain, is added once, and works after a restart', async () => {
    const bridge = await startBridge();
    const demo = await bridge.run('instances.addDemo');
    expect(demo).toMatchObject({ name: 'trackily-demo', demo: true, toolCount: 181, mode: 'standard' });
    expect((await bridge.run('instances.addDemo')).id).toBe(demo.id);
    expect(await codeOf(bridge.run('instances.replaceToken', { instanceId: demo.id, token: 'x' }))).toBe(
      'demo-has-no-token',
    );
    await bridge.restart();
    expect(textOf(await bridge.launch('modern', demo.name).call('list_campaigns'))).toContain('FR Nutra');
    expect([bridge.keychain.size, filesHolding(bridge.profile, 'tly_ap_')]).toEqual([0, []]);
  });
});

describe('renaming', () => {
  test('moves the host entry, keeps the rules, and does not cut a connected client', async () => {
    const { bridge, instance } = await startBridgeOnSimulator();
    await connectClaude(bridge, instance);
    await bridge.run('tools.setRule', { instanceId: instance.id, tools: ['list_offers'], rule: 'block' });
    const before = await bridge.connect();
    await bridge.run('instances.rename', { instanceId: instance.id, name: ' prod ' });

    const servers = claudeConfig(bridge.home).servers();
    expect(Object.keys(servers)).toEqual(['prod']);
    expect(textOf(await before.call('list_campaigns'))).toContain('FR Nutra');
    const after = startClient(servers.prod, 'modern');
    expect(textOf(await after.call('list_campaigns'))).toContain('FR Nutra');
    expect(outcomeOf(await after.call('list_offers'))).toBe('blocked');
  });

  test('to the name of another instance or of another server changes nothing', async () => {
    const { bridge, simulator, instance } = await startBridgeOnSimulator();
    const config = claudeConfig(bridge.home);
    config.write({ files: { command: 'files' } });
    await bridge.add(simulator, { name: 'staging' });
    await connectClaude(bridge, instance);
    const rename = (name: string) =>
      codeOf(bridge.run('instances.rename', { instanceId: instance.id, name }));
    expect([await rename('Staging'), await rename('files')]).toEqual(['name-taken', 'host-entry-taken']);
    expect([await namesOf(bridge), Object.keys(config.servers())]).toEqual([
      ['trackily', 'staging'],
      ['files', 'trackily'],
    ]);
  });
});

describe('replacing the token', () => {
  test('tells the tools lost and gained, and a connected client follows with no restart', async () => {
    const { bridge, simulator, instance } = await startBridgeOnSimulator();
    const client = await bridge.connect();
    const all = await toolNames(client);
    const replace = (token: string) =>
      bridge.run('instances.replaceToken', { instanceId: instance.id, token });

    const narrowed = await replace(simulator.readOnlyToken);
    expect(narrowed).toEqual({ gained: [], lost: expect.arrayContaining(['delete_campaign']) });
    await expect.poll(() => client.notifications('notifications/tools/list_changed')).toHaveLength(1);
    expect(await toolNames(client)).not.toContain('delete_campaign');
    await client.call('list_campaigns');
    expect(simulator.requests.at(-1).headers.authorization).toBe(`Bearer ${simulator.readOnlyToken}`);

    expect(await replace(`Bearer ${simulator.token}`)).toEqual({ gained: narrowed.lost, lost: [] });
    expect(await toolNames(client)).toEqual(all);
    expect([...bridge.keychain.values()]).toEqual([simulator.token]);
  });

  test('keeps the old one if the new one is wrong, and ends a rejection if it is right', async () => {
    const { bridge, simulator, instance } = await startBridgeOnSimulator();
    const client = await bridge.connect();
    const replace = (token: string) =>
      codeOf(bridge.run('instances.replaceToken', { instanceId: instance.id, token }));
    expect(await replace('tly_ap_wrong')).toBe('token-rejected');
    expect([...bridge.keychain.values()]).toEqual([simulator.token]);

    simulator.revokeToken(simulator.token);
    expect(outcomeOf(await client.call('list_campaigns'))).toBe('token-rejected');
    await replace(simulator.readOnlyToken);
    expect(textOf(await client.call('list_campaigns'))).toContain('FR Nutra');
    expect((await bridge.run('state')).instances[0].health).toBe('connected');
  });
});

describe('removing', () => {
  test('takes its token, entries and files, stops its clients, and leaves the other instance', async () => {
    const { bridge, simulator, instance } = await startBridgeOnSimulator();
    const kept = await bridge.add({ ...simulator, token: simulator.readOnlyToken }, { name: 'kept' });
    for (const each of [instance, kept]) await connectClaude(bridge, each);
    const client = await bridge.connect();
    await bridge.run('instances.remove', { instanceId: instance.id });

    expect([...bridge.keychain.values()]).toEqual([simulator.readOnlyToken]);
    expect(Object.keys(claudeConfig(bridge.home).servers())).toEqual(['kept']);
    expect(outcomeOf(await client.call('resume_campaign', { campaign_id: 1 }))).toBe('blocked');
    expect(simulator.executions).toEqual([]);
    await bridge.restart();
    expect([await namesOf(bridge), readdirSync(join(bridge.profile, 'instances'))]).toEqual([
      ['kept'],
      [kept.id],
    ]);
    expect(existsSync(join(bridge.profile, 'run', 'replies-trackily.json'))).toBe(false);
  });

  test('with a locked keychain keeps the instance, so that its token is not left unseen', async () => {
    const { bridge, instance } = await startBridgeOnSimulator();
    vi.spyOn(bridge.platform.keychain, 'delete').mockRejectedValue(LOCKED);
    expect(await codeOf(bridge.run('instances.remove', { instanceId: instance.id }))).toBe('keychain-locked');
    expect(await namesOf(bridge)).toEqual(['trackily']);
  });

  test.each([[[]], [['notes.txt']]])('everything leaves only what was not ours: %j', async (foreign) => {
    const { bridge, instance } = await startBridgeOnSimulator();
    const config = claudeConfig(bridge.home);
    const { shell } = bridge.platform;
    const [login, quit] = [vi.spyOn(shell, 'setStartAtLogin'), vi.spyOn(shell, 'quitAndRemoveProfile')];
    config.write({ files: { command: 'files' } });
    await connectClaude(bridge, instance);
    await connectClaude(bridge, await bridge.run('instances.addDemo'));
    await (await bridge.connect()).call('delete_campaign', { campaign_id: 1 });
    const resource = { uri: 'trackily://campaign/1', name: 'One' };
    await bridge.run('watches.add', {
      instanceId: instance.id,
      resource,
      condition: { kind: 'any-change' },
      intervalSeconds: 60,
    });
    for (const name of foreign) writeFileSync(join(bridge.profile, name), '');

    await bridge.run('removeEverything');
    expect(existsSync(bridge.profile) && readdirSync(bridge.profile)).toEqual(foreign.length > 0 && foreign);
    expect([bridge.keychain.size, config.servers()]).toEqual([0, { files: { command: 'files' } }]);
    expect([login.mock.calls, quit.mock.calls]).toEqual([[[true], [false]], [[]]]);
  });

  test.each([
    ['was set aside', () => '{'],
    ['had its address edited', (text) => text.replace('127.0.0.1', 'localhost')],
  ])('everything takes the token of a record that %s, and none of another profile', async (_, edit) => {
    const { bridge } = await startBridgeOnSimulator();
    const foreign = `https://other.test 00a1 /Volumes/My ${bridge.profile}`;
    bridge.keychain.set(foreign, 'theirs');
    const path = join(bridge.profile, 'instances.json');
    await bridge.restart(() => writeFileSync(path, edit(readFileSync(path, 'utf8'))));

    await bridge.run('removeEverything');
    expect([...bridge.keychain.keys()]).toEqual([foreign]);
  });

  test('everything works on a system that has no keychain', async () => {
    const missing = () => Promise.reject(new UserError('keychain-missing', { en: '', fr: '' }));
    const bridge = await startBridge({ keychain: { delete: missing, accounts: missing } });
    await bridge.run('removeEverything');
    expect(existsSync(bridge.profile)).toBe(false);
  });
});

describe('importing a clear-text entry', () => {
  const importEntry = (bridge, entryName: string) =>
    bridge.run('hosts.import', { host: 'claude-desktop', entryName });

  test.each([
    ['tracker', 'tracker'],
    ['Mon Trackily', 'trackily'],
  ])('"%s" becomes the working entry "%s", and its token is in no file', async (old, name) => {
    const [bridge, simulator] = [await startBridge(), await simulatedTrackily()];
    const config = claudeConfig(bridge.home);
    config.write({ [old]: clearTextEntry(simulator) });
    await importEntry(bridge, old);

    expect(Object.keys(config.servers())).toEqual([name]);
    const client = startClient(config.servers()[name], 'modern');
    expect(outcomeOf(await client.call('delete_campaign', { campaign_id: 1 }))).toBe('declined');
    await client.close();
    await bridge.engine.stop({ deliberate: true });
    expect([[...bridge.keychain.values()], filesHolding(bridge.home, simulator.token)]).toEqual([
      [simulator.token],
      [],
    ]);
  });

  test('of an instance that is already here adds no second one, and no earlier backup keeps the token', async () => {
    const { bridge, simulator, instance } = await startBridgeOnSimulator();
    claudeConfig(bridge.home).write({ old: clearTextEntry(simulator) });
    await connectClaude(bridge, instance);
    await importEntry(bridge, 'old');
    await bridge.engine.stop({ deliberate: true });
    expect([await namesOf(bridge), filesHolding(bridge.home, simulator.token)]).toEqual([['trackily'], []]);
  });

  test('leaves the entry if its token cannot be stored', async () => {
    const [bridge, simulator] = [await startBridge(), await simulatedTrackily()];
    const config = claudeConfig(bridge.home);
    config.write({ old: clearTextEntry(simulator) });
    vi.spyOn(bridge.platform.keychain, 'set').mockRejectedValue(LOCKED);
    expect(await codeOf(importEntry(bridge, 'old'))).toBe('keychain-locked');
    expect(config.servers()).toEqual({ old: clearTextEntry(simulator) });
  });
});

test('the socket runs the commands of the CLI and no other operation', async () => {
  const bridge = await startBridge();
  const reached: string[] = [];
  for (const name of Object.keys(operationInputs)) {
    const operation = vi.spyOn(bridge.engine.operations, name).mockReturnValue(null);
    const refusal = await askApp(bridge.profile, name, {}).catch(String);
    if (operation.mock.calls.length > 0 || !refusal?.includes('only available in the window'))
      reached.push(name);
  }
  expect(reached).toEqual([
    'state',
    'doctor',
    'instances.add',
    'hosts.list',
    'hosts.connect',
    'hosts.disconnect',
  ]);
  await expect(
    askApp(bridge.profile, 'instances.add', { address: 'a', token: 'b', demo: true }),
  ).rejects.toThrow('demo');
});
