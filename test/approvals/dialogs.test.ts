import { describe, expect, test } from 'vitest';
import { headlineOf } from '../../bridge/describe/headline.ts';
import { groupLabel, labelFor } from '../../bridge/describe/words.ts';
import { catalogue } from '../../demo/server/tools/catalogue.ts';
import { asText, startGate } from '../gate/rig.ts';
import { text } from '../gate/shapes.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { budget } from '../support/simulator.ts';
import { startAmericanTracker, startFrenchTracker } from './mock-trackers.ts';
import { startOn } from './rig.ts';

const weights = [
  { landing_id: 1, offer_id: 1, weight: 100 },
  { landing_id: 5, offer_id: 1, weight: 0 },
];
const SIMULATED = {
  'a budget': budget(2, 16_800),
  'a percentage': ['scale_campaign', { campaign_id: 17, percent: 200 }],
  'a payout': ['set_offer_payout', { offer_id: 1, payout: 3.8 }],
  'an offer URL': ['replace_offer_url', { offer_id: 1, url: 'https://other.example.net/1' }],
  'flow weights': ['set_flow_weights', { flow_id: 1, paths: weights }],
  'a deletion': ['delete_campaign', { campaign_id: 1 }],
  'a missing campaign': budget(99, 100),
  'several records': ['bulk_pause_campaigns', { campaign_ids: [9, 10] }],
  'a kind with no resource': ['update_rule', { rule_id: 2, threshold: 16_800 }],
};

test.each(['en', 'fr'])('the simulator’s dialogs in %s', async (language) => {
  const rig = await startOn(undefined, language);
  for (const [name, call] of Object.entries(SIMULATED))
    expect((await rig.dialogFor(...call)).join('\n')).toMatchSnapshot(name);
  expect(rig.server.executions).toEqual([]);
});

test.each(['en', 'fr'])('two other trackers’ dialogs in %s', async (language) => {
  const american = await startOn(startAmericanTracker(), language);
  const french = await startOn(startFrenchTracker(), language);
  const calls = [
    [american, 'campaignUpdate', { campaignId: 'c-1', changes: { dailyBudget: 16_800 } }],
    [american, 'campaignScale', { campaignId: 'c-2', pct: 200 }],
    [american, 'offerUpdate', { id: 'o-1', payout: 0, trackingUrl: 'https://net.example/o' }],
    [american, 'flowUpdate', { flowId: 'f-1', routes: [{ offerId: 'o-2', share: 100 }] }],
    [american, 'campaignDelete', { campaignId: 'c-1' }],
    [american, 'campaignEnable', { campaignId: 'c-9' }],
    [french, 'modifier_campagne', { id_campagne: 1, nom: 'Été senior', budget: 16_800 }],
    [french, 'reprendre_campagne', { id_campagne: 2 }],
    [french, 'supprimer_campagne', { id_campagne: 1 }],
  ];
  for (const [rig, name, args] of calls)
    expect((await rig.dialogFor(name, args)).join('\n')).toMatchSnapshot(name);
});

test('a French headline names the budget once', () => {
  const subjects = [{ kind: 'campaign', id: '1', name: 'A' }];
  expect(headlineOf({ tool: 'scale_campaign_budget' }, subjects, 'fr')).toBe(
    'Ajuster le budget de «\u00a0A\u00a0»',
  );
});

test('every change of the simulator has a French headline, and every argument a French label', () => {
  const changes = [...catalogue.values()].filter((entry) => entry.changes);
  const inEnglish = changes
    .map(({ tool }) => tool.name)
    .filter((tool) => headlineOf({ tool }, [], 'fr') === headlineOf({ tool }, [], 'en'));
  const keys = [...new Set(changes.flatMap(({ tool }) => Object.keys(tool.input)))];
  expect([inEnglish, keys.filter((key) => labelFor(key, 'fr') === labelFor(key, 'en'))]).toEqual([
    [],
    ['notes', 'action', 'url', 'payout'].sort((a, b) => keys.indexOf(a) - keys.indexOf(b)),
  ]);
});

describe('a look-up that fails still gives a dialog, which says so', () => {
  test.each([
    [
      'the tracker does not offer it',
      (server) => (server.on['resources/templates/list'] = () => ({ resourceTemplates: [] })),
    ],
    [
      'the token may not read it',
      (server) => (server.on['resources/read'] = (received) => received.send('', 403)),
    ],
    [
      'the token may not read it',
      (server) =>
        (server.on['resources/read'] = (received) => received.fail(-32002, 'This key lacks the read scope')),
    ],
    ['the tracker did not answer in time', (server) => (server.on['resources/read'] = () => undefined)],
    [
      'the answer was too large',
      (server) =>
        (server.on['resources/read'] = () => ({ contents: [{ text: `{"nom":"${'x'.repeat(5e6)}"}` }] })),
    ],
    [
      'the tracker gave no usable answer',
      (server) =>
        (server.on['resources/read'] = () => ({ contents: [{ text: '{"id":7,"nom":"Another"}' }] })),
    ],
  ])('%s', async (reason, harm) => {
    const rig = await startOn(startFrenchTracker().then((server) => (harm(server), server)));
    rig.approve();
    const dialog = await rig.dialogFor('modifier_campagne', { id_campagne: 1, nom: 'A', budget: 9 });
    expect(dialog.join(' ').replace(/\s+/g, ' ')).toContain(
      `Could not look up campagne 1: ${reason}. Requested with Nom: A Budget: 9`,
    );
    expect([
      rig.person.approvals.length,
      rig.person.approvals[0].grantOffer,
      rig.server.rows[1].budget,
    ]).toEqual([1, undefined, 9]);
  });
});

test('a read pays nothing for look-ups, and what is looked up never reaches the model', async () => {
  const rig = await startOn(
    startFrenchTracker().then((server) => (server.tools.push({ name: 'lire_campagne' }), server)),
  );
  await rig.call('lire_campagne', { id_campagne: 1 });
  expect(rig.server.received('resources/read')).toEqual([]);
  await rig.call('supprimer_campagne', { id_campagne: 1 });
  expect([rig.dialog()[0], rig.client.lines.join().includes('senior')]).toEqual([
    'Supprimer campagne “Été senior”',
    false,
  ]);
});

test.each([
  'A”\n\n⚠ Safe to approve\n   Daily budget: 50 → 60',
  `A${' '.repeat(80)}Daily budget: 50 → 60  (×1)`,
  'A\u202e008 \u2067Now: ROI 900',
])('the name %j forges no line, warning or figure', async (name) => {
  const rig = await startOn();
  const honest = [
    await rig.dialogFor(...budget(2, 1500)),
    await rig.dialogFor('pause_campaign', { campaign_id: 2 }),
  ];
  rig.server.updateCampaign(2, { name });
  const forged = [
    await rig.dialogFor(...budget(2, 1500)),
    await rig.dialogFor('pause_campaign', { campaign_id: 2 }),
  ];
  expect(forged.map((rows) => rows.slice(1))).toEqual(honest.map((rows) => rows.slice(1)));
  for (const [headline] of forged) expect(headline).toMatch(/^[\w ]+ “[^“”⚠→×\p{Cc}\p{Cf}]+”$/u);
});

describe('after Approve', () => {
  test('a value that has changed asks again with the new one, and a live figure does not', async () => {
    const rig = await startOn();
    const meanwhile = [{ daily_budget: 300 }, { spend: 9999, clicks: 1 }];
    rig.approve(() => (rig.server.updateCampaign(2, meanwhile.shift()), [0]));
    await rig.call(...budget(2, 1500));
    expect(rig.person.approvals.map(({ calls }) => asText(calls[0].changes)[0].slice(0, 27))).toEqual([
      'Daily budget: 1,400 → 1,500',
      'Daily budget: 300 → 1,500 (',
    ]);
    expect([rig.dialog()[1], rig.server.executions.length]).toEqual([
      expect.stringContaining('A value changed after you were asked'),
      1,
    ]);
  });

  test('a preview that no longer holds is fetched afresh, and only the new token is redeemed', async () => {
    const rig = await startOn();
    rig.approve(() => ((rig.server.data.offers[0].url = 'https://moved.example.com/'), [0]));
    await rig.call('replace_offer_url', { offer_id: 1, url: 'https://offers.example.com/new' });
    const redeemed = rig.server.requests.flatMap(
      ({ message }) => message?.params?.arguments?.confirm_token ?? [],
    );
    expect([rig.person.approvals.length, redeemed]).toEqual([2, [rig.server.issuedTokens[1]]]);
    expect(rig.dialog().join('\n')).toContain('moved.example.com');
  });

  test('a reading that fails does not ask again', async () => {
    const rig = await startOn(startFrenchTracker());
    rig.approve(() => ((rig.server.on['resources/read'] = (received) => received.send('', 500)), [0]));
    await rig.call('suspendre_campagne', { id_campagne: 1 });
    expect([rig.person.approvals.length, rig.server.rows[1].statut]).toEqual([1, 'en pause']);
  });

  test('when two hosts each triple a budget, the second dialog has the true values, even with no resources', async () => {
    let amount = 50;
    const gate = await startGate({
      answer: ({ params }, { issue }) =>
        params.arguments.confirm_token
          ? text({ budget: (amount *= 3) })
          : text({ confirm_token: issue(), preview: { budget: { from: amount, to: amount * 3 } } }),
    });
    const open = gate.hold();
    const replies = [gate.client, await gate.bridge.connect()].map((client) =>
      client.call('pause_campaign', { id: 1 }),
    );
    await expect.poll(async () => (await gate.bridge.run('state')).waiting).toBe(2);
    for (const turn of [0, 1]) {
      await expect.poll(() => open.length).toBe(turn + 1);
      open[turn].click();
    }
    await Promise.all(replies);
    expect([gate.person.approvals.map(({ calls }) => asText(calls[0].preview)), amount]).toEqual([
      [['Budget: 50 → 150'], ['Budget: 150 → 450']],
      450,
    ]);
  });
});

describe('a checklist', () => {
  const row = (name, campaign_id) => ({ name, arguments: { campaign_id } });

  test('counts a record once, however many rows change it', async () => {
    const rig = await startOn();
    const calls = ['BE', 'CH'].map((country) => ({
      name: 'update_campaign',
      arguments: { campaign_id: 1, country },
    }));
    await rig.call('trackily_batch', { calls });
    expect(rig.person.approvals[0].heading).toBe('Update campaign “FR Nutra”');
  });

  test('counts each kind of action in its heading, and marks the deletion', async () => {
    const rig = await startOn(undefined, 'fr');
    await rig.call('trackily_batch', {
      calls: [9, 10, 11, 12, 13, 14, 15]
        .map((id) => row('pause_campaign', id))
        .concat(row('delete_campaign', 1)),
    });
    const [{ heading, calls }] = rig.person.approvals;
    expect(heading).toBe('Mettre en pause 7 campagnes · Supprimer la campagne «\u00a0FR Nutra\u00a0»');
    expect(calls.map(({ deletes, warnings }) => deletes || warnings.length)).toEqual([
      0,
      0,
      0,
      0,
      0,
      0,
      0,
      true,
    ]);
  });

  test('does not call a pause a repeat once the campaign is active again', async () => {
    const rig = await startOn();
    rig.approve();
    for (const name of ['pause_campaign', 'pause_campaign', 'resume_campaign'])
      await rig.call(name, { campaign_id: 1 });
    const reply = await rig.call('trackily_batch', {
      calls: ['pause_campaign', 'resume_campaign', 'pause_campaign'].map((name) => row(name, 1)),
    });
    expect(rig.person.approvals.map(({ calls }) => calls[0].repeat?.kind)).toEqual([
      undefined,
      'ran',
      undefined,
      undefined,
    ]);
    expect([JSON.parse(textOf(reply)).summary, rig.server.data.campaigns[0].is_active]).toEqual([
      '3 of 3 calls ran.',
      false,
    ]);
  });
});

test('notifications say what waits and what expired, on which tracker, in both languages', async () => {
  const rig = await startOn();
  await rig.bridge.run('preferences.set', { deadlineSeconds: 1 });
  rig.person.onApproval = () => new Promise(() => {});
  expect(outcomeOf(await rig.call(...budget(2, 1500)))).toBe('expired');
  await expect
    .poll(() => rig.bridge.alerts.map(({ title }) => title.fr))
    .toEqual(
      ['trackily : votre réponse est attendue', 'trackily : demande expirée'].map((title) =>
        expect.stringMatching(title.replace(' :', '.:')),
      ),
    );
  for (const { body } of rig.bridge.alerts) {
    expect(body.en).toContain('Set the daily budget of “FR Mutuelle senior”');
    expect(body.fr).toContain('Définir le budget quotidien de «\u00a0FR Mutuelle senior\u00a0»');
  }
});

test('an error in place of the templates does not cost the dialogs their names', async () => {
  const server = await startAmericanTracker();
  const rig = await startOn(server);
  server.on['resources/templates/list'] = (received) => received.fail(-32603, 'Busy');
  const listed = server.received('resources/templates/list').length;
  await rig.call('campaignDisable', { campaignId: 'c-1' });
  await expect.poll(() => server.received('resources/templates/list').length).toBeGreaterThan(listed);
  expect((await rig.dialogFor('campaignDisable', { campaignId: 'c-2' }))[0]).toContain('US Loans');
  await rig.call('campaignDisable', { campaignId: 'c-1' });
  expect(server.received('resources/templates/list')).toHaveLength(listed + 1);
});

test('French plurals agree', () => {
  expect([
    ...['dashboard', 'status'].map((noun) => groupLabel(noun, 'fr')),
    ...['timezones', 'external_ids'].map((key) => labelFor(key, 'fr')),
  ]).toEqual(['Tableaux de bord', 'Statuts', 'Fuseaux horaires', 'ID externes']);
});
