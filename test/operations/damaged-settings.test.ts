import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { outcomeOf } from '../support/raw-client.ts';
import { connected } from '../support/tracker.ts';

const DAY_MS = 86_400_000;
const logFiles = ({ profile }) =>
  readdirSync(join(profile, 'activity')).map((name) => join(profile, 'activity', name));

test('preferences that are cut short leave the bridge paused and the history whole, at later starts too', async () => {
  const { app, client, server } = await connected(startBridge());
  await client.call('get_echo');
  await app.run('preferences.set', { retentionDays: 365 });
  await app.run('pause', { paused: true });
  await app.restart(() => {
    const path = join(app.profile, 'preferences.json');
    writeFileSync(path, readFileSync(path, 'utf8').slice(0, 30));
    const [old] = logFiles(app);
    // Calls on most days since, so that the clock is not in doubt.
    for (let days = 0; days <= 200; days += 5) {
      const [copy, time] = [
        old.replace(/\d+\.jsonl$/, `${days + 1}.jsonl`),
        new Date(Date.now() - days * DAY_MS),
      ];
      writeFileSync(copy, readFileSync(old));
      utimesSync(copy, time, time);
    }
  });
  await app.restart();

  expect(outcomeOf(await (await app.connect()).call('create_note'))).toBe('blocked');
  expect([
    server.calls('create_note'),
    logFiles(app).filter((path) => path.includes('reads-')).length,
  ]).toEqual([[], 42]);
  expect(app.alerts[0].body.en).toContain('paused and keeps all activity');
});

test('one start with the clock a year ahead deletes no history', async () => {
  const { app, client } = await connected(startBridge());
  await client.call('get_echo', { n: 1 });
  onTestFinished(() => vi.useRealTimers());
  await app.restart(() => vi.setSystemTime(Date.now() + 365 * DAY_MS));
  await (await app.connect()).call('create_note');
  await app.restart(() => vi.useRealTimers());
  expect((await app.activity()).map(({ tool }) => tool)).toEqual(['create_note', 'get_echo']);
});

test('a rule that cannot be saved is not shown as in force, and the error names the file', async () => {
  const { app, instance } = await connected(startBridge());
  const path = join(app.profile, 'instances', instance.id, 'rules.json');
  rmSync(path);
  mkdirSync(join(path, 'in-the-way'), { recursive: true });
  const saving = app.run('tools.setRule', { instanceId: instance.id, tools: ['get_echo'], rule: 'block' });
  await expect(saving).rejects.toMatchObject({
    report: { code: 'file-not-saved', text: { en: expect.stringContaining(path) } },
  });
  expect((await app.run('tools.list', { instanceId: instance.id }))[0]).toMatchObject({
    name: 'get_echo',
    rule: 'default',
  });
});

test.each(['alerts.json', 'watches.json', 'hosts.json', 'preferences.json'])(
  'if %s cannot be opened, the app starts, names it and leaves it',
  async (name) => {
    const app = await startBridge();
    const path = join(app.profile, name);
    await app.restart(() => {
      rmSync(path, { force: true });
      mkdirSync(path);
    });
    await expect.poll(() => app.alerts.map(({ body }) => body.en)).toEqual([expect.stringContaining(path)]);
    expect([(await app.run('state')).paused, readdirSync(path)]).toEqual([name === 'preferences.json', []]);
  },
);
