import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { configMessages } from '../../common/messages/hosts.ts';
import { launcherEntry, startBridge, startClient } from '../support/bridge.ts';
import { ACCESS_HEADERS, cloudflareAccess } from '../support/fronts.ts';
import { approveAll, READING_MS, stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';
import { connected, startTracker } from '../support/tracker.ts';
import { claudeConfig, clearTextEntry, codeOf, filesHolding } from './setting.ts';

const CLAUDE = { host: 'claude-desktop' };

const start = (entry) => startClient(entry, 'modern');
const stdio = ({ profile }, name: string) =>
  start({
    command: 'env',
    args: [
      `TRACKILY_BRIDGE_HOME=${profile}`,
      process.execPath,
      resolve('dist/cli.cjs'),
      'stdio',
      '--instance',
      name,
    ],
  });
const snippet = async (app, { id }) =>
  Object.values(JSON.parse(await app.run('hosts.snippet', { instanceId: id })).mcpServers)[0];
const instancesOf = async (app) => (await app.run('state')).instances;

describe('a name that goes to another tracker', () => {
  test('after a removal takes no running client, snippet or old entry with it', async () => {
    const { app, instance, client } = await connected(startBridge());
    await app.run('hosts.connect', { ...CLAUDE, instanceId: instance.id });
    const [old, byName] = [await snippet(app, instance), stdio(app, 'trackily')];
    await byName.call('get_echo');
    await app.run('instances.remove', { instanceId: instance.id });
    const other = await startTracker();
    const { id } = await app.add(other, { name: 'trackily' });
    await app.restart();

    for (const each of [client, byName, start(old)])
      expect(outcomeOf(await each.call('get_echo'))).toBe('blocked');
    expect([other.calls('get_echo'), (await instancesOf(app))[0].clients]).toEqual([[], []]);

    const config = claudeConfig(app.home);
    config.write({ trackily: old });
    expect((await app.run('hosts.list'))[0].entries).toEqual({ trackily: 'absent' });
    await app.run('hosts.connect', { ...CLAUDE, instanceId: id });
    for (const each of [start(config.servers().trackily), stdio(app, 'trackily')])
      await each.call('get_echo');
    expect(other.calls('get_echo')).toHaveLength(2);
  });

  test('after a rename leaves snippets, and every earlier name, with the first', async () => {
    const { app, instance, server, client } = await connected(startBridge());
    const old = await snippet(app, instance);
    for (const name of ['between', 'Client Dupont & Fils'])
      await app.run('instances.rename', { instanceId: instance.id, name });
    const other = await startTracker();
    await app.add(other, { name: 'trackily' });
    await app.restart();

    const named = ['trackily', 'between', 'client dupont & fils', 'client-dupont-fils'].map((name) =>
      stdio(app, name),
    );
    for (const each of [client, start(old), ...named]) await each.call('get_echo');
    expect([server.calls('get_echo').length, other.calls('get_echo').length]).toEqual([6, 0]);
  });

  test('is not one that the bridge chooses by itself', async () => {
    const { app, instance } = await connected(startBridge());
    await app.run('instances.rename', { instanceId: instance.id, name: 'Dupont' });
    expect((await app.add(await startTracker())).name).toBe('trackily-2');
  });
});

test('any name is kept as typed, and gives an entry name that hosts accept', async () => {
  const [app, server] = [await startBridge(), await startTracker()];
  const names = {
    'Client Dupont & Fils': 'client-dupont-fils',
    'Client Dupont, Fils': 'client-dupont-fils-2',
    'Été "2027"': 'ete-2027',
    '../up': 'up',
    عميل: 'trackily',
    My_Tracker: 'My_Tracker',
  };
  for (const name of Object.keys(names)) {
    const { id } = await app.add(server, { name });
    await app.run('hosts.connect', { ...CLAUDE, instanceId: id });
  }
  await app.restart();
  expect((await instancesOf(app)).map(({ name }) => name)).toEqual(Object.keys(names));
  const servers = claudeConfig(app.home).servers();
  expect(Object.keys(servers)).toEqual(Object.values(names));
  await start(servers['ete-2027']).call('delete_note');
  expect(app.person.approvals).toMatchObject([{ instance: 'Été "2027"' }]);
});

describe('editing the address', () => {
  test('keeps the rules, the history and the clients, and ends a prompt about the old address', async () => {
    const { app, instance, server, client } = await connected(startBridge());
    await client.call('create_note');
    app.person.onApproval = stayAway;
    const waiting = client.call('delete_note');
    await expect.poll(() => app.person.approvals).toHaveLength(1);
    const moved = await startTracker();
    await app.run('instances.setAddress', {
      instanceId: instance.id,
      address: moved.url,
      token: 'moved-token-0123456789',
    });

    expect(textOf(await waiting)).toContain('The person changed this tracker’s address.');
    expect(textOf(await client.call('create_note', { n: 2 }))).toBe('{"n":2}');
    expect([server.calls('create_note').length, moved.received('tools/call').length]).toEqual([1, 1]);
    expect((await app.activity()).filter(({ tool }) => tool === 'create_note')).toMatchObject([
      { instanceId: instance.id },
      { instanceId: instance.id },
    ]);
    expect([...app.keychain.values()]).toEqual(['moved-token-0123456789']);
  });

  test('stops an approved checklist, and leaves another tracker’s prompt open', async () => {
    const { app, instance, server, client } = await connected(startBridge());
    const [other, moved] = [await startTracker(), await startTracker()];
    await app.add(other, { name: 'other' });
    const held = [];
    server.answerNext((received) => void held.push(received));
    app.person.onApproval = approveAll;
    const calls = [1, 2].map((id) => ({ name: 'delete_note', arguments: { id } }));
    const batch = client.call('trackily_batch', { calls });
    await expect.poll(() => held).toHaveLength(1);

    app.person.onApproval = () => new Promise((resolve) => held.push(resolve));
    const elsewhere = start(launcherEntry(app.profile, 'other')).call('delete_note');
    await expect.poll(() => held).toHaveLength(2);
    await app.run('instances.setAddress', {
      instanceId: instance.id,
      address: moved.url,
      token: moved.token,
    });
    held[0].reply(textResult('{}'));

    expect(JSON.parse(textOf(await batch)).calls.map(({ outcome }) => outcome)).toEqual(['ok', 'blocked']);
    expect(moved.received('tools/call')).toEqual([]);
    await sleep(READING_MS);
    held[1]([0]);
    await elsewhere;
    expect(other.calls('delete_note')).toHaveLength(1);
  });

  test('on the same origin gives the old address its token back if it fails', async () => {
    const { app, instance, server } = await connected(startBridge());
    const { keychain } = app.platform;
    const { set } = keychain;
    keychain.set = (account, secret) =>
      account.includes(':cf-') ? Promise.reject(new Error('full')) : set(account, secret);
    const input = {
      instanceId: instance.id,
      address: `${server.url}?v=2`,
      token: 'new',
      headers: ACCESS_HEADERS,
    };
    await expect(app.run('instances.setAddress', input)).rejects.toThrow('full');
    expect([...app.keychain.values()]).toEqual([server.token]);
  });

  test('leaves no mixed pair of headers if storing the second fails', async () => {
    const [app, server] = [await startBridge(), await startTracker()];
    const { id: instanceId } = await app.add(server, { headers: ACCESS_HEADERS });
    const [before, { set }] = [[...app.keychain.values()], app.platform.keychain];
    const headers = ACCESS_HEADERS.map(({ name }, at) => ({ name, value: `rotated-${at}` }));
    app.platform.keychain.set = (account, secret) =>
      secret === 'rotated-1' ? Promise.reject(new Error('full')) : set(account, secret);
    await expect(
      app.run('instances.setAddress', { instanceId, address: server.url, token: server.token, headers }),
    ).rejects.toThrow('full');
    expect([...app.keychain.values()]).toEqual(before);
  });

  test('sends no stored secret to another origin, and changes nothing if it fails', async () => {
    const [app, server, other] = [
      await startBridge(),
      await startTracker({ front: cloudflareAccess }),
      await startTracker(),
    ];
    const { id: instanceId } = await app.add(server, { headers: ACCESS_HEADERS });
    const headers = ACCESS_HEADERS.map(({ name }) => ({ name, value: '' }));
    const edit = (input) =>
      codeOf(app.run('instances.setAddress', { instanceId, address: other.url, token: 'new', ...input }));
    expect([await edit({ token: '' }), await edit({ headers }), other.requests]).toEqual([
      'token-missing',
      'header-invalid',
      [],
    ]);
    expect(await edit({ address: server.url })).toBe('sign-in-required');
    expect(textOf(await (await app.connect()).call('get_echo'))).toBe('{}');

    expect(await edit({ address: `${server.url}?v=2`, headers })).toBeUndefined();
    expect(app.keychain.size).toBe(3);
    expect(await edit({})).toBeUndefined();
    expect([...app.keychain.values()]).toEqual(['new']);
  });
});

test('a copied profile with headers is sent to the dialog that takes them', async () => {
  const [app, server] = [await startBridge(), await startTracker({ front: cloudflareAccess })];
  const { id: instanceId } = await app.add(server, { headers: ACCESS_HEADERS });
  const profile = join(app.home, 'copy');
  await app.restart(() => {
    cpSync(app.profile, profile, { recursive: true });
    app.platform.profile = profile;
  });
  await expect(app.run('instances.replaceToken', { instanceId, token: server.token })).rejects.toThrow(
    '“Edit the address”',
  );
  await app.run('instances.setAddress', {
    instanceId,
    address: server.url,
    token: server.token,
    headers: ACCESS_HEADERS,
  });
  expect(app.keychain.size).toBe(6);
});

test('a header’s value stays out of backups when another server’s entry holds it too', async () => {
  const [app, server] = [await startBridge(), await startTracker({ front: cloudflareAccess })];
  const args = ACCESS_HEADERS.flatMap(({ name, value }) => ['--header', `${name}:${value}`]);
  const config = claudeConfig(app.home);
  config.write({ wiki: { command: 'npx', args: ['mcp-remote', 'https://wiki.example.com/mcp', ...args] } });
  const { id: instanceId } = await app.add(server, { headers: ACCESS_HEADERS });
  await app.restart();
  await app.run('hosts.connect', { ...CLAUDE, instanceId });
  expect([filesHolding(app.profile, ACCESS_HEADERS[1].value), config.servers().wiki.args.slice(2)]).toEqual([
    [],
    args,
  ]);
});

test('a header’s value is erased from the backups that were made before it was added', async () => {
  const [app, server] = [await startBridge(), await startTracker()];
  const [first, second] = ACCESS_HEADERS;
  claudeConfig(app.home).write({ wiki: { command: 'wiki', env: { ID: first.value, SECRET: second.value } } });
  const { id: instanceId } = await app.add(server);
  await app.run('hosts.connect', { ...CLAUDE, instanceId });
  expect(filesHolding(app.profile, first.value)).toHaveLength(1);
  await app.run('instances.setAddress', {
    instanceId,
    address: server.url,
    token: server.token,
    headers: [first],
  });
  await app.add(await startTracker(), { headers: [second] });
  await app.restart();
  expect(ACCESS_HEADERS.flatMap(({ value }) => filesHolding(app.profile, value))).toEqual([]);
});

describe('a check that is cancelled', () => {
  /** Answers the check's own list of tools, and holds the next. */
  async function slowAfterCheck() {
    const [server, held] = [await startTracker(), []];
    server.on['tools/list'] = (received) =>
      server.received('tools/list').length > 1
        ? void held.push(() => received.reply(server.standard(received)))
        : server.standard(received);
    return { server, held };
  }

  test('while a new tracker’s lists are fetched stores nothing', async () => {
    const [app, { server, held }] = [await startBridge(), await slowAfterCheck()];
    const adding = codeOf(app.add(server, { checkId: 'c' }));
    await expect.poll(() => held).toHaveLength(1);
    await app.run('instances.cancelCheck', { checkId: 'c' });
    held[0]();
    expect([await adding, await instancesOf(app), app.keychain.size]).toEqual(['cancelled', [], 0]);
  });

  test('cannot come after a new address is stored, since that ends the wait', async () => {
    const [{ app, instance }, { server, held }] = [await connected(startBridge()), await slowAfterCheck()];
    await app.run('instances.setAddress', {
      instanceId: instance.id,
      address: server.url,
      token: server.token,
    });
    await expect.poll(() => held).toHaveLength(1);
    held[0]();
  });
});

describe('an import', () => {
  const OLD = 'old-token-0123456789abcdef';
  const accepting = (token: string) => (request, response) =>
    request.headers.authorization === `Bearer ${token}` || response.writeHead(401).end();
  const importOld = (app, more = {}) =>
    app.run('hosts.import', { ...CLAUDE, entryName: 'trackily', ...more });

  test('is not held up by another host’s folder that cannot be listed', async () => {
    const [app, server] = [await startBridge(), await startTracker()];
    claudeConfig(app.home).write({ trackily: clearTextEntry(server) });
    mkdirSync(join(app.home, '.config', 'Code', 'User'), { recursive: true });
    for (const path of ['.cursor', '.config/Code/User/profiles']) writeFileSync(join(app.home, path), '');
    await importOld(app);
    expect((await app.run('hosts.list'))[0].entries).toEqual({ trackily: 'connected' });
  });

  test('that meets a locked keychain does not call for revoking a token that may be in use', async () => {
    const { app, server } = await connected(startBridge());
    claudeConfig(app.home).write({ trackily: clearTextEntry(server) });
    app.platform.keychain.get = async () => null;
    const { oldToken } = await app.run('hosts.removeClearText', { ...CLAUDE, entryName: 'trackily' });
    expect(configMessages.en.oldToken(oldToken)).toBe('The old entry is gone.');
  });

  test.each([
    ['keeps the newer token of the tracker at that address', false],
    ['gives that tracker its token if its own is revoked', true],
  ])('%s', async (_, revoked) => {
    const { app, server, instance } = await connected(startBridge());
    if (revoked) server.front = accepting(OLD);
    const config = claudeConfig(app.home);
    config.write({ trackily: clearTextEntry({ url: `${server.url}/`, token: OLD }) });
    expect((await importOld(app)).oldToken).toEqual({ inKeychain: revoked, remainsIn: [] });
    expect([await instancesOf(app), [...app.keychain.values()]]).toMatchObject([
      [{ id: instance.id }],
      [revoked ? OLD : server.token],
    ]);
    expect(textOf(await start(config.servers().trackily).call('get_echo'))).toBe('{}');
  });

  test("is not needed to hear that a replaced entry's token is the one in use", async () => {
    const { app, server, instance } = await connected(startBridge());
    claudeConfig(app.home).write({ trackily: clearTextEntry(server) });
    const { oldToken } = await app.run('hosts.connect', {
      ...CLAUDE,
      instanceId: instance.id,
      replace: true,
    });
    expect(oldToken).toEqual({ inKeychain: true, remainsIn: [] });
  });

  test('of a revoked token goes through with a new one, and carries the headers over', async () => {
    const [app, server] = [await startBridge(), await startTracker()];
    server.front = (request, response) => {
      cloudflareAccess(request, response);
      if (!response.headersSent) accepting(server.token)(request, response);
    };
    const entry = clearTextEntry({ url: server.url, token: OLD });
    entry.args.push(...ACCESS_HEADERS.flatMap(({ name, value }) => ['--header', `${name}:${value}`]));
    const config = claudeConfig(app.home);
    config.write({ trackily: entry });
    expect(await codeOf(importOld(app))).toBe('token-rejected');
    await importOld(app, { token: server.token });
    expect(textOf(await start(config.servers().trackily).call('get_echo'))).toBe('{}');
    await app.engine.stop({ deliberate: true });
    expect(
      [OLD, ...ACCESS_HEADERS.map(({ value }) => value)].flatMap((secret) => filesHolding(app.home, secret)),
    ).toEqual([]);
  });
});

describe('a profile', () => {
  async function reopened(place: (from: string, to: string) => void) {
    const [app, server] = [await startBridge(), await startTracker({ front: cloudflareAccess })];
    const { id } = await app.add(server, { headers: ACCESS_HEADERS });
    await app.run('hosts.connect', { ...CLAUDE, instanceId: id });
    const profile = join(app.home, 'autre dossier');
    await app.restart(() => {
      place(app.profile, profile);
      app.platform.profile = profile;
    });
    const faults = (await app.run('doctor')).checks.filter(({ status }) => status === 'fault');
    return { app, id, profile, faults };
  }

  test.each([
    ['moved', renameSync],
    ['reached through a link', symlinkSync],
  ])('that is %s keeps its secrets and its entries', async (_, place) => {
    const { app, id, faults } = await reopened(place);
    expect(faults).toEqual([]);
    expect(textOf(await start(claudeConfig(app.home).servers().trackily).call('get_echo'))).toBe('{}');
    await app.run('instances.remove', { instanceId: id });
    expect(app.keychain.size).toBe(0);
  });

  test("that is a copy does not get the original's token, and says why", async () => {
    const { app, id, profile, faults } = await reopened((from, to) => cpSync(from, to, { recursive: true }));
    expect(faults[0]).toMatchObject({
      code: 'profile-copied',
      detail: { en: expect.stringContaining(app.profile) },
    });
    expect(outcomeOf(await start(launcherEntry(profile)).call('get_echo'))).toBe('keychain-locked');
    await app.run('instances.remove', { instanceId: id });
    expect(app.keychain.size).toBe(3);
  });

  test('keeps its token when the keychain is unlocked between two reads', async () => {
    const { app, server, client } = await connected(startBridge());
    await app.restart(() => vi.spyOn(app.platform.keychain, 'get').mockResolvedValueOnce(null));
    await client.call('get_echo');
    expect([textOf(await client.call('get_echo')), [...app.keychain.values()]]).toEqual([
      '{}',
      [server.token],
    ]);
  });

  test('whose list is damaged says so at every start, and is restored under a running client', async () => {
    const { app, client } = await connected(startBridge());
    await app.restart(() => writeFileSync(join(app.profile, 'instances.json'), '{"version'));
    await app.restart();
    const { lostList } = await app.run('state');
    expect([readFileSync(lostList.keptAt, 'utf8'), lostList.savedNames]).toEqual(['{"version', ['trackily']]);
    expect((await app.run('doctor')).checks).toContainEqual(
      expect.objectContaining({ link: 'profile', code: 'file-set-aside' }),
    );
    expect(textOf(await client.call('create_note'))).toContain('damaged');

    await app.run('instances.restore');
    expect((await app.run('state')).lostList).toBeUndefined();
    expect(textOf(await client.call('create_note'))).toBe('{}');
  });

  test('whose list was lost does not lead old entries to the next tracker', async () => {
    const { app, server } = await connected(startBridge());
    await app.restart(() => writeFileSync(join(app.profile, 'instances.json'), ''));
    await app.add(await startTracker());
    expect(filesHolding(app.profile, server.url)).toEqual([expect.stringContaining('last-good-')]);
    expect(outcomeOf(await start(launcherEntry(app.profile)).call('get_echo'))).toBe('blocked');
    expect(textOf(await stdio(app, 'trackily').call('get_echo'))).toBe('{}');
  });
});

test('calls are answered while a very large config is being edited', async () => {
  const { app, instance, client } = await connected(startBridge());
  const path = join(app.home, '.claude.json');
  const projects = Object.fromEntries(
    Array.from({ length: 100_000 }, (_, n) => [`/p${n}`, { history: ['a', 'b', 'c'] }]),
  );
  writeFileSync(path, JSON.stringify({ projects }, null, 2));
  const connecting = { done: false };
  void app
    .run('hosts.connect', { host: 'claude-code', instanceId: instance.id })
    .finally(() => (connecting.done = true));
  let answered = 0;
  for (; !connecting.done; answered++) await client.call('get_echo');
  // On the engine's own thread, only the few that fall between two steps of the edit get through.
  expect(answered).toBeGreaterThan(50);
  expect(Object.keys(JSON.parse(readFileSync(path, 'utf8')).mcpServers)).toEqual(['trackily']);
});
