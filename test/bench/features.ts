import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { askApp } from '../../bridge/cli/app-link.ts';
import { startSimulator } from '../../demo/server/simulator.ts';
import { QUESTION } from '../support/desktop-bridge.ts';
import { campaignsLike } from '../support/simulator.ts';
import { StdioClient, timeCall } from './clients.ts';
import { figure, median } from './figures.ts';
import { fillLog } from './fill-log.ts';
import type { Stage } from './stage.ts';

const USUAL = { campaigns: 500, entries: 10_000, rows: 2.5 };
const ROUNDS = 6;
const STOP_LOSS = [
  { field: 'roi', side: 'below', limit: 0 },
  { field: 'spend', side: 'above', limit: 100 },
];

/** The simulated Trackily with more campaigns, and its tools repeated under other names. */
async function startLargeTracker(scale: number) {
  const trackily = await startSimulator({ era: 'legacy', record: false });
  trackily.data.campaigns = campaignsLike(trackily.data.campaigns, USUAL.campaigns * scale);
  const front = createServer(async (request, response) => {
    const body = await text(request);
    const answer = await fetch(trackily.url, {
      method: 'POST',
      headers: { authorization: request.headers.authorization },
      body,
    });
    response.writeHead(answer.status, { 'content-type': 'application/json' });
    if (!body.includes('"tools/list"')) return response.end(await answer.text());
    const reply = await answer.json();
    const copies = Array.from({ length: scale - 1 }, (_, copy) =>
      reply.result.tools.map((tool) => ({ ...tool, name: `${tool.name}_${copy}` })),
    );
    reply.result.tools.push(...copies.flat());
    response.end(JSON.stringify(reply));
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  return {
    era: 'legacy' as const,
    url: `http://127.0.0.1:${front.address().port}/mcp`,
    token: trackily.token,
    stop: () => (front.close().closeAllConnections(), trackily.stop()),
  };
}

function throughLauncher(stage: Stage, client: StdioClient, scale: number) {
  const call = (name: string, args: object) => client.request('tools/call', { name, arguments: args });
  const toPrompt = async (name: string, args: object, title?: string) => {
    const time = await stage.timeToWindow(() => call(name, args));
    await stage.dismiss(title);
    return time;
  };
  const rows = Array.from({ length: Math.ceil(USUAL.rows * scale) }, (_, at) => ({
    name: 'pause_campaign',
    arguments: { campaign_id: at + 1 },
  }));
  const where = STOP_LOSS.map(({ field, side, limit }) => ({ field, [side]: limit }));
  let notes = 0;
  return {
    'A search for a tool, with `trackily_describe`': () =>
      timeCall(client, 'trackily_describe', { search: 'budget de la campagne' }),
    'A read': () => timeCall(client, 'get_campaign', { campaign_id: 2 }),
    'The same, with `trackily_query`': () =>
      timeCall(client, 'trackily_query', { name: 'get_campaign', arguments: { campaign_id: 2 } }),
    'A change that runs unasked': () =>
      timeCall(client, 'update_campaign', { campaign_id: 2, notes: `Note ${++notes}` }),
    'The history, with `trackily_history`': () => timeCall(client, 'trackily_history', {}),
    'A search in it': () => timeCall(client, 'trackily_history', { search: 'Campaign 4995' }),
    'A budget change, to its dialog': () =>
      toPrompt('set_campaign_budget', { campaign_id: 2, daily_budget: 900 }),
    'A batch, to its checklist': () => toPrompt('trackily_batch', { calls: rows }),
    async 'An undo, to its dialog'() {
      const { changes } = JSON.parse((await call('trackily_history', {})).reply.result.content[0].text);
      return toPrompt('trackily_undo', { id: changes[0].id });
    },
    'A new watch, to its dialog': () => toPrompt('trackily_watch', { kind: 'campaign', where }, QUESTION),
  };
}

function throughWindow(page, instanceId: string) {
  /** From a click in the sidebar, made on Settings, until the screen has drawn its content. */
  const screen = (name: string, content: string) => () =>
    page.evaluate(
      async ([name, content]) => {
        const click = (label) =>
          [...document.querySelectorAll('nav button')]
            .find((each) => each.textContent.includes(label))
            .click();
        click('Settings');
        await new Promise((done) => setTimeout(done, 200));
        const start = performance.now();
        click(name);
        while (!document.querySelector(content)) await new Promise(requestAnimationFrame);
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        return performance.now() - start;
      },
      [name, content],
    );
  const operation = (name: string, input: object) => () =>
    page.evaluate(
      async ([name, input]) => {
        const start = performance.now();
        const result = await window.bridge.run(name, input);
        if (!result.ok) throw new Error(result.problem.text.en);
        return performance.now() - start;
      },
      [name, input],
    );
  return {
    'Window: Overview': screen('Overview', '.calls .call'),
    'Window: Activity': screen('Activity', '.calls .call'),
    'Window: Tools, its first rows': screen('Tools', 'tbody tr'),
    'Window: Tools, its last row': screen('Tools', '[aria-label=trackily_watch]'),
    'Window: the campaigns that a new watch matches': operation('watches.matches', {
      instanceId,
      kind: 'campaign',
      where: STOP_LOSS,
      skipPaused: false,
    }),
    'Window: the state that every screen asks for': operation('state', {}),
    'Window: Doctor': operation('doctor', {}),
  };
}

/** By feature: the first use since the app started, then the median of the others. */
export async function timeFeatures(stage: Stage, scale: number) {
  const tracker = await startLargeTracker(scale);
  await stage.startApp();
  const bridge = await stage.bridge(tracker);
  const [{ id }] = (await askApp(stage.profile, 'state', {})).instances;
  await stage.stopApp();
  await fillLog(stage.profile, USUAL.entries * scale, id);
  const app = await stage.launchApp('--hidden', `--node=${process.execPath}`);
  const client = new StdioClient(bridge);
  await client.open();

  const results: Record<string, string> = {};
  const time = async (features: Record<string, () => Promise<number>>) => {
    for (const [name, use] of Object.entries(features)) {
      const times = [];
      for (let round = 0; round < ROUNDS; round++) times.push(await sleep(300).then(use));
      results[name] = `${figure(median(times.slice(1)))} ms; first ${figure(times[0])}`;
    }
  };
  await time(throughLauncher(stage, client, scale));
  const opening = app.waitForEvent('window', (page) => page.url().includes('/app/'));
  await app.evaluate(({ app: electron }) => electron.emit('activate'));
  const page = await opening;
  await page.waitForSelector('nav button');
  await time(throughWindow(page, id));
  await client.close();
  await app.close();
  await tracker.stop();
  return results;
}
