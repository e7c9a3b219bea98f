import { expect, test } from 'vitest';
import { startEngineProcess } from '../support/engine-process.ts';
import { stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';
import { connected, stall } from '../support/tracker.ts';

const MIB = 2 ** 20;
const callLine = (id, args, name = 'get_echo') =>
  `{"jsonrpc":"2.0","id":"${id}","method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;
const tiny = (count) => `[${'{},'.repeat(count - 1)}{}]`;
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

async function capped(script = {}) {
  const rig = await connected(startEngineProcess({ heap: { engine: 512, launcher: 64 } }), script);
  const stillWorks = async () => {
    rig.server.answerNext();
    expect(textOf(await rig.client.call('get_echo'))).toBe('{}');
    expect(rig.app.starts).toHaveLength(1);
  };
  return { ...rig, stillWorks };
}

test('a request over a limit is refused by name and never sent', { timeout: 90_000 }, async () => {
  const { client, server, stillWorks } = await capped();
  const requests = [
    [`{"a":"${'x'.repeat(32 * MIB)}"}`, 'over 32 MiB'],
    [`{"a":${tiny(11_000_000)}}`, 'more than 100000 values'],
    [`{"a":${nested(254)}}`, 'more than 256 levels'],
    [`{"a":${'['.repeat(30 * MIB)}}`, 'more than 256 levels'],
  ];
  for (const [id, [args, cause]] of requests.entries()) {
    expect((await client.requestLine(callLine(id, args), String(id))).error.message).toContain(cause);
  }
  const idLast = `{"method":"tools/call","params":{"a":"${'x'.repeat(40 * MIB)}"},"jsonrpc":"2.0","id":99}`;
  expect((await client.requestLine(idLast, 99)).error.message).toContain('over 32 MiB');
  for (const batch of [tiny(257), tiny(11_000_000)])
    expect((await client.requestLine(batch)).error.code).toBe(-32600);

  expect(server.received('tools/call')).toEqual([]);
  await stillWorks();
});

test('a request just within each limit is sent, even as a change', { timeout: 90_000 }, async () => {
  const { client, server, stillWorks } = await capped();
  server.on['tools/call'] = ({ body }) => textResult(String(body.length));
  const keys = Array.from({ length: 99_000 }, (_, key) => `"k${key}":0`);
  for (const args of [
    `{"a":"${'x'.repeat(32 * MIB - 200)}"}`,
    `{"a":${tiny(99_000)}}`,
    `{${keys}}`,
    `{"a":${nested(253)}}`,
  ]) {
    const reply = await client.requestLine(callLine('big', args, 'create_note'), 'big');
    expect(Number(textOf(reply))).toBeGreaterThan(args.length);
    server.requests.length = 0;
  }
  await stillWorks();
});

test('an answer over a limit is refused by name and not asked for again', { timeout: 90_000 }, async () => {
  const { client, server, stillWorks } = await capped();
  const endless = (chunk, begin) => (call) => {
    begin(call);
    const pump = () => {
      while (!call.response.destroyed && call.response.write(chunk));
    };
    call.response.on('drain', pump);
    pump();
  };
  const answers = [
    () => textResult('x'.repeat(32 * MIB)),
    endless('x'.repeat(MIB), (call) => call.response.writeHead(200)),
    endless('x'.repeat(MIB), (call) => call.stream().response.write('data: ')),
    endless('data: 1,\n: still here\n'.repeat(10_000), (call) => call.stream()),
    endless('data:\n'.repeat(10_000), (call) => call.stream()),
    () => `{"rows":${tiny(11_000_000)}}`,
    (call) => call.stream().reply(`{"rows":${nested(255)}}`),
  ];
  server.answerNext(...answers, answers[5]);
  for (const n of answers.keys()) {
    expect(textOf(await client.call('get_echo', { n }))).toMatch(/too large to read.*smaller limit/);
  }
  expect(outcomeOf(await client.call('create_note'))).toBe('outcome-unknown');
  expect(server.received('tools/call')).toHaveLength(answers.length + 1);
  await stillWorks();
});

test(
  'an answer just within the limits is relayed, even when it has to be opened',
  { timeout: 90_000 },
  async () => {
    const { client, server, stillWorks } = await capped();
    const text = 'x'.repeat(32 * MIB - 200);
    server.answerNext(
      (call) => call.stream().reply(textResult(text)),
      () => `{"content":[],"structuredContent":{"echo":"${server.token}","rows":${tiny(1_999_000)}}}`,
      () => textResult(tiny(11_000_000)),
    );
    expect(textOf(await client.call('get_echo'))).toHaveLength(text.length);
    const { echo, rows } = (await client.call('create_note', { n: 1 })).result.structuredContent;
    expect([echo, rows.length]).toEqual(['[hidden]', 1_999_000]);
    expect(textOf(await client.call('create_note', { n: 2 }))).toHaveLength(33_000_001);
    await stillWorks();
  },
);

test(
  'the 257th open request is refused, and so are open requests over 128 MiB',
  { timeout: 90_000 },
  async () => {
    const { client, server, stillWorks } = await capped({ on: { 'tools/call': stall } });
    const small = Array.from({ length: 256 }, () => client.call('get_echo'));
    const refused = await client.call('get_echo');
    expect([outcomeOf(refused), textOf(refused)]).toEqual([
      'rate-limited',
      expect.stringContaining('256 requests'),
    ]);
    for (const { id } of small) client.cancel(id);

    const args = `{"a":"${'x'.repeat(31 * MIB)}"}`;
    const large = [0, 1, 2, 3, 4].map((id) => client.requestLine(callLine(id, args), String(id)));
    expect(textOf(await large[4])).toContain('128 MiB');
    for (const id of '0123') client.cancel(id);
    server.on = {};
    await stillWorks();
  },
);

test('the 21st waiting prompt is refused', async () => {
  const { app, client, stillWorks } = await capped();
  app.person.onApproval = stayAway;
  const refused = await Promise.race(Array.from({ length: 22 }, (_, n) => client.call('delete_note', { n })));
  expect([outcomeOf(refused), textOf(refused)]).toEqual([
    'rate-limited',
    expect.stringContaining('20 prompts'),
  ]);
  await stillWorks();
});

test('a 17th round of questions is not shown', async () => {
  const { app, client, server, stillWorks } = await capped({ era: 'modern' });
  app.person.onQuestion = async () => ({ action: 'decline' });
  server.on['tools/call'] = ({ message }) => {
    const params = { message: `Sure? (${message.id})`, requestedSchema: { type: 'object', properties: {} } };
    return {
      resultType: 'input_required',
      inputRequests: { sure: { method: 'elicitation/create', params } },
    };
  };
  expect(textOf(await client.call('create_note'))).toContain('more than 16 rounds');
  expect(app.person.questions).toHaveLength(16);
  await stillWorks();
});

test(
  'a client that stops reading loses large reads, not its changes, its link or the app',
  { timeout: 90_000 },
  async () => {
    const { app, client, server, stillWorks } = await capped();
    const large = JSON.stringify(textResult('x'.repeat(10 * MIB)));
    server.answerNext(stall, ...Array(16).fill(() => large));
    const change = client.call('create_note');
    await expect.poll(() => server.calls('create_note')).toHaveLength(1);
    client.child.stdout.pause();
    const reads = Array.from({ length: 16 }, () => client.call('get_echo'));
    await expect.poll(app.activity, { timeout: 60_000 }).toHaveLength(17);
    server.calls('create_note')[0].reply(large);
    await expect.poll(async () => (await app.activity()).at(-1).outcome).toBe('ok');
    expect(textOf(await (await app.connect()).call('get_echo'))).toBe('{}');

    client.child.stdout.resume();
    expect(textOf(await change)).toHaveLength(10 * MIB);
    expect(new Set((await Promise.all(reads)).map(outcomeOf))).toEqual(new Set([undefined, 'rate-limited']));
    expect(server.calls('get_echo')).toHaveLength(17);
    await stillWorks();
  },
);
