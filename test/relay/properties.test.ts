import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ENVELOPE, textOf } from '../support/raw-client.ts';
import { jsonText } from '../wire/json-text.ts';
import { ERAS, PAIRS, startRelay } from './rig.ts';

const SEED = 20_260_728;

/** Pauses after each piece, so that each is read by itself. The first cut falls inside the last wide character. */
async function writeInPieces(stream, text, cuts) {
  const bytes = Buffer.from(text);
  const places = [bytes.findLastIndex((byte) => byte > 0x7f), ...cuts.map((cut) => cut % bytes.length)];
  let from = 0;
  for (const to of [...places.toSorted((a, b) => a - b), bytes.length]) {
    stream.write(bytes.subarray(from, to));
    from = to;
    await sleep(1);
  }
}

test.each(PAIRS)(
  'unknown fields, long numbers and text cut at any byte pass unchanged between a %s client and a %s instance',
  async (clientEra, era) => {
    const { client, server } = await startRelay({ era }, clientEra);
    const envelope = clientEra === 'modern' ? `,${JSON.stringify(ENVELOPE).slice(1, -1)}` : '';
    const cuts = fc.array(fc.nat(), { maxLength: 4 });
    const framing = fc.constantFrom(undefined, '\n', '\r\n');
    const method = fc.constantFrom('tools/call', 'prompts/get', 'vendor/unknown');
    let id = 10n ** 18n;

    const passes = async (name, value, upCuts, downCuts, lineEnd) => {
      const members = [
        `"arguments":{"v":${value},"wide":"é😀"}`,
        `"unknown":${value}`,
        `"com.example/key":${value}`,
      ];
      const holder = (more) =>
        `{"name":"get_echo",${members[0]},${members[1]},"_meta":{${members[2]}${more}}}`;
      server.on[name] = async (received) => {
        const reply = `{"jsonrpc":"2.0","id":${received.message.id},"result":${holder('')}}`;
        received.response.writeHead(200, {
          'content-type': lineEnd ? 'text/event-stream' : 'application/json',
        });
        await writeInPieces(
          received.response,
          lineEnd ? [': hello', `data: ${reply}`, '', ''].join(lineEnd) : reply,
          downCuts,
        );
        received.response.end();
      };
      const request = `{"jsonrpc":"2.0","id":${++id},"method":"${name}","params":${holder(envelope)}}`;
      await writeInPieces(client.child.stdin, request, upCuts);
      await client.requestLine('', Number(id));

      expect(client.lines.at(-1)).toContain(`"id":${id},`);
      for (const member of members) {
        expect(server.received(name).at(-1).body).toContain(member);
        expect(client.lines.at(-1)).toContain(member);
      }
    };
    await fc.assert(fc.asyncProperty(method, jsonText, cuts, cuts, framing, passes), {
      seed: SEED,
      numRuns: 40,
    });
  },
);

test.each(ERAS)(
  'on a %s instance each request gets its own one reply, however clients and cancellations interleave',
  async (era) => {
    const held = [];
    const hold = (received) =>
      received.params.arguments.name ? void held.push(received) : server.standard(received);
    const tools = [{ name: 'get_echo' }, { name: 'rename_thing' }];
    const { bridge, server, client: first } = await startRelay({ era, tools, on: { 'tools/call': hold } });
    const clients = [first, await bridge.connect('modern'), await bridge.connect('legacy')];
    const step = fc.record({
      action: fc.constantFrom('get_echo', 'get_echo', 'rename_thing', 'cancel', 'answer', 'fail', 'wait'),
      who: fc.nat(2),
      pick: fc.nat(),
    });
    const release = (received, action) =>
      action === 'fail'
        ? received?.fail(-32603, received.params.arguments.name)
        : received?.reply(server.standard(received));
    let marks = 0;

    const interleaves = async (steps) => {
      const calls = [];
      for (const { action, who, pick } of steps) {
        if (action === 'wait') await sleep(2);
        else if (action === 'answer' || action === 'fail')
          release(held.splice(pick % held.length, 1)[0], action);
        else if (action === 'cancel') {
          const call = calls[pick % calls.length];
          call?.client.cancel(call.id);
          if (call) call.cancelled = true;
        } else {
          // Every client counts from the same number, and uses each both as a number and as a string.
          const client = clients[who];
          const count = calls.filter((call) => call.client === client).length;
          const [id, mark] = [count % 2 ? String(count - 1) : count, `mark-${++marks};`];
          calls.push({
            client,
            id,
            mark,
            reply: client.request('tools/call', { name: action, arguments: { id: 1, name: mark } }, id),
          });
        }
      }
      const draining = setInterval(() => held.splice(0).forEach(release), 1);
      await Promise.all(calls.filter((call) => !call.cancelled).map((call) => call.reply));
      await Promise.all(
        clients.map((client) => client.request('tools/call', { name: 'get_echo', arguments: {} }, 'last')),
      );
      clearInterval(draining);

      const replies = clients.flatMap((client) =>
        client.messages.splice(0).map((message) => ({ client, message })),
      );
      for (const { client, id, mark, cancelled } of calls) {
        const own = replies.filter((reply) => reply.client === client && reply.message.id === id);
        // A cancellation may cross the reply.
        expect(cancelled ? [0, 1] : [1]).toContain(own.length);
        for (const { message } of own) expect(message.error?.message ?? textOf(message)).toContain(mark);
        expect(server.received('tools/call').filter(({ body }) => body.includes(mark)).length).toBeLessThan(
          2,
        );
      }
      const asked = ({ client, message }) =>
        message.id === 'last' || calls.some((call) => call.client === client && call.id === message.id);
      expect(replies.filter((reply) => !asked(reply))).toEqual([]);
    };
    for (const client of clients) client.messages.length = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 40, size: 'max' }), interleaves),
      { seed: SEED, numRuns: 40 },
    );
  },
);
