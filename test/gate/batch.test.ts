import { expect, test } from 'vitest';
import { startBridgeOnSimulator } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { ANSWERED, asText, startGate } from './rig.ts';

const row = (name, id) => ({ name, arguments: { id } });
const pauses = (...ids) => ids.map((id) => row('pause_campaign', id));
const batch = (gate, calls) => gate.client.call('trackily_batch', { calls });
const outcomes = (reply) => JSON.parse(textOf(reply)).calls.map(({ outcome }) => outcome);

test('pausing fourteen campaigns is one checklist, and each runs once and is logged', async () => {
  const { bridge, simulator, person } = await startBridgeOnSimulator();
  const client = await bridge.connect();
  const calls = Array.from({ length: 14 }, (_, index) => ({
    name: 'pause_campaign',
    arguments: { campaign_id: 9 + index },
  }));
  person.onApproval = approveAll;
  const reply = await client.call('trackily_batch', { calls });

  expect(JSON.parse(textOf(reply)).summary).toBe('14 of 14 calls ran.');
  expect(simulator.executions).toEqual(calls.map((call) => ({ tool: call.name, arguments: call.arguments })));
  expect(person.approvals.map(({ layout, calls: rows }) => [layout, rows.length])).toEqual([
    ['checklist', 14],
  ]);
  expect(asText(person.approvals[0].calls[0].preview)).toEqual(['Active: yes → no']);
  expect((await bridge.activity()).map(({ decision, outcome }) => `${decision} ${outcome}`)).toEqual(
    Array(14).fill('approved ok'),
  );
  for (const token of simulator.issuedTokens) expect(client.lines.join()).not.toContain(token);
});

test('only ticked rows run, and nothing but previews is sent before the decision', async () => {
  const gate = await startGate();
  let sentBefore;
  gate.approve(() => {
    sentBefore = gate.sent().map(({ name }) => name);
    return [1, 2];
  });
  const reply = await batch(gate, [...pauses(1, 2), row('update_campaign', 3), row('delete_offer', 4)]);
  expect(sentBefore).toEqual(['pause_campaign', 'pause_campaign']);
  expect(outcomes(reply)).toEqual(['declined', 'ok', 'ok', 'declined']);
  expect(gate.ran.map(({ id }) => id)).toEqual([2, 3]);
});

test('Cancel runs none', async () => {
  const gate = await startGate();
  expect([outcomeOf(await batch(gate, pauses(1, 2))), gate.ran]).toEqual(['declined', []]);
});

test('it stops at the first unknown outcome', async () => {
  const gate = await startGate({
    answer: (received) =>
      received.params.arguments.confirm_token && received.params.arguments.id === 2
        ? (received.reset() ?? ANSWERED)
        : undefined,
  });
  gate.approve();
  const reply = await batch(gate, pauses(1, 2, 3));
  expect([outcomeOf(reply), outcomes(reply)]).toEqual([
    'outcome-unknown',
    ['ok', 'outcome-unknown', 'blocked'],
  ]);
  expect(gate.ran.map(({ id }) => id)).toEqual([1]);
});

test.each([
  ['before the checklist', 'Trackily Autopilot', [2]],
  ['after the checklist', 'Other', [4, 2]],
])('a preview that is lost %s stops the rows after it, and only those', async (_, name, rowsShown) => {
  const gate = await startGate({
    name,
    answer: (received) => (received.params.arguments.id === 3 ? (received.reset() ?? ANSWERED) : undefined),
  });
  gate.approve();
  const reply = await batch(gate, pauses(1, 2, 3, 4));
  expect(outcomes(reply)).toEqual(['ok', 'ok', 'outcome-unknown', 'blocked']);
  expect(gate.ran.map(({ id }) => id)).toEqual([1, 2]);
  expect(gate.person.approvals.map(({ calls }) => calls.length)).toEqual(rowsShown);
});

test('cancelling lets the row in flight finish and runs no more', async () => {
  const gate = await startGate();
  gate.approve();
  const { id } = batch(
    gate,
    [1, 2].map((each) => row('delete_offer', each)),
  );
  gate.answer = async () => {
    gate.client.cancel(id);
    await gate.listed();
  };
  const logged = async () => (await gate.bridge.activity()).map(({ outcome }) => outcome).sort();
  await expect.poll(logged).toEqual(['cancelled', 'ok']);
  expect(gate.ran).toHaveLength(1);
});

test('rules apply to each row, a repeated row runs once, and tokens in rows are dropped', async () => {
  const gate = await startGate();
  await gate.setRule('delete_offer', 'block');
  gate.approve(() => [0]);
  const forged = { name: 'pause_campaign', arguments: { id: 2, confirm_token: gate.issue() } };
  const reply = await batch(gate, [row('delete_offer', 0), ...pauses(1, 1), forged]);
  expect(outcomes(reply)).toEqual(['blocked', 'ok', 'blocked', 'declined']);
  expect(gate.ran.map(({ id }) => id)).toEqual([1]);
});

test('reads run in their place, and are not on the checklist', async () => {
  const gate = await startGate();
  gate.approve();
  await batch(gate, [row('list_clicks', 0)]);
  await batch(gate, [...pauses(1), row('list_clicks', 2), ...pauses(3)]);
  expect(gate.person.approvals.map(({ calls }) => calls.length)).toEqual([2]);
  expect(gate.ran.map(({ id }) => id)).toEqual([0, 1, 2, 3]);
});

test('a tool that runs instead of previewing does so for one row only', async () => {
  const gate = await startGate({ guarded: [] });
  expect(outcomes(await batch(gate, pauses(1, 2, 3, 4)))).toEqual(['ok', 'declined', 'declined', 'declined']);
  expect(gate.ran).toHaveLength(1);
});

test('a malformed batch is refused whole', async () => {
  const gate = await startGate();
  const malformed = [
    [],
    pauses(...Array(26).keys()),
    [...pauses(1), { name: 'trackily_batch', arguments: { calls: pauses(2) } }],
    [...pauses(1), { name: 'pause_campaign', arguments: 'id=2' }],
    [{ ...row('pause_campaign', 1), confirmationToken: 'abc12345' }],
  ];
  for (const calls of malformed) expect(textOf(await batch(gate, calls))).toContain('Nothing ran');
  expect(gate.sent()).toEqual([]);
});
