import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { scratchFolder } from '../support/scratch.ts';
import { ANSWERED, asText, isRedemption, startGate } from './rig.ts';
import { text, USUAL, WORDING } from './shapes.ts';

const until = (list, length) => expect.poll(() => list.length).toBe(length);
const lastEntry = (gate) => expect.poll(async () => (await gate.bridge.activity())[0]);

describe('what is shown is what runs', () => {
  test('the prompt names the instance, its domain, the app, the tool, the arguments and the preview', async () => {
    const gate = await startGate({ app: 'claude-ai' });
    await gate.client.call('pause_campaign', { id: 1, reason: 'a\nb\u202e' });
    expect(gate.person.approvals).toMatchObject([
      {
        instance: 'trackily',
        domain: new URL(gate.server.url).host,
        app: 'Claude Desktop',
        layout: 'dialog',
      },
    ]);
    expect(gate.shown()).toMatchObject({
      headline: 'Pause campaign 1',
      tool: 'pause_campaign',
      toolClass: 'two-step',
    });
    expect(asText(gate.shown().arguments)).toEqual(['Id: 1', 'Reason: a↵b⟨U+202E⟩']);
    expect(asText(gate.shown().preview)).toEqual([`Summary: ${WORDING.English.what}`]);
  });

  test('an 18-digit id is exact in the dialog, the log and both requests', async () => {
    const id = '120210987654321987';
    const challenge = (token) => text(`{"confirm_token":"${token}","preview":{"ad":${id}}}`);
    const gate = await startGate({ shape: { ...USUAL, challenge } });
    gate.approve();
    const params = `{"name":"pause_campaign","arguments":{"id":${id}}}`;
    await gate.client.requestLine(`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":${params}}`, 'a');
    expect(asText([...gate.shown().arguments, ...gate.shown().preview])).toEqual([`Id: ${id}`, `Ad: ${id}`]);
    expect((await gate.bridge.activity())[0].arguments).toBe(`{"id":${id}}`);
    expect(gate.server.received('tools/call').filter(({ body }) => body.includes(`"id":${id}`))).toHaveLength(
      2,
    );
  });
});

describe('only Approve approves', () => {
  test('an approval in the first half second asks again, and one after it runs', async () => {
    const gate = await startGate();
    gate.person.onApproval = async (prompt) => (gate.person.approvals.length < 3 ? [0] : approveAll(prompt));
    await gate.client.call('delete_offer', { id: 1 });
    expect([gate.person.approvals.length, gate.ran.length]).toEqual([3, 1]);
  });

  test('the half second starts when the prompt becomes visible', async () => {
    const gate = await startGate();
    gate.person.onApproval = async (prompt, { shown }) => {
      if (gate.person.approvals.length > 1) return [];
      return approveAll(prompt).finally(shown);
    };
    expect(outcomeOf(await gate.client.call('delete_offer', { id: 1 }))).toBe('declined');
  });

  test('so does a yes to a form or a link, which opens once', async () => {
    const params = { mode: 'url', message: 'Sign in', url: 'https://ads.example/login' };
    const asking = {
      resultType: 'input_required',
      inputRequests: { q: { method: 'elicitation/create', params } },
    };
    const gate = await startGate({
      era: 'modern',
      answer: (received) => (received.params.inputResponses ? undefined : { result: asking }),
    });
    gate.person.onQuestion = async (_, { again }) => {
      gate.person.hasty = !again;
      return { action: 'accept' };
    };
    await gate.client.call('list_clicks');
    expect([gate.person.questions.length, gate.person.openedLinks]).toEqual([2, [params.url]]);
  });

  test('a prompt that cannot be shown runs nothing', async () => {
    const gate = await startGate();
    gate.person.onApproval = () => Promise.reject(new Error('No display'));
    expect(textOf(await gate.client.call('delete_offer', { id: 1 }))).toMatch(/No display.*Nothing ran/);
    expect(gate.sent()).toEqual([]);
  });

  test('prompts come one at a time and in order, the 21st is refused, and reads go on', async () => {
    const gate = await startGate();
    const open = gate.hold();
    const replies = Array.from({ length: 21 }, (_, id) => gate.client.call('delete_offer', { id }));
    expect(outcomeOf(await replies[20])).toBe('rate-limited');
    expect(outcomeOf(await gate.client.call('list_clicks', { id: 'read' }))).toBeUndefined();
    for (let id = 0; id < 20; id++) {
      await until(open, id + 1);
      expect(asText(gate.shown(id).arguments)).toEqual([`Id: ${id}`]);
      open[id].click(id % 10 === 3 ? [0] : []);
    }
    await Promise.all(replies);
    expect(open[1].waiting).toBe(18);
    expect(gate.ran.map(({ id }) => id)).toEqual(['read', 3, 13]);
  });
});

describe('no live caller, no action', () => {
  test.each([
    ['cancels', (client, id) => client.cancel(id)],
    ['leaves', (client) => client.close()],
  ])('when the client %s, the prompt closes and Approve runs nothing', async (_, leave) => {
    const gate = await startGate();
    const open = gate.hold();
    const { id } = gate.client.call('pause_campaign', { id: 1 });
    await until(open, 1);
    await leave(gate.client, id);
    await expect.poll(() => open[0].signal.aborted).toBe(true);
    open[0].click();
    await lastEntry(gate).toMatchObject({ decision: 'cancelled', outcome: 'cancelled' });
    expect(gate.ran).toEqual([]);
  });

  test.each([
    ['claude-ai', 900, 220],
    ['cursor-vscode', 900, 50],
    ['claude-ai', 60, 57],
  ])('%s with a token that lives %i s has %i s', async (app, life, seconds) => {
    const challenge = (token) =>
      text({ confirm_token: token, expires_in_seconds: life, preview: { ttl: 5 } });
    const gate = await startGate({ app, shape: { ...USUAL, challenge } });
    const open = gate.hold();
    const before = Date.now();
    void gate.client.call('pause_campaign', { id: 1 });
    await until(open, 1);
    expect(open[0].deadline - seconds * 1000).toBeGreaterThanOrEqual(before);
    expect(open[0].deadline - seconds * 1000).toBeLessThanOrEqual(Date.now());
  });

  test('a click after the deadline runs nothing, even if the computer slept through it', async () => {
    const gate = await startGate();
    onTestFinished(() => vi.useRealTimers());
    gate.approve(() => {
      vi.setSystemTime(Date.now() + 51_000);
      return [0];
    });
    const reply = await gate.client.call('pause_campaign', { id: 1 });
    expect([outcomeOf(reply), gate.ran]).toEqual(['expired', []]);
    expect(textOf(reply)).toContain('Stop and wait for the person');
  });

  test('the deadline closes an open prompt and tells the person, but never ends an approved call', async () => {
    const gate = await startGate();
    await gate.bridge.run('preferences.set', { deadlineSeconds: 1 });
    const open = gate.hold();
    const slow = [];
    gate.answer = (received) => slow.push(received) && ANSWERED;
    const approved = gate.client.call('delete_offer', { id: 1 });
    await until(open, 1);
    open[0].click();
    expect(outcomeOf(await gate.client.call('delete_offer', { id: 2 }))).toBe('expired');
    expect(open[1].signal.aborted).toBe(true);
    await expect.poll(() => JSON.stringify(gate.bridge.alerts)).toContain('Delete offer 2');
    await until(slow, 1);
    slow[0].reply(text('late').result);
    expect(textOf(await approved)).toBe('late');
  });
});

describe('once', () => {
  test('if the approval cannot be saved, nothing is sent', async () => {
    const gate = await startGate();
    const folder = join(gate.bridge.profile, 'activity');
    rmSync(folder, { recursive: true, force: true });
    writeFileSync(folder, 'not a folder');
    gate.approve();
    expect(textOf(await gate.client.call('delete_offer', { id: 1 }))).toMatch(
      /could not be saved.*Nothing ran/,
    );
    expect(gate.sent()).toEqual([]);
  });

  test('cancelling does not abort an approved call: its outcome is logged and notified', async () => {
    const slow = [];
    const gate = await startGate({ answer: (received) => slow.push(received) && ANSWERED });
    gate.approve();
    const { id } = gate.client.call('delete_offer', { id: 1 });
    await until(slow, 1);
    gate.client.cancel(id);
    await gate.client.request('tools/list');
    slow[0].reply(text('done').result);
    await lastEntry(gate).toMatchObject({ decision: 'approved', outcome: 'ok' });
    await expect.poll(() => JSON.stringify(gate.bridge.alerts)).toContain('Delete offer 1');
  });

  test('a fresh challenge in reply is not redeemed, and proves nothing', async () => {
    const gate = await startGate({ shape: { ...USUAL, tokenIn: () => undefined } });
    gate.approve();
    const reply = await gate.client.call('pause_campaign', { id: 1 });
    expect([outcomeOf(reply), gate.sent().length, gate.person.approvals.length]).toEqual([
      'outcome-unknown',
      2,
      1,
    ]);
    await gate.expectNoLeak();
  });

  test('a receipt that holds the next token reaches the model, as a call that may have run', async () => {
    const gate = await startGate({
      answer: (received, { issue }) =>
        isRedemption(received) ? text({ paused: 1, confirm_token: issue() }) : undefined,
    });
    gate.approve();
    expect(textOf(await gate.client.call('pause_campaign', { id: 1 }))).toMatch(
      /\{"paused":1,"confirm_token":"\[hidden\]"\}.*may or may not have run/,
    );
  });

  test('a redemption that was refused with 429 is sent again, with no second prompt', async () => {
    const gate = await startGate();
    gate.answer = (received) => (gate.sent().length === 2 ? (received.send('', 429) ?? ANSWERED) : undefined);
    gate.approve();
    await gate.client.call('pause_campaign', { id: 1 });
    expect([gate.sent().length, gate.ran.length, gate.person.approvals.length]).toEqual([3, 1, 1]);
  });

  test('the same call says "Already ran", in any order of arguments and after a restart', async () => {
    const gate = await startGate();
    gate.approve();
    await gate.client.call('pause_campaign', { id: 1, why: 'x' });
    await gate.client.call('pause_campaign', { id: 2, why: 'x' });
    await gate.bridge.restart();
    await (await gate.bridge.connect()).call('pause_campaign', { why: 'x', id: 1 });
    expect([0, 1, 2].map((position) => gate.shown(position).repeat?.kind)).toEqual([
      undefined,
      undefined,
      'ran',
    ]);
  });

  test.each([
    ['a reset', (received) => received.reset()],
    ['a 502', (received) => received.send('<html>', 502)],
  ])('after %s a change is not sent again, and its repeat asks with "May have run"', async (_, fail) => {
    const gate = await startGate({ answer: (received) => fail(received) ?? ANSWERED });
    expect(outcomeOf(await gate.client.call('update_campaign', { id: 1, name: 'A' }))).toBe(
      'outcome-unknown',
    );
    await gate.bridge.restart();
    expect(outcomeOf(await (await gate.bridge.connect()).call('update_campaign', { id: 1, name: 'A' }))).toBe(
      'declined',
    );
    expect([gate.sent().length, gate.shown().repeat.kind]).toEqual([1, 'may-have-run']);
  });

  test('a crash between approval and answer shows as outcome unknown at the next start', async () => {
    const gate = await startGate();
    const [activity, atCrash] = [join(gate.bridge.profile, 'activity'), scratchFolder()];
    // What a crash would leave: the log as it is on disk at the moment that the server gets the call.
    gate.answer = () => cpSync(activity, atCrash, { recursive: true });
    gate.approve();
    await gate.client.call('delete_offer', { id: 1 });
    await gate.bridge.restart(() => {
      rmSync(activity, { recursive: true });
      mkdirSync(activity);
      cpSync(atCrash, activity, { recursive: true });
    });

    expect(await gate.bridge.activity()).toMatchObject([
      { decision: 'approved', outcome: 'outcome-unknown' },
    ]);
    await expect.poll(() => JSON.stringify(gate.bridge.alerts)).toContain('Delete offer');
    gate.approve(() => []);
    await (await gate.bridge.connect()).call('delete_offer', { id: 1 });
    expect(gate.shown(1).repeat.kind).toBe('may-have-run');
  });
});
