import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startAmericanTracker, startFrenchTracker } from '../approvals/mock-trackers.ts';
import { startOn } from '../approvals/rig.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { budget, campaignsLike } from '../support/simulator.ts';

const batchOf = (calls) => [
  'trackily_batch',
  { calls: calls.map(([name, args]) => ({ name, arguments: args })) },
];
const dataOf = ({ server }) => structuredClone(server.rows ?? server.data);
const rows = async (rig, filter = {}) => {
  await rig.history();
  return (await rig.bridge.run('activity.query', { filter: { kind: 'changes', ...filter }, limit: 500 }))
    .entries;
};
async function undoLast(rig) {
  const [{ id, batch }] = (await rig.history()).changes;
  return rig.call('trackily_undo', { id: batch ?? id });
}
async function approving(starting?, language?) {
  const rig = await startOn(starting, language);
  rig.approve();
  return rig;
}

test.each([
  ['a budget', undefined, budget(2, 16_800), ['set_campaign_budget']],
  [
    'a rename',
    undefined,
    ['update_campaign', { campaign_id: 2, name: 'Été', notes: 'New' }],
    ['update_campaign'],
  ],
  ['a percentage', undefined, ['scale_campaign', { campaign_id: 2, percent: 200 }], ['update_campaign']],
  [
    'an offer URL',
    undefined,
    ['replace_offer_url', { offer_id: 1, url: 'https://other.example.net/' }],
    ['replace_offer_url'],
  ],
  [
    'flow weights',
    undefined,
    ['set_flow_weights', { flow_id: 1, paths: [{ landing_id: 1, offer_id: 1, weight: 100 }] }],
    ['set_flow_weights'],
  ],
  ['a pause', undefined, ['pause_campaign', { campaign_id: 9 }], ['resume_campaign']],
  [
    'a bulk pause',
    undefined,
    ['bulk_pause_campaigns', { campaign_ids: [9, 10, 23] }],
    ['resume_campaign', 'resume_campaign'],
  ],
  [
    'a batch of 14',
    undefined,
    batchOf(Array.from({ length: 14 }, (_, at) => ['pause_campaign', { campaign_id: 9 + at }])),
    Array(14).fill('resume_campaign'),
  ],
  [
    'a batch that sets one budget twice',
    undefined,
    batchOf([budget(2, 100), budget(2, 200), budget(3, 5)]),
    Array(2).fill('set_campaign_budget'),
  ],
  [
    'a patch in dollars',
    startAmericanTracker,
    ['campaignUpdate', { campaignId: 'c-1', changes: { dailyBudget: 16_800 } }],
    ['campaignUpdate'],
  ],
  [
    'a link and a payout',
    startAmericanTracker,
    ['offerUpdate', { id: 'o-1', payout: 0, trackingUrl: 'https://x.example/' }],
    ['offerUpdate'],
  ],
  [
    'routes',
    startAmericanTracker,
    ['flowUpdate', { flowId: 'f-1', routes: [{ offerId: 'o-2', share: 100 }] }],
    ['flowUpdate'],
  ],
  ['a disabling', startAmericanTracker, ['campaignDisable', { campaignId: 'c-1' }], ['campaignEnable']],
  [
    'a budget in euros',
    startFrenchTracker,
    ['modifier_campagne', { id_campagne: 1, nom: 'Été senior', budget: 9 }],
    ['modifier_campagne'],
  ],
  ['a suspension', startFrenchTracker, ['suspendre_campagne', { id_campagne: 1 }], ['reprendre_campagne']],
])('trackily_undo puts back %s, after one prompt', async (_, start, call, tools) => {
  const rig = await approving(start?.());
  const before = dataOf(rig);
  await rig.call(...call);
  expect(dataOf(rig)).not.toEqual(before);
  rig.person.approvals.length = 0;
  expect(JSON.parse(textOf(await undoLast(rig)))).toMatchObject({ undone: true });
  expect(dataOf(rig)).toEqual(before);
  expect(rig.person.approvals.map(({ calls }) => calls.map(({ tool }) => tool))).toEqual([tools]);
  expect((await rig.history()).changes.at(-1)).toMatchObject({ undone: true, can_undo: false });
});

test('a batch is undone in reverse order, and only its ticked rows count as undone', async () => {
  const rig = await approving();
  await rig.call(...batchOf([1, 2, 3].map((id) => budget(id, 7))));
  rig.approve(() => [0, 2]);
  const { undone, message } = JSON.parse(textOf(await undoLast(rig)));
  expect(rig.server.executions.slice(3).map((call) => call.arguments.campaign_id)).toEqual([3, 1]);
  expect([undone, message]).toEqual([
    false,
    '2 campaigns are back as they were. Nothing was undone for campaign “FR Mutuelle senior”.',
  ]);
});

test('an undo is not called complete where a record’s earlier values were never read', async () => {
  const rig = await approving(startAmericanTracker(), 'fr');
  const read = rig.server.on['resources/read'];
  rig.server.on['resources/read'] = (received) =>
    received.params.uri.endsWith('c-2') ? received.fail(-32603, 'Busy') : read(received);
  await rig.call(...batchOf(['c-1', 'c-2'].map((campaignId) => ['campaignDisable', { campaignId }])));
  const [{ batch }] = (await rig.history()).changes;
  const { status, text } = await rig.bridge.run('activity.undo', { id: batch });
  expect([status, rig.server.rows['c-1'].status, rig.server.rows['c-2'].status]).toEqual([
    'needs-attention',
    'active',
    'paused',
  ]);
  expect(text).toContain('Le reste n’a pas été rétabli');
});

test('a change to more fields than the log keeps is not called undone', async () => {
  const rig = await approving(startAmericanTracker());
  const options = (value) =>
    Object.fromEntries(Array.from({ length: 45 }, (_, at) => [`option${at}`, value]));
  Object.assign(rig.server.rows['c-1'], options('a'));
  await rig.call('campaignUpdate', { campaignId: 'c-1', changes: options('b') });
  expect(JSON.parse(textOf(await undoLast(rig)))).toMatchObject({
    undone: false,
    message: expect.stringContaining('The rest was not undone'),
  });
});

test('a change to more records than the log keeps is not marked as undone', async () => {
  const rig = await approving();
  rig.server.data.campaigns = campaignsLike([rig.server.data.campaigns[0]], 32);
  await rig.call('bulk_pause_campaigns', { campaign_ids: rig.server.data.campaigns.map(({ id }) => id) });
  const { undone } = JSON.parse(textOf(await undoLast(rig)));
  expect([undone, rig.server.data.campaigns.filter(({ is_active }) => !is_active).length]).toEqual([
    false,
    2,
  ]);
  expect((await rows(rig)).at(-1).undone).toBeUndefined();
});

test('an undo reads nothing during Pause', async () => {
  const server = await startAmericanTracker();
  const rig = await approving(server);
  await rig.call('campaignDisable', { campaignId: 'c-1' });
  await rig.history();
  await rig.bridge.run('pause', { paused: true });
  const [{ id }] = await rig.bridge.activity().then((all) => all.filter(({ records }) => records));
  const reads = server.received('resources/read').length;
  expect(outcomeOf(await rig.call('trackily_undo', { id }))).toBe('blocked');
  expect(server.received('resources/read')).toHaveLength(reads);
});

test('an undo never sends a value that the log has shortened', async () => {
  const rig = await approving(startAmericanTracker());
  await rig.call('offerEdit', { id: 'o-1', title: 'Keto 2', html: '<p>Keto</p>'.repeat(2000) });
  expect(textOf(await undoLast(rig))).toContain('Earlier values: Title: Keto');
  expect(rig.server.received('tools/call')).toHaveLength(1);
});

test('an undo asks whatever the rules allow, and says that the value has changed since', async () => {
  const rig = await approving();
  await rig.setRule('set_campaign_budget', 'allow', { limit: null });
  await rig.call(...budget(2, 1500));
  await rig.history();
  rig.server.updateCampaign(2, { daily_budget: 900 });
  rig.approve(() => []);
  expect(outcomeOf(await undoLast(rig))).toBe('declined');
  expect(rig.dialog().slice(1, 3)).toEqual([
    '⚠ Daily budget was changed again since. Undoing overwrites that too.',
    '   Daily budget: 900 → 1,400  (+55.6 %)',
  ]);
});

test('an undo that the server ignores, or that no tool can make, gives the earlier values instead', async () => {
  const rig = await approving(startAmericanTracker());
  await rig.call('campaignScale', { campaignId: 'c-1', pct: 100 });
  expect((await rig.history()).changes[0].can_undo).toBe(false);
  expect(textOf(await undoLast(rig))).toContain(
    'No tool of this tracker can put campaign “US Sweeps” back. Earlier values: Daily budget: $1,400.00',
  );

  await rig.call('campaignDisable', { campaignId: 'c-1' });
  rig.server.on['tools/call'] = rig.server.standard;
  expect(JSON.parse(textOf(await undoLast(rig)))).toEqual({
    undone: false,
    message: 'The undo ran, but campaign “US Sweeps” is not back as it was. Earlier values: Status: active',
  });
});

test('another currency is a change, and the same amount in another form is none', async () => {
  const rig = await approving(startAmericanTracker());
  rig.server.rows['o-1'].payout = '20 USD';
  await rig.call('offerUpdate', { id: 'o-1', payout: '20 EUR' });
  expect(rig.dialog().join('\n')).toContain('20 USD → 20 EUR');
  await rig.call('offerUpdate', { id: 'o-1', payout: '20,00 €' });
  expect((await rig.history()).changes.map(({ records }) => records[0].changes)).toEqual([
    [],
    [{ field: 'payout', before: '20 USD', after: '20 EUR' }],
  ]);
});

test('a deleted record is kept whole and offers no undo, and no secret of a record is kept', async () => {
  const rig = await approving();
  const campaign = {
    ...rig.server.updateCampaign(11, { api_key: 'SECRET' }),
    ...rig.server.data.campaigns[10],
  };
  await rig.call('delete_campaign', { campaign_id: 11 });
  const [row] = await rows(rig);
  expect([row.sentence, row.canUndo, JSON.parse(row.records[0].whole)]).toEqual([
    'Delete campaign “IT Nutra push”',
    false,
    { ...campaign, api_key: '[hidden]' },
  ]);
  expect(textOf(await undoLast(rig))).toContain('A deletion cannot be undone');
});

test('an update that gives null for a deleting switch asks, and stays an update that can be undone', async () => {
  const rig = await approving(startAmericanTracker());
  await rig.call('offerUpdate', { id: 'o-1', payout: 40, deleteClicks: null });
  const [{ calls, grantOffer }] = rig.person.approvals;
  expect([calls[0].deletes, grantOffer]).toEqual([false, undefined]);
  expect(JSON.parse(textOf(await undoLast(rig))).undone).toBe(true);
});

test('the reading after a change does not delay its reply, and live figures are not its doing', async () => {
  const rig = await approving(startFrenchTracker());
  const [read, held] = [rig.server.on['resources/read'], []];
  rig.server.on['resources/read'] = (received) =>
    rig.server.received('tools/call').length > 0 ? void held.push(received) : read(received);
  await rig.call('suspendre_campagne', { id_campagne: 1 });
  await expect.poll(() => held.length).toBe(1);
  rig.server.rows[1].depense = 5000;
  held[0].reply(read(held[0]));
  expect((await rig.history()).changes[0].records).toEqual([
    {
      kind: 'campagne',
      id: '1',
      name: 'Été senior',
      changes: [{ field: 'statut', before: 'actif', after: 'en pause' }],
    },
  ]);
});

test('a change that ends after the address was edited is not read back from the new one', async () => {
  const rig = await approving(startFrenchTracker());
  const [moved, call, held] = [await startFrenchTracker(), rig.server.on['tools/call'], []];
  moved.rows[1].budget = 7;
  rig.server.on['tools/call'] = (received) => void held.push(received);
  const reply = rig.call('modifier_campagne', { id_campagne: 1, nom: 'Été senior', budget: 1500 });
  await expect.poll(() => held).toHaveLength(1);
  await rig.bridge.run('instances.setAddress', {
    instanceId: rig.instanceId,
    address: moved.url,
    token: moved.token,
  });
  held[0].reply(call(held[0]));
  await reply;
  expect((await rows(rig))[0].records).toMatchObject([
    { changes: [{ path: ['budget'], after: '1500' }], unverified: true },
  ]);
});

test('one tracker’s model can neither list nor undo another’s changes', async () => {
  const rig = await approving();
  await rig.call(...budget(2, 5));
  const [{ id }] = (await rig.history()).changes;
  await rig.bridge.add(await startFrenchTracker(), { name: 'other' });
  rig.client = rig.bridge.launch('legacy', 'other');
  await rig.client.open();
  expect([(await rig.history()).changes, textOf(await rig.call('trackily_undo', { id }))]).toEqual([
    [],
    expect.stringContaining('No change has this id'),
  ]);
});

test(
  'random changes undone in reverse restore the data, or say plainly that they could not',
  { timeout: 120_000 },
  async () => {
    const rig = await approving();
    const id = fc.integer({ min: 1, max: 3 });
    const amount = fc.integer({ min: 0, max: 3000 });
    const change = fc.oneof(
      fc.tuple(id, amount).map((values) => budget(...values)),
      fc
        .tuple(id, fc.constantFrom(-50, 10, 200))
        .map(([campaign_id, percent]) => ['scale_campaign', { campaign_id, percent }]),
      fc
        .tuple(fc.constantFrom('pause_campaign', 'resume_campaign', 'reset_campaign_stats'), id)
        .map(([name, campaign_id]) => [name, { campaign_id }]),
      fc
        .tuple(id, fc.constantFrom('A', 'Été', '1.50'))
        .map(([campaign_id, name]) => ['update_campaign', { campaign_id, name }]),
    );
    const step = fc.oneof(
      { weight: 5, arbitrary: change },
      fc.array(change, { minLength: 2, maxLength: 4 }).map(batchOf),
      fc.tuple(id, amount).map((values) => ['outside', values]),
    );
    const settings = () =>
      rig.server.data.campaigns
        .slice(0, 3)
        .map(({ name, is_active, daily_budget }) => ({ name, is_active, daily_budget }));
    const seen = { undone: 0, refused: 0, warned: 0 };

    for (const steps of fc.sample(fc.array(step, { minLength: 2, maxLength: 6 }), {
      seed: 13,
      numRuns: 30,
    })) {
      const done = [];
      rig.approve();
      for (const [name, args] of steps) {
        const before = settings();
        if (name === 'outside') rig.server.updateCampaign(args[0], { daily_budget: args[1] + 0.5 });
        else await rig.call(name, args);
        const [last] = (await rig.history()).changes;
        if (name !== 'outside') done.push({ id: last.batch ?? last.id, before, after: settings() });
      }
      // This person ticks whatever carries no warning about a later change.
      const overwrites = ({ warnings }) =>
        warnings.some((warning) => warning.includes('changed again since'));
      rig.approve(({ calls }) =>
        calls.flatMap((call, at) => (overwrites(call) ? (seen.warned++, []) : [at])),
      );
      for (const { id: change, before, after } of done.toReversed()) {
        const earlier = settings();
        const reply = await rig.call('trackily_undo', { id: change });
        const undone = !reply.result.isError;
        seen[undone ? 'undone' : 'refused']++;
        for (const [at, now] of settings().entries()) {
          for (const field of Object.keys(now)) {
            const [original, changedTo, found] = [before, after, earlier].map((each) => each[at][field]);
            const possible = original === changedTo ? [found] : undone ? [original] : [found, original];
            // A value that has moved since the change must be left as it was found.
            const allowed = possible.filter((value) => found === changedTo || value === found);
            expect(allowed, `${JSON.stringify(steps)} ${textOf(reply)}`).toContain(now[field]);
          }
        }
      }
    }
    expect([seen.undone > 30, seen.refused > 5, seen.warned > 0]).toEqual([true, true, true]);
  },
);

describe('Activity', () => {
  async function lived(language) {
    const rig = await approving(undefined, language);
    await rig.call('update_campaign', { campaign_id: 3, name: 'BE Solaire' });
    await rig.call(...budget(1, 16_800));
    await rig.call('pause_campaign', { campaign_id: 9 });
    await rig.call('delete_campaign', { campaign_id: 11 });
    await rig.call(...budget(99, 5));
    for (let count = 0; count < 60; count++) await rig.call('list_campaigns', { limit: 1 });
    return rig;
  }
  const sentences = async (rig, filter) =>
    (await rows(rig, filter)).map(({ sentence }) => sentence.replace(/[\u00a0\u202f]/g, ' '));

  test('tells changes in sentences, filters them by effect, and gives a failure’s reason', async () => {
    const rig = await lived('en');
    expect(await sentences(rig, { effect: 'changed' })).toEqual([
      'Delete campaign “IT Nutra push”',
      'Pause campaign “BE Nutra”',
      'FR Nutra: daily budget 1,500 → 16,800',
      'BE Panneaux solaires: name BE Panneaux solaires → BE Solaire',
    ]);
    expect([await sentences(rig, { effect: 'money' }), await sentences(rig, { effect: 'deleted' })]).toEqual([
      ['FR Nutra: daily budget 1,500 → 16,800'],
      ['Delete campaign “IT Nutra push”'],
    ]);
    expect(await rows(rig, { effect: 'not-done' })).toMatchObject([
      { outcome: 'error', reason: 'No campaign has the id 99.' },
    ]);
    expect(await rows(rig, { since: Date.now() + 1000 })).toEqual([]);
  });

  test('finds a deleted campaign’s name, and any text of a row as it is shown', async () => {
    const rig = await lived('fr');
    const found = async (search) => (await rows(rig, { search })).map(({ tool }) => tool);
    expect(await found('nutra PUSH')).toEqual(['delete_campaign']);
    for (const sentence of await sentences(rig, {})) expect(await found(sentence), sentence).toHaveLength(1);
    expect([
      await found('supprimer campagnes'),
      await found('16 800, approuve'),
      await found('echec'),
    ]).toEqual([['delete_campaign'], ['set_campaign_budget'], ['set_campaign_budget']]);
  });

  test('repeats no row on an older page while calls arrive, and exports names and values', async () => {
    const rig = await lived('en');
    const page = (after?) =>
      rig.bridge.run('activity.query', { filter: { kind: 'reads' }, limit: 50, after });
    const first = await page();
    for (let count = 0; count < 5; count++) await rig.call('list_offers', {});
    const ids = [...first.entries, ...(await page(first.entries.at(-1))).entries].map(({ id }) => id);
    expect([ids.length, new Set(ids).size]).toEqual([60, 60]);

    const exported = async (format, encoding) =>
      readFileSync(
        await rig.bridge.run('activity.export', { filter: { kind: 'changes', effect: 'money' }, format }),
        encoding,
      );
    expect(await exported('csv', 'utf16le')).toContain(
      '"FR Nutra"\t"daily_budget=1500"\t"daily_budget=16800"',
    );
    expect(JSON.parse(await exported('jsonl', 'utf8')).records).toEqual([
      {
        kind: 'campaign',
        id: '1',
        name: 'FR Nutra',
        changes: [{ path: ['daily_budget'], before: '1500', after: '16800' }],
      },
    ]);
  });

  test('the tray is offered the last change, after a restart too, until it is undone', async () => {
    const rig = await lived('en');
    await rig.bridge.restart();
    const { lastChange } = await rig.state();
    expect(lastChange.sentence).toBe('Pause campaign “BE Nutra”');
    expect(await rig.bridge.run('activity.undo', { id: lastChange.id })).toEqual({
      status: 'done',
      text: 'Campaign “BE Nutra” is back as it was.',
    });
    expect((await rig.state()).lastChange.sentence).toContain('FR Nutra');
  });
});
