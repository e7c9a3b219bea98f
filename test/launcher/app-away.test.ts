import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readRunFile, runFilePath } from '../../bridge/link/run-files.ts';
import { launcherEntry, startClient } from '../support/bridge.ts';
import { startEngineProcess } from '../support/engine-process.ts';
import { approveAll, stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { scratchFolder } from '../support/scratch.ts';
import { connected, stall } from '../support/tracker.ts';

const onWindows = process.platform === 'win32';

function replaceStart(profile: string, start: object) {
  writeFileSync(
    runFilePath(profile, 'start'),
    JSON.stringify({ ...readRunFile(profile, 'start'), ...start }),
  );
}

describe('starting the app', () => {
  test.skipIf(onWindows)(
    'launchers start one app between them, in a long profile path with accents, and a kill leaves no socket behind',
    async () => {
      const profileName = join('Profil privé', 'très long '.repeat(12), 'profile');
      const { app } = await connected(startEngineProcess({ profileName }));
      const socketFolder = () => dirname(readRunFile(app.profile, 'link').address);
      const first = socketFolder();
      await app.kill();

      const clients = await Promise.all([app.connect(), app.connect('modern')]);
      for (const client of clients) expect(textOf(await client.call('get_echo'))).toBe('{}');
      expect(app.starts).toHaveLength(2);
      const second = socketFolder();
      await app.stop({ deliberate: true });
      expect([first, second].filter(existsSync)).toEqual([]);
    },
  );

  test.skipIf(onWindows)(
    'the app gets its recorded desktop, the host’s where that is newer, and no other variable',
    async () => {
      const { app, client } = await connected(startEngineProcess());
      await client.close();
      await app.kill();
      await app.start({
        DISPLAY: ':7',
        XAUTHORITY: '/old',
        LANG: 'fr_FR',
        API_KEY: 'k',
        https_proxy: 'http://u:p@proxy',
      });
      await app.kill();

      const { command, args } = app.launcherEntry();
      const host = startClient({
        command: '/usr/bin/env',
        args: ['DISPLAY=:8', 'HOST_KEY=k', command, ...args],
      });
      await host.open();
      expect(textOf(await host.call('get_echo'))).toBe('{}');
      expect(app.starts.at(-1)).toMatchObject({ DISPLAY: ':8', XAUTHORITY: '/old', LANG: 'fr_FR' });
      expect(Object.keys(app.starts.at(-1)).filter((name) => /key|proxy/i.test(name))).toEqual([]);
    },
  );

  test('after Quit the launcher does not bring the app back, and works again when the person does', async () => {
    const { app, client } = await connected(startEngineProcess());
    await app.stop({ deliberate: true });

    const reply = await client.call('create_note');
    expect([outcomeOf(reply), textOf(reply)]).toEqual([
      'app-not-running',
      expect.stringContaining('Nothing ran'),
    ]);
    expect(app.starts).toHaveLength(1);
    await app.start();
    expect(textOf(await client.call('get_echo'))).toBe('{}');
  });

  test('after an update the next call starts the app', async () => {
    const { app, client } = await connected(startEngineProcess());
    await app.stop({ deliberate: false });
    expect(textOf(await client.call('get_echo'))).toBe('{}');
    expect(app.starts).toHaveLength(2);
  });

  test('an app that is gone, crashes as it starts or left a damaged record gives app-not-running', async () => {
    const { app, client } = await connected(startEngineProcess());
    await app.kill();
    const starts = [
      { command: join(app.home, 'moved') },
      { command: process.execPath, args: ['-e', 'process.exit(1)'] },
      { command: null },
    ];
    for (const start of starts) {
      replaceStart(app.profile, start);
      expect(outcomeOf(await client.call('get_echo'))).toBe('app-not-running');
    }
  });

  test('an app that hangs as it starts, as on a stale desktop, is started once, and lists are still answered', async () => {
    const { app } = await connected(startEngineProcess());
    await app.kill();
    const pids = join(app.home, 'pids');
    const hang = `fs.appendFileSync(${JSON.stringify(pids)}, process.pid + ' '); setTimeout(() => {}, 60000)`;
    replaceStart(app.profile, { args: ['-e', hang] });
    const started = () => readFileSync(pids, 'utf8').trim().split(' ');
    onTestFinished(() => started().forEach((pid) => process.kill(Number(pid))));

    const client = await app.connect();
    expect((await client.request('tools/list')).result.tools).toContainEqual(
      expect.objectContaining({ name: 'get_echo' }),
    );
    expect(outcomeOf(await client.call('get_echo'))).toBe('app-not-running');
    const waiting = client.call('get_echo');
    await app.start();
    expect(textOf(await waiting)).toBe('{}');
    expect(started()).toHaveLength(1);
  });
});

describe('with no app to be had', () => {
  test.each(['legacy', 'modern'] as const)(
    'a %s client gets the same handshake and tools as from the app',
    async (era) => {
      const { app } = await connected(startEngineProcess({ startable: false }), {
        instructions: 'Be brief.',
      });
      const opening = async () => {
        const client = app.launch(era);
        const { result } = await client.open({ version: '2025-06-18' });
        return { client, seen: [result, (await client.request('tools/list')).result.tools] };
      };
      const live = await opening();
      await app.kill();
      const saved = await opening();

      expect(saved.seen).toEqual(live.seen);
      expect(outcomeOf(await saved.client.call('get_echo'))).toBe('app-not-running');
      await app.start();
      expect(textOf(await saved.client.call('get_echo'))).toBe('{}');
    },
  );

  test('a profile that the app has never used still gets a handshake', async () => {
    const client = startClient(launcherEntry(join(scratchFolder(), 'none')));
    expect((await client.open()).result.protocolVersion).toBe('2025-11-25');
    expect((await client.request('ping')).result).toEqual({});
    expect(outcomeOf(await client.request('tools/list'))).toBe('app-not-running');
  });
});

describe('when the app is killed', () => {
  test('a read is made again, unless it has already outlived one app', async () => {
    const { app, client, server } = await connected(startEngineProcess());
    server.answerNext(stall, server.standard, stall, stall);
    const killAt = async (count: number) => {
      await expect.poll(() => server.calls('get_echo')).toHaveLength(count);
      await app.kill();
    };
    const once = client.call('get_echo', { n: 1 });
    await killAt(1);
    expect(textOf(await once)).toBe('{"n":1}');

    const twice = client.call('get_echo');
    await killAt(3);
    await killAt(4);
    expect(outcomeOf(await twice)).toBe('app-not-running');
  });

  test('a change that had not left runs once', async () => {
    const { app, client, server } = await connected(startEngineProcess());
    await app.kill();
    server.on['tools/list'] = stall;
    const listed = server.received('tools/list').length;
    await app.start();
    const reply = client.call('create_note');
    await expect.poll(() => server.received('tools/list').length).toBeGreaterThan(listed);
    delete server.on['tools/list'];
    await app.kill();

    expect(textOf(await reply)).toBe('{}');
    expect(server.calls('create_note')).toHaveLength(1);
  });

  test('a call before the person ends with nothing run, and is not asked again', async () => {
    const { app, client, server } = await connected(startEngineProcess());
    app.person.onApproval = stayAway;
    const reply = client.call('delete_note');
    await expect.poll(() => app.person.approvals).toHaveLength(1);
    await app.kill();

    expect(outcomeOf(await reply)).toBe('app-not-running');
    await client.call('get_echo');
    expect([app.person.approvals.length, server.calls('delete_note').length]).toEqual([1, 0]);
  });

  test.each(['create_note', 'delete_note'])(
    'a %s on its way is outcome-unknown: the person is told once, and a repeat asks first',
    async (tool) => {
      const { app, client, server } = await connected(startEngineProcess());
      app.person.onApproval = approveAll;
      server.answerNext(stall);
      const reply = client.call(tool, { id: 1 });
      await expect.poll(() => server.calls(tool)).toHaveLength(1);
      await app.kill();
      expect(outcomeOf(await reply)).toBe('outcome-unknown');

      app.person.onApproval = async () => [];
      expect(outcomeOf(await client.call(tool, { id: 1 }))).toBe('declined');
      expect(app.person.approvals.at(-1).calls[0].repeat.kind).toBe('may-have-run');
      expect(server.calls(tool)).toHaveLength(1);
      expect((await app.activity()).filter((entry) => entry.outcome === 'outcome-unknown')).toMatchObject([
        { tool, app: 'test-client' },
      ]);
      await expect.poll(() => app.alerts.filter((alert) => alert.kind === 'outcome-unknown')).toHaveLength(1);
    },
  );

  test('the next app knows the client, its log level and its subscriptions, and nothing is answered twice', async () => {
    const capabilities = { tools: {}, logging: {}, resources: { subscribe: true } };
    const accept = () => ({});
    const on = {
      GET: (get) => get.stream(),
      'resources/subscribe': accept,
      'resources/unsubscribe': accept,
      'logging/setLevel': accept,
    };
    const { app, client, server } = await connected(startEngineProcess(), { capabilities, on });
    await client.request('logging/setLevel', { level: 'error' });
    await client.request('logging/setLevel', { level: 'no such level' });
    for (const uri of ['t://kept', 't://dropped']) await client.request('resources/subscribe', { uri });
    await client.request('resources/unsubscribe', { uri: 't://dropped' });
    await app.kill();

    server.answerNext((call) => {
      for (const level of ['debug', 'error']) call.notify('notifications/message', { level, data: level });
      return { content: [] };
    });
    await client.call('get_echo');
    expect(client.notifications('notifications/message').map(({ params }) => params.level)).toEqual([
      'error',
    ]);
    const updated = () =>
      new Set(client.notifications('notifications/resources/updated').map(({ params }) => params.uri));
    await expect.poll(updated).toEqual(new Set(['t://kept']));
    expect(client.messages.filter((message) => !message.method).map(({ id }) => id)).toEqual([
      0, 1, 2, 3, 4, 5, 6,
    ]);
  });

  test('a listen stream stays open, is acknowledged once, and hears that it may have missed a change', async () => {
    const { app } = await connected(startEngineProcess());
    const client = await app.connect('modern');
    const listen = client.request('subscriptions/listen', { notifications: { toolsListChanged: true } });
    const acknowledged = () => client.notifications('notifications/subscriptions/acknowledged');
    await expect.poll(acknowledged).toHaveLength(1);
    await app.kill();

    await client.call('get_echo');
    await expect.poll(() => client.notifications('notifications/tools/list_changed')).not.toEqual([]);
    expect(acknowledged()).toHaveLength(1);
    expect(client.messages.filter(({ id }) => id === listen.id)).toEqual([]);
  });
});

test.skipIf(onWindows)(
  'a frozen app’s calls are settled, none runs when it thaws, and a slow one is left alone',
  { timeout: 90_000 },
  async () => {
    const [frozen, slow] = await Promise.all([
      connected(startEngineProcess()),
      connected(startEngineProcess()),
    ]);
    for (const { server } of [frozen, slow]) server.answerNext(stall);
    const [sent, slowCall] = [frozen.client.call('create_note', { n: 1 }), slow.client.call('create_note')];
    await expect.poll(() => frozen.server.calls('create_note')).toHaveLength(1);
    frozen.app.signal('SIGSTOP');
    const unsent = frozen.client.call('create_note', { n: 2 });
    expect([outcomeOf(await sent), outcomeOf(await unsent)]).toEqual(['outcome-unknown', 'app-not-running']);

    frozen.app.signal('SIGCONT');
    expect(textOf(await frozen.client.call('get_echo', { n: 3 }))).toBe('{"n":3}');
    expect(frozen.server.calls('create_note')).toHaveLength(1);
    slow.server.calls('create_note')[0].reply({ content: [{ type: 'text', text: 'done' }] });
    expect(textOf(await slowCall)).toBe('done');
  },
);
