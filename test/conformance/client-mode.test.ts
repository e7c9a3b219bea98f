import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { defaultEntry, readForm } from '../../common/form.ts';
import { startBridge } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { requiredScenarios, runSuite } from './suite.ts';

const ARGUMENTS = {
  add_numbers: () => ({ a: 2, b: 3 }),
  valid_tool: () => ({ region: 'eu' }),
  json_schema_echo: (tools) => ({ schema: tools[0].inputSchema }),
};

/** The person sends each form as the window first shows it. */
async function sendDefaults({ question: { fields } }) {
  const entries = fields.map((field) => defaultEntry(field, 'en'));
  return { action: 'accept', content: readForm(fields, entries, 'en') };
}

/** Uses everything that the scenario's server offers, as a host would through a launcher. */
async function useServer(bridge, { url, context }) {
  await bridge.add({ url, token: 'conformance-token' });
  const client = await bridge.connect();
  const listed = (await client.request('tools/list')).result.tools;
  const tools = listed.filter(({ name }) => !name.startsWith('trackily_'));
  const calls = context.toolCalls ?? tools.map(({ name }) => ({ name, arguments: ARGUMENTS[name]?.(tools) }));
  for (const call of calls) await client.call(call.name, call.arguments);
  for (const { uri } of (await client.request('resources/list')).result?.resources ?? []) {
    await client.request('resources/read', { uri });
  }
  for (const { name } of (await client.request('prompts/list')).result?.prompts ?? []) {
    await client.request('prompts/get', { name });
  }
}

const scenarios = ['2025-11-25', '2026-07-28'].flatMap((revision) =>
  [...requiredScenarios(revision, 'client'), 'json-schema-2020-12-preservation']
    // Trackily has API keys, so the bridge has no OAuth.
    .filter((scenario) => !scenario.startsWith('auth/'))
    .map((scenario) => [scenario, revision]),
);

test.each(scenarios)('the HTTP side passes %s of %s', async (scenario, revision) => {
  const bridge = await startBridge();
  bridge.person.onQuestion = sendDefaults;
  bridge.person.onApproval = approveAll;
  let used;
  const handOver = createServer(async (request, response) => {
    used = useServer(bridge, await json(request));
    await Promise.allSettled([used]);
    await bridge.engine.stop({ deliberate: true });
    response.end();
  });
  await once(handOver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void handOver.close());

  const command = `"${process.execPath}" test/conformance/hand-over.mjs`;
  const results = await runSuite(
    ['client', '--command', command, '--scenario', scenario, '--spec-version', revision],
    {
      HAND_OVER_URL: `http://127.0.0.1:${handOver.address().port}`,
    },
  );

  await used;
  expect(results[scenario].faults).toEqual([]);
  expect(results[scenario].passed).toBeGreaterThan(0);
});
