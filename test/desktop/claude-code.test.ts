import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, APPROVAL, runCli } from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { CLAUDE_CODE } from '../support/server-needs.ts';
import { simulatedTrackily } from '../support/simulator.ts';

test.each([
  ['full', 187],
  ['compact', 9],
])(
  'the real Claude Code reads, changes, is declined and undoes, with the %s list',
  async (list, toolCount) => {
    const [desktop, trackily] = await Promise.all([startDesktop(), simulatedTrackily()]);
    const before = structuredClone(trackily.data);
    mkdirSync(join(desktop.home, '.claude'));
    for (const args of [
      ['add', trackily.url],
      ['connect', 'claude-code', '--tools', list],
    ])
      expect(await runCli(desktop, args, trackily.token)).toMatchObject({ code: 0 });

    const own = (name, input) => ({ name: `mcp__trackily__${name}`, input });
    const tracker = (wrapper, name, input) =>
      list === 'full' ? own(name, input) : own(wrapper, { name, arguments: input });
    const steps = [
      () => tracker('trackily_query', 'list_campaigns', { limit: 2 }),
      () => tracker('trackily_change', 'pause_campaign', { campaign_id: 2 }),
      () => tracker('trackily_change', 'delete_campaign', { campaign_id: 1 }),
      () => own('trackily_history', {}),
      (history) => own('trackily_undo', { id: /"id":"(.+?)"/.exec(history)[1] }),
    ];
    const model = await startScriptedModel((results) => steps[results.length]?.(results.at(-1)));
    const env = {
      ...desktop.env,
      ANTHROPIC_API_KEY: 'none',
      ANTHROPIC_BASE_URL: model.url,
      HTTPS_PROXY: model.url,
      NO_PROXY: '127.0.0.1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
      ENABLE_TOOL_SEARCH: 'false',
    };
    const args = ['-p', 'go', '--permission-mode', 'default', '--allowedTools', 'mcp__trackily'];
    const ended = once(desktop.spawn(CLAUDE_CODE, args, { env }), 'exit');

    for (const keys of [['shift+Tab', 'Return'], ['Escape'], ['shift+Tab', 'Return']]) {
      const step = model.results.length;
      await answer(desktop, APPROVAL, ...keys);
      await expect.poll(() => model.results.length).toBeGreaterThan(Math.max(step, 1));
    }
    expect(await ended).toEqual([0, null]);
    expect(model.tools).toHaveLength(toolCount);
    expect(model.results).toEqual(
      [/FR Nutra/, /"success":true/, /declined.*Nothing ran/, /Mutuelle senior/, /"undone":true/].map(
        (text) => expect.stringMatching(text),
      ),
    );
    expect(trackily.executions.map(({ arguments: { campaign_id } }) => campaign_id)).toEqual([2, 2]);
    expect(trackily.data).toEqual(before);
    expect(trackily.issuedTokens).toHaveLength(2);
    expect(
      [trackily.token, ...trackily.issuedTokens].filter((token) => model.bodies.join().includes(token)),
    ).toEqual([]);
  },
);
