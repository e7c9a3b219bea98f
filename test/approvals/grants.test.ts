import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stayAway } from '../support/person.ts';
import { outcomeOf } from '../support/raw-client.ts';
import { readTool } from '../support/scripted-server.ts';
import { budget } from '../support/simulator.ts';
import { startTracker } from '../support/tracker.ts';
import { startAmericanTracker } from './mock-trackers.ts';
import { startOn } from './rig.ts';

const later = (minutes) => {
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + minutes * 60_000);
};

async function granted(call = budget(2, 1000), starting?) {
  const rig = await startOn(starting);
  rig.person.ticksGrant = true;
  rig.approve();
  await rig.call(...call);
  rig.approve(() => []);
  return rig;
}

describe('a grant', () => {
  test('lets amounts move by 25 %, and small steps cannot add up', async () => {
    const rig = await granted();
    expect(rig.person.approvals[0].grantOffer).toEqual({ limit: 25 });
    const asked = [];
    for (const amount of [1100, 1250, 1251, 1000, 749, 750]) asked.push(await rig.asks(...budget(2, amount)));
    expect([asked, rig.server.data.campaigns[1].daily_budget]).toEqual([
      [false, false, true, false, true, false],
      750,
    ]);
  });

  test('covers one tool for one app, and nothing that it cannot compare or that is graver', async () => {
    const rig = await granted(
      ['campaignUpdate', { campaignId: 'c-1', changes: { dailyBudget: 1000 } }],
      startAmericanTracker(),
    );
    const update = (changes, campaignId = 'c-1') => ['campaignUpdate', { campaignId, changes }];
    const other = await rig.bridge.connect('legacy', { name: 'cursor-vscode' });
    const asking = [
      [...update({ dailyBudget: 1100 }), other],
      update({ dailyBudget: 1100 }, 'c-9'),
      update({ dailyBudget: 'unlimited' }),
      update({ dailyBudget: null }),
      update({ dailyBudget: 1100, maxBid: 90 }),
      update({ dailyBudget: 1100, status: 'active' }),
      update({ link: 'https://other.example' }),
      update({ status: 'deleted' }),
      ['campaignScale', { campaignId: 'c-1', pct: 1 }],
    ];
    for (const call of asking) expect(await rig.asks(...call), JSON.stringify(call[1])).toBe(true);
    expect(await rig.asks(...update({ dailyBudget: 1100 }))).toBe(false);
  });

  test('does not take another number for the amount that it cannot compare', async () => {
    const server = await startAmericanTracker();
    server.rows['c-1'].priority = 2;
    const update = (changes) => ['campaignUpdate', { campaignId: 'c-1', changes }];
    const rig = await granted(update({ dailyBudget: 1000 }), server);
    const asked = [];
    for (const amount of [{ totalBudget: 10_000 }, { dailyBudget: '10,000' }, { dailyBudget: 1100 }])
      asked.push(await rig.asks(...update({ ...amount, priority: 2 })));
    expect(asked).toEqual([true, true, false]);
  });

  test.each([
    ['15 minutes', () => later(15)],
    ['End', async (rig) => rig.bridge.run('grants.end', { id: (await rig.state()).grants[0].id })],
    [
      'Pause',
      (rig) =>
        rig.bridge.run('pause', { paused: true }).then(() => rig.bridge.run('pause', { paused: false })),
    ],
    ['sleep', ({ bridge }) => [bridge.engine.suspend(), bridge.engine.resume()]],
    [
      'a restart',
      (rig) =>
        rig.bridge
          .restart()
          .then(async () => (rig.client = await rig.bridge.connect('legacy', { name: 'claude-ai' }))),
    ],
  ])('ends with %s', async (_, end) => {
    const rig = await granted();
    expect((await rig.state()).grants).toMatchObject([
      { app: 'Claude Desktop', tool: 'set_campaign_budget', limit: 25 },
    ]);
    await end(rig);
    expect([(await rig.state()).grants, await rig.asks(...budget(2, 1001))]).toEqual([[], true]);
  });

  test('is not made by Cancel, nor for a deletion, a Tier-2 call, a batch or an amount that is only a percentage', async () => {
    const rig = await startOn();
    rig.person.ticksGrant = true;
    await rig.call(...budget(2, 1000));
    rig.approve();
    await rig.call('delete_campaign', { campaign_id: 1 });
    await rig.call('pause_campaign', { campaign_id: 2 });
    await rig.call('scale_campaign', { campaign_id: 2, percent: 5 });
    await rig.call('trackily_batch', {
      calls: [{ name: 'set_campaign_bid', arguments: { campaign_id: 2, bid: 0.3 } }],
    });
    expect([
      rig.person.approvals.map(({ grantOffer }) => grantOffer).slice(1),
      (await rig.state()).grants,
    ]).toEqual([Array(4).fill(undefined), []]);
  });
});

describe('an Allow rule', () => {
  const allow = (rig, more = {}) => rig.setRule('set_campaign_budget', 'allow', more);

  test('counts from the first unasked change of the last 24 hours, across a restart, until the person approves one', async () => {
    const rig = await startOn();
    await allow(rig);
    expect(await rig.asks(...budget(2, 1700))).toBe(false);
    await rig.bridge.restart();
    rig.client = await rig.bridge.connect();
    expect(await rig.asks(...budget(2, 1800))).toBe(true);
    later(24 * 60);
    expect(await rig.asks(...budget(2, 1800))).toBe(false);
    rig.approve();
    expect([
      await rig.asks(...budget(2, 100)),
      await rig.asks(...budget(2, 120)),
      await rig.asks(...budget(2, 1700)),
    ]).toEqual([true, false, true]);
  });

  test('has the limit that the person chose, which Tools shows', async () => {
    const rig = await startOn();
    await allow(rig, { limit: 100 });
    expect([await rig.asks(...budget(2, 2801)), await rig.asks(...budget(2, 2800))]).toEqual([true, false]);
    expect(await rig.bridge.run('tools.list', { instanceId: rig.instanceId })).toContainEqual(
      expect.objectContaining({ name: 'set_campaign_budget', treatment: 'runs', limit: 100 }),
    );
  });

  test('that was stored in format 1 keeps no limit, and no tool shows as changed', async () => {
    const rig = await startOn();
    const path = join(rig.bridge.profile, 'instances', rig.instanceId, 'rules.json');
    await rig.bridge.restart(() => {
      const { mode, needsReview, seen } = JSON.parse(readFileSync(path, 'utf8'));
      // The first release classed some tools more gravely than this one does.
      const classedThen = seen.map((each) =>
        each.tool === 'list_campaigns' ? { ...each, toolClass: 'destructive' } : each,
      );
      writeFileSync(
        path,
        JSON.stringify({
          version: 1,
          mode,
          needsReview,
          rules: [{ tool: 'set_campaign_budget', rule: 'allow' }],
          askFirst: [],
          seen: classedThen,
        }),
      );
    });
    rig.client = await rig.bridge.connect();
    expect([await rig.asks(...budget(2, 99_000)), await rig.asks('list_campaigns', {})]).toEqual([
      false,
      false,
    ]);
    expect((await rig.state()).instances[0].toolChanges.weakened).toEqual([]);
  });

  test('for a group does not cover a read that has become a change', async () => {
    const rig = await startOn(startTracker({ tools: [readTool('sync_campaign')] }));
    await rig.bridge.run('tools.setGroupRule', {
      instanceId: rig.instanceId,
      group: 'campaign',
      rule: 'allow',
    });
    expect(await rig.asks('sync_campaign', {})).toBe(false);
    rig.server.tools = [readTool('sync_campaign', { annotations: {} })];
    await rig.bridge.restart();
    rig.client = await rig.bridge.connect();
    await rig.client.request('tools/list');
    expect(await rig.asks('sync_campaign', {})).toBe(true);
  });

  test('for a group covers a tool that is added later, never a deletion, and gives way to a tool’s own', async () => {
    const rig = await startOn(startAmericanTracker());
    const { instanceId } = rig;
    await rig.bridge.run('tools.setGroupRule', { instanceId, group: 'campaign', rule: 'allow' });
    await rig.setRule('campaignEnable', 'ask');
    rig.server.tools.push({ name: 'campaignArchive' }, { name: 'offerArchive' });
    await rig.bridge.restart();
    rig.client = await rig.bridge.connect();
    const asked = [];
    for (const name of ['campaignArchive', 'campaignDelete', 'campaignEnable', 'offerArchive'])
      asked.push(await rig.asks(name, { campaignId: 'c-1' }));
    expect(asked).toEqual([false, true, true, true]);
    await rig.bridge.run('tools.setGroupRule', { instanceId, group: 'campaign', rule: 'block' });
    expect(outcomeOf(await rig.call('campaignArchive', { campaignId: 'c-1' }))).toBe('blocked');
  });
});

describe('a missed request', () => {
  async function missed(...calls) {
    const rig = await startOn();
    await rig.bridge.run('preferences.set', { deadlineSeconds: 1 });
    rig.person.onApproval = stayAway;
    await Promise.all(calls.map((call) => rig.call(...call)));
    await rig.bridge.run('preferences.set', { deadlineSeconds: null });
    return rig;
  }
  const pause = ['pause_campaign', { campaign_id: 9 }];

  test('is never a read, whose answer nobody would be there to take', async () => {
    const rig = await startOn();
    await rig.setRule('list_offers', 'ask');
    await rig.bridge.run('preferences.set', { deadlineSeconds: 1 });
    rig.person.onApproval = stayAway;
    expect([outcomeOf(await rig.call('list_offers', {})), (await rig.state()).missed]).toEqual([
      'expired',
      [],
    ]);
  });

  test('outlives a restart, and Review asks afresh with no host running, and runs it once', async () => {
    const rig = await missed(pause, pause);
    await rig.client.close();
    await rig.bridge.restart();
    const {
      missed: [request, ...others],
    } = await rig.state();
    expect([request, others]).toMatchObject([
      { app: 'Claude Desktop', actions: [{ en: 'Pause campaign “BE Nutra”' }] },
      [],
    ]);
    rig.approve();
    rig.person.approvals.length = 0;
    const results = await Promise.all([1, 2].map(() => rig.bridge.run('missed.review', { id: request.id })));
    expect([
      results[0],
      rig.person.approvals.length,
      rig.server.executions.length,
      (await rig.state()).missed,
    ]).toEqual([{ status: 'done', text: 'Done.' }, 1, 1, []]);
    expect((await rig.bridge.activity())[0]).toMatchObject({
      app: 'Trackily Bridge',
      decision: 'approved',
      outcome: 'ok',
    });
  });

  test('is reviewed as a checklist if it was one, and asks even where a rule would now let it run', async () => {
    const calls = [1, 2].map((id) => budget(id, 1450)).map(([name, args]) => ({ name, arguments: args }));
    const rig = await missed(['trackily_batch', { calls }]);
    await rig.setRule('set_campaign_budget', 'allow');
    rig.approve(() => [1]);
    expect((await rig.history()).missed).toMatchObject([
      { actions: [expect.stringContaining('FR Nutra'), expect.stringContaining('Mutuelle')] },
    ]);
    expect(await rig.bridge.run('missed.review', { id: (await rig.state()).missed[0].id })).toEqual({
      status: 'done',
      text: '1 of 2 actions done.',
    });
    expect([rig.person.approvals.at(-1).layout, rig.server.executions.length]).toEqual(['checklist', 1]);
  });

  test('goes when the same call is answered, or after a day, and a secret in it never reaches the disk', async () => {
    const rig = await missed(pause, [
      'create_webhook',
      { name: 'Hook', url: 'https://a.example/?token=SECRET' },
    ]);
    expect((await rig.state()).missed).toHaveLength(2);
    rig.approve();
    await rig.call(...pause);
    expect((await rig.state()).missed).toHaveLength(1);
    later(24 * 60);
    expect((await rig.state()).missed).toEqual([]);
    await rig.bridge.engine.stop({ deliberate: false });
    expect(readFileSync(join(rig.bridge.profile, 'missed.json'), 'utf8')).not.toContain('SECRET');
  });
});
