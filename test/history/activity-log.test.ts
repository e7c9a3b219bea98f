import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ActivityLog } from '../../bridge/history/activity-log.ts';
import { scratchFolder } from '../support/scratch.ts';

const DAY = 86_400_000;
let count = 0;

const read = (extra = {}) => ({
  id: `call-${++count}`,
  time: Date.now(),
  app: 'Claude Desktop',
  instanceId: 'one',
  instance: 'trackily',
  tool: 'list_campaigns',
  toolClass: 'read',
  arguments: '{}',
  decision: 'unasked',
  outcome: 'ok',
  durationMs: 3,
  ...extra,
});
const approval = (extra = {}) =>
  read({
    tool: 'delete_campaign',
    toolClass: 'two-step',
    digest: `digest-${count}`,
    decision: 'approved',
    outcome: 'running',
    ...extra,
  });

function start(profile = scratchFolder(), retentionDays = () => 30) {
  const onDamage = vi.fn();
  const changed = vi.fn();
  const log = new ActivityLog({
    profile,
    retentionDays,
    changed,
    onDamage,
    language: () => 'en',
    historyChanged() {},
  });
  onTestFinished(() => log.close());
  const folder = join(profile, 'activity');
  const files = () => readdirSync(folder).map((name) => join(folder, name));
  const all = async (filter = {}) => (await log.query(filter, 500)).entries;
  return { log, profile, files, all, onDamage, changed };
}

function age(files, milliseconds) {
  const then = new Date(Date.now() - milliseconds);
  for (const file of files) utimesSync(file, then, then);
}

test('a recorded call reaches the disk by itself, without what else its object held', async () => {
  const { log, files, changed } = start();
  const entry = read();
  log.record({ ...entry, result: 'private' });
  await expect.poll(() => changed.mock.calls.length).toBe(1);
  expect(JSON.parse(readFileSync(files()[0], 'utf8'))).toEqual({ version: 2, ...entry });
});

test('an outcome supersedes its approval', async () => {
  const { log, all, profile } = start();
  const entry = approval();
  await log.recordBeforeSending(entry);
  expect(await all()).toEqual([entry]);
  log.record({ ...entry, decision: 'cancelled', outcome: 'cancelled' });
  expect(await all()).toEqual([{ ...entry, decision: 'cancelled', outcome: 'cancelled' }]);
  expect((await start(profile).log.open()).interrupted).toEqual([]);
});

test('an approval left running by a crash is reported as outcome unknown, once', async () => {
  const { log, profile } = start();
  const entry = approval();
  await log.recordBeforeSending(entry);
  const unknown = [{ ...entry, outcome: 'outcome-unknown' }];
  expect(await start(profile).log.open()).toEqual({ interrupted: unknown, recent: unknown });
  expect(await start(profile).log.open()).toEqual({ interrupted: [], recent: unknown });
});

test('an interrupted approval is found however much was logged after it', async () => {
  const { log, profile, files } = start();
  const entry = approval();
  await log.recordBeforeSending(entry);
  for (let index = 0; index < 10_000; index++) log.record(approval({ outcome: 'ok' }));
  await log.close();
  age(files(), DAY);
  expect(files().length).toBeGreaterThan(3);
  expect((await start(profile).log.open()).interrupted.map(({ id }) => id)).toEqual([entry.id]);
});

test('a start returns only the changes of the last ten minutes', async () => {
  const { log, profile } = start();
  const fresh = read({ digest: 'a', toolClass: 'change' });
  for (const entry of [read({ digest: 'b', time: Date.now() - 11 * 60_000 }), read(), fresh])
    log.record(entry);
  await log.close();
  expect((await start(profile).log.open()).recent).toEqual([fresh]);
});

test('only approvals are synced, and one whose sync fails is refused', async () => {
  const { log, all, files } = start();
  log.record(read());
  await all();
  const handle = await open(files()[0]);
  await handle.close();
  const datasync = vi.spyOn(Object.getPrototypeOf(handle), 'datasync');
  onTestFinished(() => datasync.mockRestore());
  log.record(read({ digest: 'a' }));
  await all();
  expect(datasync).not.toHaveBeenCalled();
  await log.recordBeforeSending(approval());
  expect(datasync).toHaveBeenCalledOnce();
  datasync.mockRejectedValueOnce(new Error('EIO'));
  await expect(log.recordBeforeSending(approval())).rejects.toThrow('EIO');
});

test('an approval that cannot be written is refused, and other calls wait for the disk', async () => {
  const { log, profile, all } = start();
  writeFileSync(join(profile, 'activity'), 'in the way');
  const entry = read();
  log.record(entry);
  await expect(log.recordBeforeSending(approval())).rejects.toThrow(/activity/);
  expect(await all()).toEqual([]);
  rmSync(join(profile, 'activity'));
  expect(await all()).toEqual([entry]);
});

test.each(['{"ver', '{"version":1,"id":"x","time":17', '\0\0\0\0'])(
  'a torn last line (%j) loses neither the line before nor the next',
  async (torn) => {
    const first = start();
    const [before, after] = [read(), read()];
    first.log.record(before);
    await first.log.close();
    appendFileSync(first.files()[0], torn);
    const { log, all, onDamage } = start(first.profile);
    log.record(after);
    expect(await all()).toEqual([after, before]);
    expect(onDamage).not.toHaveBeenCalled();
  },
);

test('a file with lines of another version is copied aside and reported once', async () => {
  const { log, all, files, onDamage } = start();
  log.record(read());
  await all();
  const [file] = files();
  appendFileSync(file, '{"version":99,"what":"new"}\n');
  expect(await all()).toHaveLength(1);
  log.record(read());
  expect(await all()).toHaveLength(2);
  expect(onDamage.mock.calls).toEqual([[file, `${file}.damaged`]]);
  expect(readFileSync(`${file}.damaged`, 'utf8')).toContain('"what":"new"');
});

test('huge arguments are cut and marked, and the short ones beside them stay exact', async () => {
  const { log, all, files } = start();
  log.record(read({ arguments: `{"html":"${'x'.repeat(30_000_000)}","id":120210000000000001}` }));
  const [entry] = await all();
  expect(entry.argumentsCut).toBe(true);
  expect(entry.arguments).toMatch(/^\{"html":"x+…","id":120210000000000001\}$/);
  expect(statSync(files()[0]).size).toBeLessThan(2000);
});

test('a query filters, ignores case and accents, and pages from the newest', async () => {
  const { log, all } = start();
  const now = Date.now();
  const summer = approval({ outcome: 'ok', arguments: '{"name":"Soldes d’Été"}', time: now - 2 });
  const [oldest, newest] = [read({ time: now - 3, instanceId: 'two' }), read({ time: now - 1 })];
  for (const entry of [newest, summer, oldest]) log.record(entry);
  expect(await log.query({}, 1, (await all())[0])).toEqual({ total: 3, start: 1, entries: [summer] });
  expect(await all({ search: ' DELETE ete ' })).toEqual([summer]);
  expect(await all({ kind: 'reads', instanceId: 'two' })).toEqual([oldest]);
  expect(await all({ effect: 'not-done' })).toEqual([]);
});

test('shortening the retention deletes older days from the disk', async () => {
  let days = 30;
  const { log, all, files } = start(undefined, () => days);
  log.record(approval({ outcome: 'ok', time: Date.now() - 5 * DAY }));
  await all();
  age(files(), 5 * DAY);
  log.record(read());
  await log.prune();
  expect(await all()).toHaveLength(2);
  days = 2;
  await log.prune();
  expect(await all()).toHaveLength(1);
  expect(files()).toEqual([expect.stringContaining('reads-')]);
});

test('a flood of reads is bounded on disk and pushes no approval out', async () => {
  const { log, all, files } = start();
  const kept = approval({ outcome: 'ok' });
  log.record(kept);
  const bulky = JSON.stringify({ filter: 'x'.repeat(15_000) });
  for (let round = 0; round < 2; round++) {
    for (let index = 0; index < 2500; index++) log.record(read({ arguments: bulky }));
    expect(await all({ kind: 'changes' })).toEqual([kept]);
  }
  const mebibytes = files().reduce((sum, file) => sum + statSync(file).size, 0) / 2 ** 20;
  expect(mebibytes).toBeGreaterThan(40);
  expect(mebibytes).toBeLessThan(49);
});

test('a CSV export holds no formula, no forged row and no rounded id', async () => {
  const { log, profile } = start();
  const time = Date.now();
  const args = '{"id":120210000000000001,"name":"Été; =1+1"}';
  log.record(
    read({ time, app: ' =cmd|calc', instance: '120210000000000001', tool: 'a\n=b\t', arguments: args }),
  );
  const path = join(profile, 'out.csv');
  await log.export({}, 'csv', path);
  const bytes = readFileSync(path);
  expect([...bytes.subarray(0, 2)]).toEqual([0xff, 0xfe]);
  const [header, cells, ...rest] = new TextDecoder('utf-16le')
    .decode(bytes)
    .split('\r\n')
    .map((row) => row.split('\t'));
  expect(rest).toEqual([['']]);
  expect(Object.fromEntries(header.map((name, index) => [name, cells[index]]))).toMatchObject({
    time: new Date(time).toLocaleString('sv-SE'),
    app: `"' =cmd|calc"`,
    instance: `"'120210000000000001"`,
    tool: '"a↵=b⇥"',
    arguments: '"{""id"":120210000000000001,""name"":""Été; =1+1""}"',
    duration_ms: '3',
  });
});

test('an export that cannot be written names the file and the cause', async () => {
  const { log, profile } = start();
  await expect(log.export({}, 'csv', join(profile, 'gone', 'out.csv'))).rejects.toThrow(/out\.csv.*ENOENT/);
});

test('a JSONL export holds what the filter matches', async () => {
  const { log, profile } = start();
  const failed = read({ outcome: 'error' });
  for (const entry of [read(), failed]) log.record(entry);
  await log.export({ effect: 'not-done' }, 'jsonl', join(profile, 'out.jsonl'));
  expect(JSON.parse(readFileSync(join(profile, 'out.jsonl'), 'utf8'))).toEqual({ version: 2, ...failed });
});

test('calls that are about to leave together are each on disk when told so, even one that comes during the write', async () => {
  const { log, files } = start();
  const isOnDisk = async (entry) => {
    await log.recordBeforeSending(entry);
    return files().some((file) => readFileSync(file, 'utf8').includes(`"${entry.id}"`));
  };
  const together = Array.from({ length: 25 }, () => isOnDisk(approval()));
  await new Promise(setImmediate);
  expect(await Promise.all([...together, isOnDisk(approval())])).toEqual(Array(26).fill(true));
});
