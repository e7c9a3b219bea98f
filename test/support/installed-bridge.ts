import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { answer, APPROVAL, endOf, runCli, setUp } from './desktop-bridge.ts';
import type { Desktop } from './desktop.ts';
import { textOf } from './raw-client.ts';
import { simulatedTrackily } from './simulator.ts';

export const run = promisify(execFile);

/** Add, connect, spawn from the config, a read, then a refused and an approved destructive call. */
export async function expectMainJob(desktop: Desktop) {
  const trackily = await simulatedTrackily();
  const claude = await setUp(desktop, trackily);
  expect(textOf(await claude.call('list_campaigns'))).toContain(trackily.data.campaigns[0].name);

  const refused = claude.call('delete_campaign', { campaign_id: 2 });
  await answer(desktop, APPROVAL, 'Escape');
  expect(endOf(await refused)).toBe('declined');
  await desktop.windowGone(APPROVAL);

  const approved = claude.call('delete_campaign', { campaign_id: 3 });
  await answer(desktop, APPROVAL, 'Tab', 'Return');
  expect(endOf(await approved)).toBe('done');
  expect(trackily.executions).toEqual([{ tool: 'delete_campaign', arguments: { campaign_id: 3 } }]);
}

/** With no display and no terminal, the walk-through runs to its end by itself. */
export async function expectDemo(desktop: Desktop) {
  const display = desktop.env['DISPLAY'];
  desktop.env['DISPLAY'] = '';
  const demo = await runCli(desktop, ['demo']).finally(() => (desktop.env['DISPLAY'] = display));
  expect(demo).toMatchObject({ code: 0, stdout: expect.stringContaining('delete_campaign') });
}
