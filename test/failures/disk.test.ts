import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngineProcess } from '../support/engine-process.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf } from '../support/raw-client.ts';
import { readTool } from '../support/scripted-server.ts';
import { connected } from '../support/tracker.ts';

const OTHERS = { mcpServers: { other: { command: 'other', env: { NOTE: 'x'.repeat(5000) } } } };

/** An app with something in every file that it keeps. */
async function livedIn() {
  const { app, client, server, instance } = await connected(startEngineProcess({ startable: false }), {
    capabilities: { tools: {}, resources: {} },
    on: { 'resources/read': ({ params }) => ({ contents: [{ uri: params.uri, text: '{"clicks":1}' }] }) },
  });
  const instanceId = instance.id;
  const config = join(app.home, '.config', 'Claude', 'claude_desktop_config.json');
  const watch = (uri) =>
    app.run('watches.add', {
      instanceId,
      resource: { uri, name: uri },
      condition: { kind: 'any-change' },
      intervalSeconds: 3600,
    });
  writeFileSync(config, JSON.stringify(OTHERS));
  await app.run('preferences.set', { language: 'fr' });
  await app.run('tools.setRule', { instanceId, tools: ['create_note'], rule: 'block' });
  await app.run('hosts.connect', { host: 'claude-desktop', instanceId });
  await watch('t://first');
  await app.run('alerts.mute', { muted: true });
  await client.call('get_echo');
  const second = await app.add(server, { name: 'second' });
  await app.stop({ deliberate: false });
  await app.start();

  const expectNothingLost = async () => {
    const state = await app.run('state');
    expect(state.preferences.language).toBe('fr');
    expect(state.mutedUntil).not.toBeNull();
    expect(state.instances.slice(0, 2)).toMatchObject([
      { name: 'trackily', mode: 'standard' },
      { name: 'second' },
    ]);
    expect(await app.run('tools.list', { instanceId })).toContainEqual(
      expect.objectContaining({ name: 'create_note', rule: 'block' }),
    );
    expect((await app.run('watches.list'))[0].resource.uri).toBe('t://first');
    expect((await app.activity()).at(-1)).toMatchObject({ tool: 'get_echo', outcome: 'ok' });
    expect(JSON.parse(readFileSync(config, 'utf8')).mcpServers).toMatchObject({
      ...OTHERS.mcpServers,
      trackily: {},
    });
    expect(
      JSON.parse(readFileSync(join(app.profile, 'hosts.json'), 'utf8')).hosts['claude-desktop'].made,
    ).toContainEqual({ entryName: 'trackily', handle: 'trackily' });
    expect(readdirSync(app.profile, { recursive: true }).filter((name) => name.includes('damaged'))).toEqual(
      [],
    );
  };
  const leftovers = () =>
    readdirSync(app.home, { recursive: true }).filter((name) => /\.tmp-|staged/.test(name));
  return { app, client, server, instanceId, second, config, watch, expectNothingLost, leftovers };
}

test(
  'a kill in the middle of each kind of write loses nothing stored, and leaves no file behind',
  { timeout: 120_000 },
  async () => {
    const { app, client, server, instanceId, second, config, watch, expectNothingLost, leftovers } =
      await livedIn();
    const own = join(app.profile, 'instances', instanceId);
    const connectSecond = () => app.run('hosts.connect', { host: 'claude-desktop', instanceId: second.id });
    const newTool = () => {
      server.tools = [...server.tools, readTool(`get_${server.tools.length}`)];
      return app.connect().then((other) => other.request('tools/list'));
    };
    const writes = [
      [app.profile, 'instances.json', () => app.add(server, { name: 'third' })],
      [app.profile, 'preferences.json', () => app.run('preferences.set', { retentionDays: 7 })],
      [own, 'rules.json', () => app.run('tools.setRule', { instanceId, tools: ['get_echo'], rule: 'ask' })],
      [own, 'server.json', newTool],
      [join(app.profile, 'run'), 'replies-', newTool],
      [app.profile, 'watches.json', () => watch('t://second')],
      [app.profile, 'alerts.json', () => app.run('alerts.mute', { muted: true })],
      [join(app.profile, 'backups'), 'claude-desktop', connectSecond],
      [dirname(config), 'claude_desktop_config.json', connectSecond],
      [app.profile, 'hosts.json', connectSecond],
    ];
    let caughtMidway = 0;
    for (const [folder, name, write] of writes) {
      await app.killDuring(folder, name, write);
      if (leftovers().some((path) => path.includes(name))) caughtMidway++;
      await app.start();
      await expectNothingLost();
    }
    // The kill races the write, so on a busy machine a few may come just after it.
    expect(caughtMidway).toBeGreaterThan(writes.length / 2);

    app.person.onApproval = approveAll;
    let reply;
    await app.killDuring(
      join(app.profile, 'activity'),
      'approvals',
      () => (reply = client.call('delete_note')),
    );
    expect([outcomeOf(await reply), server.calls('delete_note')]).toEqual(['app-not-running', []]);
    await app.start();
    await app.killDuring(join(app.profile, 'activity'), 'reads', () => client.call('trackily_guide'));
    await app.start();
    await expectNothingLost();
    await app.stop({ deliberate: true });
    expect(leftovers()).toEqual([]);
  },
);

test.skipIf(process.platform === 'win32')(
  'a write that the disk cuts short fails, and replaces nothing',
  async () => {
    const { app, instanceId, second, expectNothingLost, leftovers } = await livedIn();
    const rules = join(app.profile, 'instances', instanceId, 'rules.json');
    await app.kill();
    const stored = JSON.parse(readFileSync(rules, 'utf8'));
    writeFileSync(rules, JSON.stringify({ ...stored, askFirst: ['x'.repeat(5000)] }));
    await app.start({}, ['/bin/sh', '-c', 'ulimit -f 4; exec "$@"', 'sh']);

    await expect(app.run('instances.setMode', { instanceId, mode: 'read-only' })).rejects.toThrow('EFBIG');
    await expect(app.run('hosts.connect', { host: 'claude-desktop', instanceId: second.id })).rejects.toThrow(
      'EFBIG',
    );
    await app.kill();
    await app.start();
    await expectNothingLost();
    await expect.poll(leftovers).toEqual([]);
  },
);
