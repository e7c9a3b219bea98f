import { expect, test } from 'vitest';
import { startEngineProcess } from '../support/engine-process.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { connected, stall } from '../support/tracker.ts';
import { ANSWERED, isRedemption, startGate } from './rig.ts';
import { text, tool, USUAL } from './shapes.ts';

const logged = async (gate) =>
  (await gate.bridge.activity()).map(({ decision, outcome }) => `${decision} ${outcome}`);
const batchOf = async (gate, calls) => {
  const reply = await gate.client.call('trackily_batch', { calls });
  return { ...JSON.parse(reply.result.content[0].text), attached: reply.result.content.slice(1) };
};

test.each([
  ['asks for confirmation', text({ success: true, refunded: 900, requires_confirmation: true })],
  ['says to call again', text('Confirmed: campaign 1 is paused. Call resume_campaign to start it again.')],
  [
    'is a new record with a token of its own',
    text({ lead_id: 1, status: 'pending_confirmation', confirmation_token: 'opt-in-0123' }),
  ],
])('a receipt that %s is passed on, and logged as run', async (_, receipt) => {
  const gate = await startGate({
    tools: [tool('refund_order'), tool('delete_offer', {}, { description: 'Tier-2.' })],
    answer: () => receipt,
  });
  gate.approve();
  for (const name of ['refund_order', 'delete_offer'])
    expect((await gate.client.call(name, { email: 'a' })).result).toEqual(receipt.result);
  expect([gate.sent().length, await logged(gate)]).toEqual([2, ['approved ok', 'approved ok']]);
});

test('the dialog, the model and the log all doubt a token from a tool that announces none', async () => {
  const gate = await startGate({ guarded: ['delete_offer'] });
  gate.approve(({ calls }) => (calls[0].repeat ? [] : [0]));
  expect(textOf(await gate.client.call('delete_offer'))).toMatch(/declined.*may or may not have run/);
  expect([gate.shown(1).repeat.kind, await logged(gate)]).toEqual([
    'may-have-run',
    ['declined outcome-unknown'],
  ]);
});

test('a preview whose reply is lost may have run', async () => {
  const gate = await startGate({ answer: (received) => received.reset() ?? ANSWERED });
  expect([outcomeOf(await gate.client.call('pause_campaign')), gate.sent().length]).toEqual([
    'outcome-unknown',
    1,
  ]);
});

test.each([[{ success: false, error: 'Campaign not found' }], [{ ok: false }], [{ error: { code: 404 } }]])(
  'a preview that answers %j is passed on, and changes nothing about the tool',
  async (failure) => {
    const gate = await startGate({
      answer: ({ params }) => (params.arguments.id === 9 ? text(failure) : undefined),
    });
    expect(textOf(await gate.client.call('pause_campaign', { id: 9 }))).toBe(JSON.stringify(failure));
    expect(await logged(gate)).toEqual(['unasked error']);
    await gate.client.call('pause_campaign', { id: 1 });
    expect(gate.shown().preview).not.toEqual([]);
    expect((await gate.allAlerts()).filter(({ kind }) => kind !== 'approval-waiting')).toEqual([]);
  },
);

test('a tool that ran instead of previewing still shows later previews, and can be trusted again', async () => {
  const gate = await startGate({
    answer: ({ params }) => (params.arguments.id === 1 ? text({ done: true }) : undefined),
  });
  const dialogsFor = async (id) => {
    await gate.client.call('pause_campaign', { id });
    return gate.person.approvals.splice(0).map(({ calls }) => calls[0].preview.length);
  };
  gate.approve();
  expect([await dialogsFor(1), await dialogsFor(2)]).toEqual([[], [0, 1]]);
  await gate.bridge.run('tools.trustPreview', { instanceId: gate.instanceId, tool: 'pause_campaign' });
  expect(await dialogsFor(3)).toEqual([1]);
});

test('a failed redemption, a declined form and a dry run are none of them counted as run', async () => {
  const form = {
    method: 'elicitation/create',
    params: { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } },
  };
  const gate = await startGate({
    era: 'modern',
    tools: [tool('pause_campaign', { confirm_token: {} }), tool('launch'), tool('sync', { dry_run: {} })],
    answer(received) {
      const { name, inputResponses } = received.params;
      if (name === 'launch' && !inputResponses)
        return { result: { resultType: 'input_required', inputRequests: { form } } };
      return name === 'launch' || isRedemption(received) ? text({ success: false }) : undefined;
    },
  });
  gate.approve();
  const { summary, calls } = await batchOf(gate, [
    { name: 'pause_campaign' },
    { name: 'launch' },
    { name: 'sync', arguments: { dry_run: true } },
  ]);
  expect([summary, calls.map(({ outcome }) => outcome)]).toEqual([
    '0 of 3 calls ran.',
    ['error', 'declined', 'dry-run'],
  ]);
  expect((await logged(gate)).sort()).toEqual(['approved dry-run', 'approved error', 'declined declined']);
});

test('a read that fails in its body is logged as failed', async () => {
  const gate = await startGate({ answer: () => text({ success: false, error: 'No such offer' }) });
  await gate.client.call('list_clicks');
  expect(await logged(gate)).toEqual(['unasked error']);
});

test.each([
  ['This will invalidate 2 sessions.', 50],
  ['The offer is valid for 5 s.', 50],
  ['The token expires in 20 seconds.', 19],
  ['Jeton valable 20 s.', 19],
])('a preview that says "%s" leaves %i s', async (said, seconds) => {
  const gate = await startGate({
    shape: { ...USUAL, challenge: (token) => text(`${said} confirm_token=${token}`) },
  });
  const open = gate.hold();
  const before = Date.now();
  void gate.client.call('pause_campaign');
  await expect.poll(() => open.length).toBe(1);
  expect(open[0].deadline - seconds * 1000).toBeGreaterThanOrEqual(before);
  expect(open[0].deadline - seconds * 1000).toBeLessThanOrEqual(Date.now());
});

test.each([
  ['pauses', (gate) => gate.bridge.run('pause', { paused: true })],
  ['blocks the tool', (gate) => gate.setRule('delete_offer', 'block')],
  ['chooses Read only', (gate) => gate.setMode('read-only')],
])('an approved call that waits after a 429 does not run if the person %s meanwhile', async (_, stop) => {
  const gate = await startGate();
  gate.answer = async (received) => {
    await stop(gate);
    return received.send('', 429, { 'retry-after': '1' }) ?? ANSWERED;
  };
  gate.approve();
  expect([outcomeOf(await gate.client.call('delete_offer')), gate.sent().length]).toEqual(['blocked', 1]);
});

test('a change that needed no approval is in the log as "may have run" after a kill, with no launcher left to tell', async () => {
  const { app, server, client } = await connected(startEngineProcess({ startable: false }));
  server.answerNext(stall);
  void client.call('create_note');
  await expect.poll(() => server.calls('create_note')).toHaveLength(1);
  await app.kill();
  await client.close();
  await app.start();
  expect(await app.activity()).toMatchObject([
    { tool: 'create_note', decision: 'unasked', outcome: 'outcome-unknown' },
  ]);
});

test('a batch keeps a row’s image, and reads calls and arguments that come as JSON text', async () => {
  const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' };
  const gate = await startGate({
    answer: () => ({ result: { content: [{ type: 'text', text: 'Chart' }, image] } }),
  });
  const { calls, attached } = await batchOf(
    gate,
    JSON.stringify([{ name: 'list_clicks', arguments: '{"id":1}' }]),
  );
  expect([calls, attached]).toEqual([
    [{ name: 'list_clicks', arguments: { id: 1 }, outcome: 'ok', result: 'Chart', attachments: [1] }],
    [image],
  ]);
});

test('on another server, a batch’s previews come together in a second checklist', async () => {
  const gate = await startGate({ name: 'Another' });
  gate.approve(({ calls }) => (calls[0].preview.length > 0 ? [0, 2] : [0, 1, 2]));
  const { calls } = await batchOf(
    gate,
    [1, 2, 3].map((id) => ({ name: 'pause_campaign', arguments: { id } })),
  );
  expect(gate.person.approvals.map((prompt) => prompt.calls.map(({ preview }) => preview.length))).toEqual([
    [0, 0, 0],
    [1, 1, 1],
  ]);
  expect([calls.map(({ outcome }) => outcome), gate.ran.map(({ id }) => id)]).toEqual([
    ['ok', 'declined', 'ok'],
    [1, 3],
  ]);
});
