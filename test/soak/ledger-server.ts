import { setTimeout as sleep } from 'node:timers/promises';
import { textResult } from '../support/scripted-server.ts';
import { startTracker } from '../support/tracker.ts';

const PADDING = 'x'.repeat(200_000);
const TWO_STEP = {
  name: 'purge_notes',
  inputSchema: { type: 'object', properties: { confirm_token: { type: 'string' } } },
};

/** Counts what it executes, and answers each call's first attempt with the fault that the call names. */
export async function startLedgerServer() {
  const server = await startTracker({ name: 'Trackily', sessions: true });
  const executions = new Map<number, number>();
  const faulted = new Set<number>();
  let restarting = Promise.resolve();
  server.tools.push(TWO_STEP);

  server.on['tools/call'] = async (call) => {
    // Keeps the count, which names sessions, and frees the rest.
    server.requests.fill(undefined, -20);
    const { name, arguments: args } = call.params;
    const { key, shape } = args;
    if (name === TWO_STEP.name && args.confirm_token === undefined) {
      return textResult(
        JSON.stringify({ requires_confirmation: true, confirm_token: `ticket-${key}-7f3a9c` }),
      );
    }
    const fault = faulted.has(key) ? undefined : args.fault;
    if (fault) faulted.add(key);
    if (fault === 'resetBefore') return call.reset();
    if (fault === 'tooMany') return call.send('Slow down', 429);
    if (fault === 'stall') await sleep(700);

    if (name !== 'get_echo') executions.set(key, (executions.get(key) ?? 0) + 1);
    if (fault === 'resetAfter') return call.reset();
    if (fault === 'badGateway') return call.send('<html>Bad gateway</html>', 502);
    if (shape === 'stream') call.stream();
    if (fault === 'truncate') return void call.response.write('{"result":{"con', () => call.reset());
    return textResult(`${key} ${shape === 'large' ? PADDING : ''}`);
  };

  /** It comes back with no sessions, and every third time in the other era. */
  let restarts = 0;
  const restart = () =>
    (restarting = restarting.then(async () => {
      await server.stop();
      server.sessionIds.clear();
      if (++restarts % 3 === 2) server.era = server.era === 'legacy' ? 'modern' : 'legacy';
      await sleep(200);
      await server.start();
    }));
  return { url: server.url, token: server.token, executions, restart };
}
