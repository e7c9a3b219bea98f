import { expect, test } from 'vitest';
import { startBridge, startBridgeOnSimulator } from '../support/bridge.ts';
import { stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { campagne, startOtherTracker, STOP_LOSS } from './other-tracker.ts';

const LOSING = {
  kind: 'campaign',
  where: [
    { field: 'roi', below: 0 },
    { field: 'spend', above: 100 },
  ],
};
const accept = async () => ({ action: 'accept' });

async function start() {
  const started = await startBridgeOnSimulator();
  const client = await started.bridge.connect();
  return { ...started, client, ask: (args = LOSING) => client.call('trackily_watch', args) };
}

test('the person is asked in their language, and sees what matches now', async () => {
  const { bridge, simulator, person, ask } = await start();
  await bridge.run('preferences.set', { language: 'fr' });
  person.onQuestion = accept;
  const reply = JSON.parse(textOf(await ask()));
  expect(person.questions[0].question.message).toMatch(
    /Chaque campagne\u00a0: ROI en dessous de 0 et dépense au-dessus de 100\n[^]*14 campagnes sur 24\n• US VPN streaming \(ROI −43, dépense 1\s193\)/,
  );
  expect(reply).toMatchObject({
    watch: 'any campaign with roi below 0 and spend above 100',
    matching_now: 14,
  });
  expect(await bridge.run('watches.list')).toMatchObject([
    { kind: 'campaign', where: STOP_LOSS, intervalSeconds: 300 },
  ]);
  await expect
    .poll(() => bridge.alerts.at(-1).title.fr)
    .toBe('trackily\u00a0: 14 campagnes perdent de l’argent');
  expect(simulator.executions).toEqual([]);
  expect(await bridge.activity()).toMatchObject([
    { tool: 'trackily_watch', decision: 'approved', outcome: 'ok' },
  ]);

  expect(textOf(await ask({ ...LOSING, where: LOSING.where.toReversed() }))).toContain(
    'already has this watch',
  );
  expect(person.questions).toHaveLength(1);
});

test('nothing is added if the person declines, or pauses while the dialog is open', async () => {
  const { bridge, person, ask } = await start();
  expect(outcomeOf(await ask())).toBe('declined');
  expect(await bridge.activity()).toMatchObject([{ decision: 'declined', outcome: 'declined' }]);
  person.onQuestion = stayAway;
  const waiting = ask();
  await expect.poll(() => person.questions).toHaveLength(2);
  await bridge.run('pause', { paused: true });
  expect([outcomeOf(await waiting), outcomeOf(await ask())]).toEqual(['blocked', 'blocked']);
  expect(await bridge.run('watches.list')).toEqual([]);
});

test('it is offered in Read only, since a watch changes nothing in the tracker', async () => {
  const { bridge, instance, person, client, ask } = await start();
  await bridge.run('instances.setMode', { instanceId: instance.id, mode: 'read-only' });
  person.onQuestion = accept;
  const { tools } = (await client.request('tools/list')).result;
  expect(tools.find(({ name }) => name === 'trackily_watch').annotations).toEqual({
    readOnlyHint: false,
    destructiveHint: false,
  });
  expect(textOf(await ask())).toContain('the watch is added');
});

test('a model’s usual names are matched to the tracker’s own, and arguments sent as text are read', async () => {
  const bridge = await startBridge();
  await bridge.add(await startOtherTracker([campagne(1, 'A', -5, 200)]));
  bridge.person.onQuestion = accept;
  const where = JSON.stringify([
    { field: 'ROI', below: '0', above: -50 },
    { field: 'dépense', above: 100, below: null },
  ]);
  await (await bridge.connect()).call('trackily_watch', { kind: 'Campagnes', where, skip_paused: true });
  expect(await bridge.run('watches.list')).toMatchObject([
    {
      skipPaused: true,
      where: [
        { field: 'mesures.rentabilite', side: 'above', limit: -50 },
        { field: 'mesures.rentabilite', side: 'below', limit: 0 },
        { field: 'mesures.cout_total', side: 'above', limit: 100 },
      ],
    },
  ]);
});

test('wrong arguments get their cause, and nobody is asked', async () => {
  const { person, ask } = await start();
  const on = (...where) => ({ kind: 'campaign', where });
  for (const [args, cause] of [
    [{}, 'Give "kind"'],
    [on(), '1 to 3 conditions'],
    [on(...LOSING.where, ...LOSING.where), '1 to 3 conditions'],
    [on({ field: 'roi' }), 'Condition 1 must have'],
    [on(LOSING.where[0], { field: 'spend', above: '1,500' }), 'Condition 2 must have'],
    [on({ field: 'roi', below: 0, equals: 3 }), 'Condition 1 must have'],
    [{ ...LOSING, campaign_id: 3 }, 'no argument "campaign_id"'],
    [{ ...LOSING, kind: 'banana' }, 'Its kinds are: campaign, offer'],
    [on({ field: 'karma', below: 0 }), 'The fields are: daily_budget'],
    [on({ field: 'roi', below: 0, above: 10 }), 'can never be both'],
  ]) {
    const reply = await ask(args);
    expect([reply.result.isError, textOf(reply)]).toEqual([true, expect.stringContaining(cause)]);
  }
  expect(person.questions).toEqual([]);
});

test('a tracker that is down is reported as such', async () => {
  const { simulator, ask } = await start();
  await simulator.stop();
  expect(outcomeOf(await ask())).toBe('unreachable');
});
