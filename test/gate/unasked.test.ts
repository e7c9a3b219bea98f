import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startBridgeOnSimulator } from '../support/bridge.ts';
import { outcomeOf } from '../support/raw-client.ts';
import { ANSWERED, startGate } from './rig.ts';
import { text, tool } from './shapes.ts';

// Each part is made with what it means, so the test knows what may run without asking the classifier.
const part = (meaning, ...values) => fc.constantFrom(...values).map((value) => ({ meaning, value }));
const invented = fc
  .stringMatching(/^[zqx][aeiou][bkvz]{2}[aeiou]{1,2}$/)
  .map((value) => ({ meaning: 'unknown', value }));
const verb = fc.oneof(
  part('read', 'get', 'list', 'search', 'count', 'show', 'find', 'lister', 'afficher'),
  part('update', 'update', 'rename'),
  part(
    'change',
    'delete',
    'merge',
    'refund',
    'send',
    'clone',
    'resume',
    'run',
    'supprimer',
    'get_and_clear',
    'find_and_replace',
    'get_or_create',
  ),
  invented,
);
const noun = fc.oneof(
  fc.constantFrom('campaign', 'offer', 'lead'),
  invented.map(({ value }) => value),
);
const description = fc.oneof(
  part('silent', undefined, '', 'For the team.', 'Returns one record.'),
  part(
    'change',
    'Deletes the record.',
    'Permanently removes it.',
    'Send it to everyone.',
    'Supprime la fiche.',
  ),
);
const argument = fc.oneof(
  part(
    'label',
    { name: 'Été' },
    { notes: 'Raise the budget later' },
    { tags: ['a', 'b'] },
    { description: '' },
  ),
  part(
    'other',
    { daily_budget: 900 },
    { status: 'paused' },
    { offer_id: 2, flow_id: 3 },
    { name: 'evil.example' },
    { notes: 'https://a.example' },
    { tags: [{ id: 1 }] },
    { notes: '{"cpc":9}' },
    { name: 7 },
  ),
  invented.map(({ value }) => ({ meaning: 'other', value: { [value]: 'x' } })),
  part('code', { sql: 'x' }, { query: 'DROP TABLE clicks' }),
);
const invention = fc.record({
  verb,
  noun,
  style: fc.constantFrom('verb_noun', 'verbNoun', 'noun_verb'),
  description,
  declaresToken: fc.nat(9).map((draw) => draw === 9),
  id: fc.oneof({ weight: 4, arbitrary: part('one', 7, 'c-7') }, part('many', [1, 2], 'all', '*', undefined)),
  args: fc.array(argument, { maxLength: 2 }),
});

function kindOf({ verb, description, declaresToken, id, args }, isTrackily) {
  // Of two arguments with one key, the later stays.
  const kept = args.filter(
    ({ value }, at) => !args.slice(at + 1).some((later) => Object.keys(value)[0] in later.value),
  );
  if (declaresToken) return isTrackily ? 'preview' : 'none';
  if (
    verb.meaning === 'read' &&
    description.meaning === 'silent' &&
    !kept.some(({ meaning }) => meaning === 'code')
  )
    return 'read';
  const relabels =
    verb.meaning === 'update' &&
    id.meaning === 'one' &&
    kept.length > 0 &&
    kept.every(({ meaning }) => meaning === 'label');
  return relabels ? 'relabelling' : 'none';
}

test.each(['Trackily Autopilot', 'Another server', ''])(
  'of invented calls to "%s", only reads, relabellings and Trackily’s previews reach it unasked',
  { timeout: 120_000 },
  async (name) => {
    const inventions = fc.sample(invention, { seed: name.length, numRuns: 1500 }).map((each) => {
      const words = each.style === 'noun_verb' ? [each.noun, each.verb.value] : [each.verb.value, each.noun];
      const joined = words.join('_');
      return {
        ...each,
        name:
          each.style === 'verbNoun' ? joined.replace(/_(.)/g, (_, letter) => letter.toUpperCase()) : joined,
      };
    });
    const gate = await startGate({
      name,
      answer: ({ params }, { issue }) =>
        text(gate.declared.has(params.name) ? { confirm_token: issue() } : {}),
    });
    const reached = { read: 0, relabelling: 0, preview: 0 };
    for (let round = 0; round < 3; round++) {
      const batch = [
        ...new Map(
          inventions.slice(round * 500, (round + 1) * 500).map((each) => [each.name, each]),
        ).values(),
      ];
      gate.declared = new Set(batch.filter((each) => each.declaresToken).map((each) => each.name));
      gate.server.tools = batch.map((each) =>
        tool(each.name, each.declaresToken ? { confirm_token: {} } : {}, {
          description: each.description.value,
        }),
      );
      await gate.listed();
      await gate.bridge.run('tools.acceptChanges', { instanceId: gate.instanceId });
      for (const each of batch) {
        gate.server.requests.length = 0;
        const args = Object.assign(
          { [`${each.noun}_id`]: each.id.value },
          ...each.args.map(({ value }) => value),
        );
        await gate.client.call(each.name, args);
        if (gate.sent().length === 0) continue;
        const kind = kindOf(each, name.startsWith('Trackily'));
        expect(kind, `${each.name} ${each.description.value} ${JSON.stringify(args)}`).not.toBe('none');
        expect(gate.sent()).toHaveLength(1);
        reached[kind]++;
      }
    }
    expect([reached.read > 20, reached.relabelling > 0, reached.preview > 20]).toEqual([
      true,
      true,
      name.startsWith('Trackily'),
    ]);
  },
);

test('calls that do damage under harmless-looking names all ask', async () => {
  const calls = {
    run_sql: { query: 'DROP TABLE x' },
    bulk_action: { action: 'delete' },
    merge_campaigns: {},
    refund_order: {},
    send_email_blast: {},
    effacement_donnees: {},
    get_report: { sql: 'DELETE FROM clicks' },
    get_messages: { delete_after: true },
    update_user_role: { id: 1, name: 'admin' },
    update_domain: { domain_id: 1, name: 'other.example' },
  };
  const gate = await startGate({ tools: Object.keys(calls).map((name) => tool(name)) });
  for (const [name, args] of Object.entries(calls))
    expect(outcomeOf(await gate.client.call(name, args)), name).toBe('declined');
  expect(gate.sent()).toEqual([]);
});

test('on the simulator a rename runs, and what spends or reroutes asks', async () => {
  const { bridge, simulator } = await startBridgeOnSimulator();
  const client = await bridge.connect();
  const asking = {
    clone_campaign: { campaign_id: 1 },
    resume_campaign: { campaign_id: 23 },
    set_flow_weights: { flow_id: 3, paths: [{ landing_id: 4, offer_id: 4, weight: 0 }] },
    set_offer_cap: { offer_id: 1, daily_cap: 0 },
    update_rule: { rule_id: 2, action: 'pause' },
    update_campaign: { campaign_id: 1, name: 'A', daily_budget: 900 },
  };
  for (const [name, args] of Object.entries(asking))
    expect(outcomeOf(await client.call(name, args)), name).toBe('declined');
  await client.call('update_campaign', { campaign_id: 1, name: 'FR Nutra été' });
  expect(simulator.executions).toEqual([
    { tool: 'update_campaign', arguments: { campaign_id: 1, name: 'FR Nutra été' } },
  ]);
});

test('a mailing list’s import is blocked in Read only, and sent once on a 504', async () => {
  const gate = await startGate({
    tools: [tool('list_import'), tool('list_trash')],
    answer: (received) => received.send('', 504) ?? ANSWERED,
  });
  gate.approve();
  expect(outcomeOf(await gate.client.call('list_import'))).toBe('outcome-unknown');
  await gate.setMode('read-only');
  expect(outcomeOf(await gate.client.call('list_import'))).toBe('blocked');
  expect(outcomeOf(await gate.client.call('list_trash'))).toBe('unreachable');
  expect(gate.sent().map(({ name }) => name)).toEqual([
    'list_import',
    'list_trash',
    'list_trash',
    'list_trash',
  ]);
});

test.each([
  ['another server', 'Marzban MCP', 'standard'],
  ['Ask for every change', 'Trackily', 'ask-every-change'],
])(
  'with %s, a tool that stops previewing after one confirmation is asked about before each request',
  async (_, name, mode) => {
    const gate = await startGate({ name });
    gate.answer = (received) =>
      gate.ran.length > 0 ? (gate.ran.push(received.params.arguments), text({})) : undefined;
    await gate.setMode(mode);
    gate.approve();
    await gate.client.call('pause_campaign', { id: 'alice' });
    expect(gate.person.approvals.map(({ calls }) => calls[0].preview.length)).toEqual([0, 1]);
    gate.approve(() => []);
    expect(outcomeOf(await gate.client.call('pause_campaign', { id: 'bob' }))).toBe('declined');
    expect(gate.ran).toEqual([{ name: 'pause_campaign', id: 'alice' }]);
  },
);
