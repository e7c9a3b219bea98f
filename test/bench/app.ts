import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sandboxArguments } from '../../bridge/cli/electron-binary.ts';
import { electronBinary } from '../support/desktop-needs.ts';
import { withDescendants } from '../support/desktop-session.ts';
import { StdioClient } from './clients.ts';
import { cpuMs, figure, interleaved, memoryMb, row, spread } from './figures.ts';
import { fillLog } from './fill-log.ts';
import { timeStart } from './relay.ts';
import type { Stage } from './stage.ts';
import { measureWatches } from './watches.ts';

/** Once the collections that follow a start are over. */
async function idleCost(pid: number) {
  await sleep(40_000);
  const pids = withDescendants(pid);
  const before = cpuMs(pids);
  await sleep(30_000);
  return { cpu: cpuMs(pids) - before, memory: memoryMb(pids, 'Pss') };
}

/** From the request to open until the window is shown with its content; then to a page of Activity, and to a search's result. */
async function timeWindow(stage: Stage, entries: number) {
  const app = await stage.launchApp('--hidden');
  await sleep(1500);
  const opening = app.firstWindow();
  const start = performance.now();
  await app.evaluate(({ app: electron }) => {
    const shown = new Promise((done) =>
      electron.once('browser-window-created', (_, window) => window.once('show', done)),
    );
    electron.emit('activate');
    return shown.then(() => undefined);
  });
  const page = await opening;
  await page.waitForFunction(() => document.querySelector('nav button'));
  const open = performance.now() - start;
  // Overview is the first to read the log, so its wait counts towards Activity's.
  await page.waitForFunction(() => document.querySelector('.calls .call'));
  const firstRead = performance.now() - start - open;
  await sleep(500);
  const inPage = await page.evaluate(async (last) => {
    const time = async (act, done) => {
      const from = performance.now();
      act();
      while (!done()) await new Promise(requestAnimationFrame);
      return performance.now() - from;
    };
    const rows = () => document.querySelectorAll('.calls .call').length;
    const activity = await time(
      () => document.querySelectorAll('nav button')[2].click(),
      () => rows() > 10,
    );
    await new Promise((done) => setTimeout(done, 500));
    const field = document.querySelector('input[type=search]');
    field.value = `"campaign_id":${last},`;
    const search = await time(
      () => field.dispatchEvent(new Event('input', { bubbles: true })),
      () => rows() === 1,
    );
    return { activity, search };
  }, entries - 5);
  await app.close();
  return { open, ...inPage, activity: firstRead + inPage.activity };
}

/** The simulated instance's tools, repeated under other names. */
async function serveTools(tools: { name: string }[], times: number) {
  const listed = JSON.stringify({
    tools: Array.from({ length: times }, (_, copy) =>
      tools.map((tool) => ({ ...tool, name: `${tool.name}_${copy}` })),
    ).flat(),
  });
  const results = {
    initialize: '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}',
    'tools/list': listed,
  };
  const server = createServer(async (request, response) => {
    const { id = null, method } = await json(request);
    response.end(`{"jsonrpc":"2.0","id":${id},"result":${results[method] ?? '{}'}}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    era: 'legacy',
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    token: 'tly_ap_bench_0123456789',
    stop: () => server.close().closeAllConnections(),
  };
}

export const appMeasures: Record<string, (stage: Stage) => Promise<void>> = {
  async idle(stage) {
    const empty = join(stage.folder, 'empty.cjs');
    const icon = JSON.stringify(resolve('assets/icon.png'));
    writeFileSync(
      empty,
      `const { app, Tray, Menu } = require('electron'); app.disableHardwareAcceleration();
      app.whenReady().then(() => (globalThis.tray = new Tray(${icon})).setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }])));`,
    );
    // One at a time: two running at once would share pages, and halve each other's figure.
    const emptyApp = stage.spawn(electronBinary(), [...sandboxArguments(), empty]);
    const floor = await idleCost(emptyApp.pid);
    emptyApp.kill();
    await once(emptyApp, 'exit');

    await stage.startApp();
    const client = new StdioClient(await stage.bridge(await stage.startServer('legacy')));
    await client.open();
    const { memory, cpu } = await idleCost(stage.app.pid);
    row(
      'Memory with no window (PSS, all processes)',
      `${figure(memory)} MB; an empty tray app ${figure(floor.memory)} MB`,
    );
    row('CPU time in 30 idle seconds, a host connected', `${cpu} ms; an empty tray app ${floor.cpu} ms`);
    await client.close();
  },

  async dialog(stage) {
    await stage.startApp();
    const client = new StdioClient(await stage.bridge(await stage.startServer('legacy')));
    await client.open();
    const times = [];
    for (let round = 0; round < 11; round++) {
      await sleep(500);
      times.push(
        await stage.timeToWindow(() =>
          client.request('tools/call', { name: 'pause_campaign', arguments: { campaign_id: 9 } }),
        ),
      );
      await stage.dismiss();
    }
    row(
      'Call to visible dialog, preview included',
      `${spread(times, 'ms')}; the first ${figure(times[0])} ms`,
    );
    await client.close();
  },

  async window(stage) {
    await stage.startApp();
    await stage.bridge(await stage.startServer('legacy'));
    await stage.stopApp();
    for (const entries of [10_000, 100_000]) {
      await fillLog(stage.profile, entries);
      const runs = [];
      for (let round = 0; round < 5; round++) runs.push(await timeWindow(stage, entries));
      const [open, activity, search] = ['open', 'activity', 'search'].map((name) =>
        runs.map((run) => run[name]),
      );
      if (entries === 100_000) row('Window open, first time since start', spread(open, 'ms'));
      row(
        `Activity at ${figure(entries)} entries: first page; a search`,
        `${spread(activity, 'ms')}; ${spread(search, 'ms')}`,
      );
    }
  },

  watches: measureWatches,

  async tools(stage) {
    await stage.startApp();
    const client = new StdioClient(await stage.bridge(await stage.startServer('legacy')));
    const tools = (await client.open()).reply.result.tools.slice(0, 181);
    await client.close();
    const servers = [await serveTools(tools, 1), await serveTools(tools, 10)];
    const [few, many] = [await stage.bridge(servers[0]), await stage.bridge(servers[1])];
    const times = await interleaved(11, { few: () => timeStart(few), many: () => timeStart(many) });
    row('Spawn to tool list: 181 tools; 1,810', `${spread(times.few, 'ms')}; ${spread(times.many, 'ms')}`);
    for (const server of servers) server.stop();
  },
};
