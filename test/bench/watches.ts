import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { askApp } from '../../bridge/cli/app-link.ts';
import { startSimulator } from '../../demo/server/simulator.ts';
import { until } from '../support/desktop-session.ts';
import { campaignsLike } from '../support/simulator.ts';
import { cpuMs, figure, median, memoryMb, row } from './figures.ts';
import type { Stage } from './stage.ts';

const WATCHES = 20;
const INTERVAL_SECONDS = 1;
const PASSES = 20;
const SIZES = [24, 500, 2000, 8000];

/** Stop-losses with different limits. Each matches about half of the campaigns, and must remember them all. */
function storeWatches(profile: string, instanceId: string) {
  const watches = Array.from({ length: WATCHES }, (_, at) => ({
    id: `bench-${at}`,
    instanceId,
    kind: 'campaign',
    where: [
      { field: 'roi', side: 'below', limit: -at },
      { field: 'spend', side: 'above', limit: 100 + at },
    ],
    skipPaused: false,
    intervalSeconds: INTERVAL_SECONDS,
    muted: false,
    told: [],
    cooling: [],
    absent: [],
    marks: [],
  }));
  writeFileSync(join(profile, 'watches.json'), JSON.stringify({ version: 2, watches, mutedAutomatic: [] }));
}

/** The real app, started afresh for each length of list. */
export async function measureWatches(stage: Stage) {
  const trackily = await startSimulator({ era: 'legacy' });
  const seeds = [...trackily.data.campaigns];
  await stage.startApp();
  await stage.bridge({ era: 'legacy', ...trackily });
  const [{ id: instanceId }] = (await askApp(stage.profile, 'state', {})).instances;
  const calls = () => trackily.requests.filter(({ message }) => message?.method === 'tools/call');
  const passes = () => calls().filter(({ message }) => !message.params.arguments.offset).length;

  for (const size of SIZES) {
    await stage.stopApp();
    trackily.data.campaigns = campaignsLike(seeds, size);
    storeWatches(stage.profile, instanceId);
    trackily.requests.length = 0;
    await stage.startApp();
    const { pid } = stage.app;
    /** Resolves as a pass begins. */
    const morePasses = async (count: number) => {
      for (const target = passes() + count; passes() < target;) {
        const before = passes();
        await until('a pass', () => passes() > before);
      }
    };
    await morePasses(6);
    const before = { cpu: cpuMs([pid]), calls: calls().length, time: performance.now() };
    const memory = [];
    for (let pass = 0; pass < PASSES; pass++) {
      await morePasses(1);
      memory.push(memoryMb([pid], 'Rss'));
    }
    const [cpu, requests, seconds] = [
      cpuMs([pid]) - before.cpu,
      calls().length - before.calls,
      (performance.now() - before.time) / 1000,
    ];

    row(
      `${figure(size)} campaigns under ${WATCHES} watches`,
      [
        `a pass every ${figure(seconds / PASSES)} s`,
        `${Math.round(requests / PASSES)} requests`,
        `${figure(cpu / PASSES)} ms of CPU`,
        `${figure(median(memory))} MB (RSS)`,
        `${figure(statSync(join(stage.profile, 'watches.json')).size / 1000)} kB stored`,
      ].join('; '),
    );
  }
  await trackily.stop();
}
