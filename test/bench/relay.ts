import { setTimeout as sleep } from 'node:timers/promises';
import { DirectClient, StdioClient, timeCall, type BenchClient, type Command } from './clients.ts';
import { measureContext } from './context.ts';
import { startFront } from './far-server.ts';
import { compare, interleaved, median, memoryMb, row } from './figures.ts';
import type { Server, Stage } from './stage.ts';

const smallCall = (client: BenchClient) => timeCall(client, 'list_campaigns', { limit: 1 });

const forEach = (clients: Record<string, BenchClient>, measure: (client: BenchClient) => Promise<number>) =>
  Object.fromEntries(Object.entries(clients).map(([name, client]) => [name, () => measure(client)]));

export async function timeStart(command: Command) {
  const start = performance.now();
  const client = new StdioClient(command);
  const { at } = await client.open();
  await client.close();
  return at - start;
}

async function withClients(
  commands: Record<string, Command | false>,
  server: Server,
  measure: (clients) => Promise<void>,
) {
  const given = Object.entries(commands).filter(([, command]) => command);
  const clients = {
    ...Object.fromEntries(given.map(([name, command]) => [name, new StdioClient(command)])),
    direct: new DirectClient(server),
  };
  await Promise.all([clients.bridge.open(), clients.rival.open()]);
  await measure(clients);
  await Promise.all(Object.values(clients).map((client) => client.close()));
}

const contenders = async (stage: Stage, server: Server, bridge: Command) => ({
  bridge,
  rival: stage.rival(server),
  bare: server.era !== 'modern' && (await stage.bareRelay(server)),
});

async function callsPerSecond(client: BenchClient, calls: number) {
  const start = performance.now();
  let left = calls;
  const caller = async () => {
    while (left-- > 0) await smallCall(client);
  };
  await Promise.all(Array.from({ length: 32 }, caller));
  return calls / ((performance.now() - start) / 1000);
}

export const relayMeasures: Record<string, (stage: Stage, server: Server, bridge: Command) => Promise<void>> =
  {
    context: measureContext,

    async start(stage, server, bridge) {
      const commands = Object.entries(await contenders(stage, server, bridge)).filter(
        ([, command]) => command,
      );
      const starts = Object.fromEntries(commands.map(([name, command]) => [name, () => timeStart(command)]));
      compare('Spawn to tool list, app running', 'ms', await interleaved(21, starts));
    },

    async 'start-delayed'(stage, server) {
      const front = await startFront(server.url, { delayMs: 80 });
      const far = { ...server, url: `http://127.0.0.1:${front.port}/mcp` };
      const [bridge, rival] = [await stage.bridge(far), stage.rival(far)];
      compare(
        'The same, 80 ms of server delay',
        'ms',
        await interleaved(11, { bridge: () => timeStart(bridge), rival: () => timeStart(rival) }),
      );
      front.stop();
    },

    async 'start-cold'(stage, server, bridge) {
      const rival = stage.rival(server, { npx: true });
      const cold = async () => {
        await stage.stopApp();
        const time = await timeStart(bridge);
        // The rest of the app's start must not slow the rival's turn.
        await sleep(1000);
        return time;
      };
      compare(
        'The same, app not running (mcp-remote under npx)',
        'ms',
        await interleaved(7, { bridge: cold, rival: () => timeStart(rival) }),
      );
    },

    calls: async (stage, server, bridge) =>
      withClients(await contenders(stage, server, bridge), server, async (clients) => {
        const rates = await interleaved(
          11,
          forEach(clients, (client) => callsPerSecond(client, 1000)),
        );
        const memory = {
          bridge: [memoryMb([clients.bridge.child.pid], 'Rss')],
          rival: [memoryMb([clients.rival.child.pid], 'Rss')],
        };
        const typicalCall = async (client: BenchClient) => {
          const times = [];
          for (let call = 0; call < 200; call++) times.push(await smallCall(client));
          return median(times);
        };
        const times = await interleaved(21, forEach(clients, typicalCall));
        const added = (name: string) => times[name]?.map((time, round) => time - times.direct[round]);
        compare('Small call, p50', 'ms', times);
        compare('Latency added to it', 'ms', {
          bridge: added('bridge'),
          rival: added('rival'),
          bare: added('bare'),
        });
        compare(
          'Calls a second, 32 open',
          '/s',
          await interleaved(
            11,
            forEach(clients, (client) => callsPerSecond(client, 3000)),
          ),
        );
        compare('The same, first 11,000 calls', '/s', rates);
        compare('Memory per launcher after those (RSS)', 'MB', memory);
      }),

    sizes: async (stage, server, bridge) =>
      withClients(await contenders(stage, server, bridge), server, async (clients) => {
        for (const [size, limit] of Object.entries({ '100 kB': 400, '1 MB': 4000, '10 MB': 40_000 })) {
          const reads = forEach(clients, (client) => timeCall(client, 'list_clicks', { limit }));
          await interleaved(2, reads);
          compare(`${size} result`, 'ms', await interleaved(21, reads));
        }
      }),

    async pause(stage, server) {
      const ways = { bridge: await stage.farAway(server, 80), rival: await stage.farAway(server, 80) };
      const bridge = await stage.bridge(ways.bridge.server, ...ways.bridge.trust.options);
      const rival = stage.rival(ways.rival.server, ways.rival.trust);
      await withClients({ bridge, rival }, server, async (clients) => {
        const times = { bridge: [], rival: [] };
        const idle = { bridge: 0, rival: 0 };
        await Promise.all([smallCall(clients.bridge), smallCall(clients.rival), sleep(2000)]);
        for (let round = 0; round < 3; round++) {
          for (const name in ways) idle[name] -= ways[name].requests();
          await sleep(20_000);
          for (const name in ways) idle[name] += ways[name].requests();
          for (const name in ways) times[name].push(await smallCall(clients[name]));
        }
        compare('Read after a 20 s pause, TLS, 80 ms link', 'ms', times);
        row('Requests in 60 idle seconds', String(idle.bridge), String(idle.rival), '', '', '');
      });
      for (const way of Object.values(ways)) way.stop();
    },
  };
