import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { language } from '../bridge/cli/words.ts';
import { reportOf } from '../common/user-error.ts';
import { version } from '../package.json';
import { builtFile, startBridge } from './bridges.ts';
import { say, tell } from './narration.ts';
import { startSimulator } from './server/simulator.ts';
import { walkThrough } from './walk-through.ts';

async function runDemo(signal: AbortSignal): Promise<void> {
  const profile = mkdtempSync(join(tmpdir(), 'trackily-demo-'));
  const cleanUps: (() => unknown)[] = [
    () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }),
  ];
  try {
    tell(say.intro);
    const trackily = await startSimulator({ era: 'legacy' });
    cleanUps.unshift(trackily.stop);
    const bridge = await startBridge(profile, { address: trackily.url, token: trackily.token }, signal);
    cleanUps.unshift(bridge.stop);
    tell(`\n${say.places[bridge.place]}`);

    const client = new Client({ name: 'Demo', version });
    cleanUps.unshift(() => client.close());
    const args = [builtFile('launcher.cjs'), '--profile', profile];
    await client.connect(new StdioClientTransport({ command: process.execPath, args }), { signal });
    await walkThrough(client, trackily, bridge.place, signal);
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(name, () => interrupted.abort(128 + constants.signals[name]));
// A reader that has left, such as `head`, is no reason to skip the clean-up.
process.stdout.on('error', () => undefined);

runDemo(interrupted.signal).catch((error: unknown) => {
  const { aborted, reason } = interrupted.signal;
  console.error(aborted ? '' : reportOf(error).text[language]);
  process.exitCode = aborted ? Number(reason) : 1;
});
