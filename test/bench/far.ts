import { setTimeout as sleep } from 'node:timers/promises';
import { APPROVAL } from '../support/desktop-bridge.ts';
import { StdioClient, timeCall } from './clients.ts';
import { row, spread } from './figures.ts';
import { type Server, type Stage } from './stage.ts';

const ROUNDS = 5;
const PAUSE_MS = 5000;
const READING_MS = 2000;
/** The proxy has closed every connection by then, and the tool list is too old for a change. */
const LONG_PAUSE_MS = 80_000;

const pause = (id: number) => ({ name: 'pause_campaign', arguments: { campaign_id: id } });
const CHECKLIST = Array.from({ length: 25 }, (_, at) =>
  at < 22
    ? { name: 'delete_campaign', arguments: { campaign_id: at + 1 } }
    : { name: 'delete_offer', arguments: { offer_id: at - 21 } },
);

/** A Tier-2 call and a checklist over TLS. The app starts afresh for each round, so that no round leaves connections to the next. */
export async function measureFar(stage: Stage, era: Server['era']) {
  await stage.startApp();
  const near = await stage.startServer(era);
  let paused = 0;
  for (const roundTripMs of [80, 200]) {
    const { server, trust, stop } = await stage.farAway(near, roundTripMs);
    const bridge = await stage.bridge(server, ...trust.options);
    const trips = { dialog: [], approved: [], checklist: [], cold: [] };
    for (let round = 0; round < ROUNDS; round++) {
      await stage.stopApp();
      await stage.startApp();
      const client = new StdioClient(bridge);
      await client.open();
      await timeCall(client, 'list_campaigns', { limit: 1 });
      await sleep(PAUSE_MS);

      let reply;

      trips.dialog.push(
        await stage.timeToWindow(() => (reply = client.request('tools/call', pause(++paused)))),
      );
      await sleep(READING_MS);
      await stage.keys(await stage.window(APPROVAL), 'Tab');
      const keyboard = stage.spawn('xdotool', ['-'], { stdio: 'pipe' });
      await sleep(200);
      const start = performance.now();
      keyboard.stdin.end('key Return\n');
      const answered = await reply;
      if (answered.reply.result.isError) throw new Error(`Not approved: ${JSON.stringify(answered.reply)}`);
      trips.approved.push(answered.at - start);
      await sleep(PAUSE_MS);

      trips.checklist.push(
        await stage.timeToWindow(() =>
          client.request('tools/call', { name: 'trackily_batch', arguments: { calls: CHECKLIST } }),
        ),
      );
      await stage.dismiss();
      if (round === 0) {
        await sleep(LONG_PAUSE_MS);
        trips.cold.push(await stage.timeToWindow(() => client.request('tools/call', pause(22))));
        await stage.dismiss();
      }
      await client.close();
    }
    row(
      `${era}, ${roundTripMs} ms`,
      ...Object.values(trips).map((times) =>
        spread(
          times.map((time) => time / roundTripMs),
          '',
        ),
      ),
    );
    stop();
  }
}
