import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { startEngineProcess } from '../support/engine-process.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { addAllowing } from '../support/tracker.ts';
import { startLedgerServer } from './ledger-server.ts';
import { planCalls, planMishaps, randomFrom } from './plan.ts';
import { SoakClient } from './soak-client.ts';

const CALLS = Number(
  process.env['SOAK_CALLS'] ?? (process.env['npm_lifecycle_event'] === 'soak' ? 100_000 : 6000),
);
const SEED = Number(process.env['SOAK_SEED'] ?? 1);
const CLIENTS = 8;
const OPEN_PER_CLIENT = 8;
const MIB = 2 ** 20;

test(
  `${CALLS} calls among mishaps are each answered once, truthfully, in flat memory (seed ${SEED})`,
  { timeout: 120_000 + CALLS * 10 },
  async () => {
    const random = randomFrom(SEED);
    const [calls, mishaps] = [planCalls(random, CALLS), planMishaps(random, CALLS)];
    const server = await startLedgerServer();
    const app = await startEngineProcess({ heap: { engine: 128, launcher: 32 } });
    await addAllowing(app, server);

    const approved = new Set<number>();
    app.person.onApproval = async (prompt) => {
      const key = Number(prompt.calls[0].arguments[0].value.replaceAll(',', ''));
      if (!calls[key].arguments.approve) return [];
      approved.add(key);
      return approveAll(prompt);
    };

    const complaints: string[] = [];
    const newClient = (seat: number) =>
      new SoakClient(app.launcherEntry(), seat % 2 ? 'modern' : 'legacy', (complaint) =>
        complaints.push(complaint),
      );
    const clients = Array.from({ length: CLIENTS }, (_, seat) => newClient(seat));
    let lastKill = Promise.resolve();
    const suffer = {
      killApp: () => (lastKill = lastKill.then(() => vi.waitUntil(app.isRunning, 30_000)).then(app.kill)),
      restartServer: server.restart,
      async stopReading(key: number) {
        const { stdout } = clients[key % CLIENTS].child;
        stdout.pause();
        await sleep(1000);
        stdout.resume();
      },
      // The first client lives throughout, so that its memory can be compared.
      killClient(key: number) {
        const seat = 1 + (key % (CLIENTS - 1));
        clients[seat].kill();
        clients[seat] = newClient(seat);
      },
    };

    const outcomes: string[] = [];
    const make = async (client: SoakClient, { tool, arguments: args, cancelAfterMs }) => {
      const isList = tool === 'tools/list';
      const reply = await (isList
        ? client.request(tool, {})
        : client.request('tools/call', { name: tool, arguments: args }, cancelAfterMs));
      if (!reply || outcomeOf(reply)) return reply ? outcomeOf(reply) : 'abandoned';
      const isOwn =
        reply.result &&
        (isList ? reply.result.tools?.[0].name === 'get_echo' : textOf(reply).startsWith(`${args.key} `));
      if (!isOwn) complaints.push(`call ${args.key} got ${JSON.stringify(reply).slice(0, 200)}`);
      return 'ok';
    };
    const runHalf = async (half: typeof calls) => {
      const [queue, suffered] = [half.values(), []];
      const keepCalling = async (seat: number) => {
        for (const call of queue) {
          const { key } = call.arguments;
          if (mishaps.has(key)) suffered.push(suffer[mishaps.get(key)](key));
          outcomes[key] = await make(clients[seat], call);
        }
      };
      await Promise.all(
        Array.from({ length: CLIENTS * OPEN_PER_CLIENT }, (_, lane) => keepCalling(lane % CLIENTS)),
      );
      await Promise.all(suffered);
      for (const client of clients)
        expect(await make(client, { tool: 'get_echo', arguments: { key: -1 } })).toBe('ok');
      const { heapUsed, external } = await app.memory();
      return {
        app: (heapUsed + external) / MIB,
        launcher: clients[0].memory() / MIB,
        starts: app.starts.length,
      };
    };

    const began = Date.now();
    const halfway = await runHalf(calls.slice(0, CALLS / 2));
    const end = await runHalf(calls.slice(CALLS / 2));
    // A call that is stalled at the server could still run after its caller was told that it had not.
    await sleep(1000);

    for (const {
      tool,
      arguments: { key },
    } of calls) {
      if (tool === 'get_echo' || tool === 'tools/list') continue;
      const [runs, outcome] = [server.executions.get(key) ?? 0, outcomes[key]];
      const possible =
        outcome === 'ok' ? [1] : outcome === 'outcome-unknown' || outcome === 'abandoned' ? [0, 1] : [0];
      if (!possible.includes(runs))
        complaints.push(`${tool} ${key} ran ${runs} times and was reported as ${outcome}`);
      if (runs > 0 && tool !== 'create_note' && !approved.has(key))
        complaints.push(`${tool} ${key} ran unapproved`);
    }
    const tally = (names: string[]) =>
      names.reduce((counts, name) => ({ ...counts, [name]: (counts[name] ?? 0) + 1 }), {});
    const [ended, suffered] = [tally(outcomes), tally([...mishaps.values()])];
    const seconds = (Date.now() - began) / 1000;
    console.log({
      seconds,
      ended,
      suffered,
      changes: server.executions.size,
      approved: approved.size,
      halfway,
      end,
    });

    expect(complaints.slice(0, 20)).toEqual([]);
    expect(ended.ok).toBeGreaterThan(CALLS * 0.8);
    expect(approved.size).toBeGreaterThan(CALLS / 5000);
    expect(Object.keys(ended)).toEqual(expect.arrayContaining(['outcome-unknown', 'declined', 'abandoned']));
    expect([halfway.starts, end.starts]).toEqual([1 + suffered.killApp, 1 + suffered.killApp]);
    // The app remembers ten minutes of changes, to recognise a repeat.
    expect(end.app - halfway.app).toBeLessThan(3 + (server.executions.size / 2) * (500 / MIB));
    expect(end.launcher - halfway.launcher).toBeLessThan(16);
  },
);
