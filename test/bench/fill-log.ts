import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ActivityLog } from '../../bridge/history/activity-log.ts';

/** One entry in five is a change of a campaign's notes, with its values before and after. */
export async function fillLog(profile: string, entries: number, instanceId = 'bench') {
  rmSync(join(profile, 'activity'), { recursive: true, force: true });
  const log = new ActivityLog({
    profile,
    retentionDays: () => 90,
    language: () => 'en',
    historyChanged() {},
    changed() {},
    onDamage() {},
  });
  await log.open();
  for (let count = 0; count < entries; count++) {
    const read = count % 5 > 0;
    const notes = randomBytes(12).toString('hex');
    const changes = [{ path: ['notes'], before: '""', after: JSON.stringify(notes) }];
    log.record({
      id: `bench-${count}`,
      time: Date.now() - (entries - count) * 30_000,
      app: 'Claude Desktop',
      instanceId,
      instance: 'trackily',
      tool: read ? 'get_campaign' : 'update_campaign',
      toolClass: read ? 'read' : 'change',
      arguments: JSON.stringify({ campaign_id: count, notes }),
      digest: read ? undefined : String(count),
      decision: 'unasked',
      outcome: 'ok',
      durationMs: 40,
      records: read
        ? undefined
        : [{ kind: 'campaign', id: String(count), name: `Campaign ${count}`, changes }],
    });
  }
  await log.close();
}
