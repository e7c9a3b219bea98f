import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { addLiveTraffic } from './live-traffic.ts';
import { startSimulator } from './simulator.ts';

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      era: { type: 'string', default: 'legacy' },
      port: { type: 'string', default: '0' },
      'no-record': { type: 'boolean' },
      live: { type: 'boolean' },
      'token-from-stdin': { type: 'boolean' },
    },
  });
  const { era } = values;
  if (era !== 'legacy' && era !== 'modern') throw new Error(`--era is legacy or modern, not "${era}".`);
  if (!/^\d+$/.test(values.port)) throw new Error(`--port is a number, not "${values.port}".`);

  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const token = values['token-from-stdin'] ? String((await lines.next()).value ?? '').trim() : undefined;
  if (token === '') throw new Error('--token-from-stdin needs a token on the first line of stdin.');

  const simulator = await startSimulator({
    era,
    token,
    port: Number(values.port),
    record: !values['no-record'],
  });
  if (values.live) setInterval(addLiveTraffic, 3000, simulator).unref();
  console.log(JSON.stringify({ url: simulator.url, token: simulator.token }));

  // Ending with stdin means that a parent which dies leaves no server behind.
  while (!(await lines.next()).done);
  await simulator.stop();
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
