import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { startGate, TOOLS } from './rig.ts';
import { text, tool } from './shapes.ts';

/** What one call met, the person declining. */
async function treatment(gate, name, args = {}, client = gate.client) {
  const [ran, prompts] = [gate.ran.length, gate.person.approvals.length];
  const outcome = outcomeOf(await client.call(name, args));
  const effects = [outcome, gate.ran.length - ran, gate.person.approvals.length - prompts].join();
  return { ',1,0': 'runs', 'declined,0,1': 'asks', 'blocked,0,0': 'blocked' }[effects] ?? effects;
}
const stateOf = async (gate) => (await gate.bridge.run('state')).instances[0];

// In the order: two-step, destructive, read, costly, change.
test.each([
  ['standard', 'default', 'asks asks runs asks asks'],
  ['standard', 'allow', 'asks asks runs runs runs'],
  ['standard', 'ask', 'asks asks asks asks asks'],
  ['standard', 'block', 'blocked blocked blocked blocked blocked'],
  ['ask-every-change', 'default', 'asks asks runs asks asks'],
  ['ask-every-change', 'allow', 'asks asks runs runs runs'],
  ['ask-every-change', 'ask', 'asks asks asks asks asks'],
  ['ask-every-change', 'block', 'blocked blocked blocked blocked blocked'],
  ['read-only', 'default', 'blocked blocked runs blocked blocked'],
  ['read-only', 'allow', 'blocked blocked runs blocked blocked'],
  ['read-only', 'ask', 'blocked blocked asks blocked blocked'],
  ['read-only', 'block', 'blocked blocked blocked blocked blocked'],
])('in %s mode with the rule %s, the five classes: %s', async (mode, rule, expected) => {
  const gate = await startGate();
  const names = Object.values(TOOLS).map(({ name }) => name);
  await gate.setMode(mode);
  await gate.bridge.run('tools.setRule', { instanceId: gate.instanceId, tools: names, rule, limit: null });
  const met = [];
  for (const name of names) met.push(await treatment(gate, name));
  expect(met.join(' ')).toBe(expected);

  const listed = (await gate.listed()).map(({ name }) => name).filter((name) => names.includes(name));
  expect(listed).toEqual(names.filter((_, position) => met[position] !== 'blocked'));
  const logged = (await gate.bridge.activity()).map((entry) => [entry.toolClass, entry.decision]);
  const decisions = { runs: 'unasked', asks: 'declined', blocked: 'blocked' };
  expect(Object.fromEntries(logged)).toEqual(
    Object.fromEntries(
      Object.keys(TOOLS).map((toolClass, position) => [toolClass, decisions[met[position]]]),
    ),
  );
});

test('an Allow rule on a general tool does not cover a call that touches money or destroys', async () => {
  const gate = await startGate();
  await gate.setRule('update_campaign', 'allow');
  const costly = [
    { dailyBudget: 9 },
    { changes: [{ max_bid: 1 }] },
    { field: 'payout', value: 1 },
    { offer_url: 'x' },
    { cpc: 2 },
    { spend_limit: 0 },
    { id: 1, tope_diario: 900 },
    { link: 'https://other.example' },
    { is_active: true },
    { status: 'active' },
    { changes: '{"daily_budget":900}' },
    { patch: [{ op: 'replace', path: '/daily_budget', value: 900 }] },
    { action: 'delete' },
    { status: 'deleted' },
    { where: 'x; DROP TABLE clicks' },
  ];
  for (const args of costly)
    expect(await treatment(gate, 'update_campaign', args), JSON.stringify(args)).toBe('asks');
  for (const args of [
    { name: 'Low budget' },
    { id: 1, country: 'FR', window_days: 7 },
    { id: 1, is_active: false },
  ])
    expect(await treatment(gate, 'update_campaign', args), JSON.stringify(args)).toBe('runs');
  expect(await treatment(gate, 'list_clicks', { min_budget: 9 })).toBe('runs');
});

test('a tool that is not in the catalogue asks, however harmless its name', async () => {
  expect(await treatment(await startGate(), 'get_hidden')).toBe('asks');
});

test('a challenge from an allowed tool still asks, and one from a read is refused in Read only', async () => {
  const gate = await startGate({ guarded: ['update_campaign', 'list_clicks'] });
  await gate.setRule('update_campaign', 'allow');
  expect(await treatment(gate, 'update_campaign')).toBe('outcome-unknown,0,1');
  await gate.setMode('read-only');
  expect(await treatment(gate, 'list_clicks')).toBe('outcome-unknown,0,0');
  await gate.expectNoLeak();
});

test('a tool that is blocked while its prompt is open does not run', async () => {
  const gate = await startGate();
  gate.approve(() => gate.setRule('pause_campaign', 'block').then(() => [0]));
  expect([outcomeOf(await gate.client.call('pause_campaign')), gate.ran]).toEqual(['blocked', []]);
});

test('pausing closes the prompts and refuses every call until resumed, across a restart', async () => {
  const gate = await startGate();
  const open = gate.hold();
  const waiting = gate.client.call('pause_campaign');
  await expect.poll(() => open.length).toBe(1);
  await gate.bridge.run('pause', { paused: true });
  open[0].click();
  expect(outcomeOf(await waiting)).toBe('blocked');

  await gate.bridge.restart();
  const client = await gate.bridge.connect();
  for (const name of [...Object.values(TOOLS).map((each) => each.name), 'trackily_guide'])
    expect(await treatment(gate, name, {}, client)).toBe('blocked');
  expect(await treatment(gate, 'trackily_batch', { calls: [{ name: 'list_clicks' }] }, client)).toBe(
    'blocked',
  );
  await gate.bridge.run('pause', { paused: false });
  expect(await treatment(gate, 'list_clicks', {}, client)).toBe('runs');
  expect(gate.ran).toHaveLength(1);
});

test('a preview that ran is reported, and the tool is asked about first from then on', async () => {
  const gate = await startGate({ guarded: [] });
  expect(textOf(await gate.client.call('pause_campaign', { id: 1 }))).toContain(
    'without the person’s approval',
  );
  await expect.poll(() => JSON.stringify(gate.bridge.alerts)).toContain('Pause campaign 1');
  await gate.bridge.restart();
  expect(await treatment(gate, 'pause_campaign', { id: 2 }, await gate.bridge.connect())).toBe('asks');
});

test('an alert that is still being gathered is raised at a quit', async () => {
  const gate = await startGate({ guarded: [] });
  await gate.client.call('pause_campaign', { id: 1 });
  expect(await gate.allAlerts()).toMatchObject([{ kind: 'ran-unasked' }]);
});

test('a preview that fails is an ordinary error', async () => {
  const gate = await startGate({ answer: () => text('No campaign 9.', { isError: true }) });
  expect(textOf(await gate.client.call('pause_campaign', { id: 9 }))).toBe('No campaign 9.');
  expect(await gate.allAlerts()).toEqual([]);
});

test('damaged rules are set aside, and mean Read only until a mode is chosen', async () => {
  const gate = await startGate();
  const folder = join(gate.bridge.profile, 'instances', gate.instanceId);
  await gate.bridge.restart(() => writeFileSync(join(folder, 'rules.json'), '{"version":1,"mode":"sta'));
  await (await gate.bridge.connect()).request('tools/list');
  await gate.bridge.restart();
  const client = await gate.bridge.connect();

  expect(await stateOf(gate)).toMatchObject({ mode: 'read-only', rulesNeedReview: true });
  expect(readdirSync(folder).filter((name) => name.includes('damaged'))).toHaveLength(1);
  expect(await treatment(gate, 'update_campaign', {}, client)).toBe('blocked');
  await gate.setMode('standard');
  expect(await treatment(gate, 'update_campaign', { id: 1, name: 'A' }, client)).toBe('runs');
});

describe('after a Trackily update', () => {
  const update = async (gate) => {
    await gate.listed();
    gate.server.tools = [
      tool('pause_campaign'),
      TOOLS.destructive,
      tool('list_clicks', { limit: {} }),
      tool('update_campaign', {}, { annotations: { destructiveHint: true } }),
      tool('get_news'),
    ];
    await gate.listed();
  };

  test('new, changed, weakened and removed tools are reported, and Claude is shown as having the old list', async () => {
    const gate = await startGate({ app: 'claude-ai' });
    await update(gate);
    expect(await stateOf(gate)).toMatchObject({
      toolChanges: {
        added: ['get_news'],
        changed: ['list_clicks', 'update_campaign'],
        weakened: ['pause_campaign'],
        removed: ['set_budget'],
      },
      clients: [{ app: 'Claude Desktop', staleTools: true }],
    });
    await expect.poll(() => gate.bridge.alerts.length).toBe(1);
  });

  test('a stricter class holds at once, and a weaker one only when accepted', async () => {
    const gate = await startGate({ guarded: [] });
    await gate.setRule('update_campaign', 'allow');
    await update(gate);
    await gate.bridge.restart();
    const client = await gate.bridge.connect();
    expect(await treatment(gate, 'update_campaign', {}, client)).toBe('asks');
    const allowPause = async () => {
      await gate.setRule('pause_campaign', 'allow');
      return treatment(gate, 'pause_campaign', {}, client);
    };
    expect(await allowPause()).toBe('asks');
    await gate.bridge.run('tools.acceptChanges', { instanceId: gate.instanceId });
    expect(await allowPause()).toBe('runs');
  });
});
