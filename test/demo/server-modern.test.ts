import { expect, test } from 'vitest';
import { open, post, start } from './server-clients.ts';

/** One request with nothing retried or added by a client. */
async function send(simulator, method, params = {}, headers = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  const response = await post(
    simulator,
    { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } },
    {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      ...(params.name && { 'mcp-name': params.name }),
      ...headers,
    },
  );
  return response.json();
}

async function openAnswering(answer) {
  const opened = await open('modern');
  const questions = [];
  opened.client.setRequestHandler('elicitation/create', ({ params }) => {
    questions.push(params);
    return answer;
  });
  return { ...opened, questions };
}

test('lists say how long they may be cached', async () => {
  const { result } = await send(await start('modern'), 'tools/list');
  expect(result).toMatchObject({ resultType: 'complete', ttlMs: 60_000, cacheScope: 'private' });
});

test('a campaign is launched with the answers to a form of eight fields', async () => {
  const content = {
    daily_budget: 75,
    countries: ['BE'],
    pacing: 'fast',
    cost_model: 'cpm',
    placements: ['stories'],
  };
  const { simulator, call, questions } = await openAnswering({ action: 'accept', content });
  await call('launch_campaign', { campaign_id: 24 });
  expect(Object.keys(questions[0].requestedSchema.properties)).toHaveLength(8);
  expect(questions[0].requestedSchema.properties.cost_model.enumNames).toHaveLength(2);
  expect(simulator.data.campaigns[23]).toMatchObject({ is_active: true, ...content });
  expect(simulator.executions).toEqual([{ tool: 'launch_campaign', arguments: { campaign_id: 24 } }]);
});

test.each([
  ['declined', { action: 'decline' }, { operator_answer: 'decline' }],
  [
    'out of range',
    { action: 'accept', content: { daily_budget: 1, countries: ['FR'] } },
    { error: expect.stringContaining('daily_budget') },
  ],
])('a form that is %s launches nothing', async (_case, answer, reply) => {
  const { simulator, call } = await openAnswering(answer);
  expect(await call('launch_campaign', { campaign_id: 24 })).toMatchObject(reply);
  expect(simulator.data.campaigns[23].is_active).toBe(false);
  expect(simulator.executions).toEqual([]);
});

test('answers count only with the requestState of that very call', async () => {
  const simulator = await start('modern');
  const launch = (campaign_id, more) =>
    send(simulator, 'tools/call', { name: 'launch_campaign', arguments: { campaign_id }, ...more });
  const { requestState } = (await launch(24)).result;
  const inputResponses = { operator: { action: 'accept', content: { daily_budget: 75, countries: ['FR'] } } };
  expect((await launch(24, { inputResponses })).result.resultType).toBe('input_required');
  expect((await launch(24, { inputResponses, requestState: 'invented' })).error.code).toBe(-32602);
  expect((await launch(23, { inputResponses, requestState })).error.code).toBe(-32602);
  expect(simulator.executions).toEqual([]);
});

test('linking a traffic source asks to open a page of the simulator', async () => {
  const { simulator, call, questions } = await openAnswering({ action: 'accept' });
  const reply = await call('connect_traffic_source', { traffic_source_id: 2 });
  expect(questions).toMatchObject([
    { mode: 'url', url: `http://127.0.0.1:${simulator.port}/admin/connect?traffic_source=2` },
  ]);
  expect((await fetch(questions[0].url)).status).toBe(200);
  expect(reply.traffic_source.connection).toBe('linked');
});

test('a mirrored argument needs its header', async () => {
  const { simulator, client, call } = await open('modern');
  await client.listTools();
  expect((await call('get_country_stats', { country: 'SN' })).clicks).toBe(7420);
  expect(simulator.requests.at(-1).headers['mcp-param-country']).toBe('SN');
  const bare = await send(simulator, 'tools/call', {
    name: 'get_country_stats',
    arguments: { country: 'SN' },
  });
  expect(bare.error.code).toBe(-32020);
});

test('the full report sends progress, and logs when asked to', async () => {
  const { client } = await open('modern');
  const [progress, logs] = [[], []];
  client.setNotificationHandler('notifications/message', ({ params }) => void logs.push(params.data));
  const request = { name: 'get_full_report', arguments: { duration_ms: 0 } };
  await client.callTool(request, { onprogress: (update) => progress.push(update.progress) });
  expect([progress, logs]).toEqual([[1, 2, 3, 4, 5, 6, 7], []]);
  await client.callTool({ ...request, _meta: { 'io.modelcontextprotocol/logLevel': 'info' } });
  expect(logs).toHaveLength(7);
});

test('the full report stops when it is cancelled', async () => {
  const { simulator, client } = await open('modern');
  const cancel = new AbortController();
  const request = { name: 'get_full_report', arguments: { duration_ms: 600_000 } };
  const pending = client.callTool(request, {
    signal: cancel.signal,
    onprogress: () => cancel.abort(new Error('enough')),
  });
  await expect(pending).rejects.toThrow(/enough/);
  await expect
    .poll(() => simulator.cancellations)
    .toEqual([{ tool: request.name, arguments: request.arguments }]);
});

test('a listener hears of the resources that changed, and of the tool list', async () => {
  const { simulator, client, call } = await open('modern');
  const heard = [];
  client.setNotificationHandler(
    'notifications/resources/updated',
    ({ params }) => void heard.push(params.uri),
  );
  client.setNotificationHandler('notifications/tools/list_changed', () => void heard.push('tools'));
  const [dashboard, first, second] = ['stats/dashboard', 'campaign/1', 'campaign/2'].map(
    (path) => `trackily://${path}`,
  );
  await client.listen({ toolsListChanged: true, resourceSubscriptions: [dashboard, first, second] });
  simulator.updateCampaign(1, { spend: 9000 });
  await call('update_campaign', { campaign_id: 2, notes: 'Vu' });
  simulator.setToolEnabled('list_tags', false);
  await expect.poll(() => heard).toEqual([dashboard, first, second, 'tools']);
  expect((await client.listTools()).tools).toHaveLength(180);
});

test.each([
  ['dropped', (simulator) => simulator.dropStreams()],
  ['left with a revoked token', (simulator) => simulator.revokeToken(simulator.token)],
  ['left by a change of era', (simulator) => simulator.setEra('legacy')],
])('a stream that is %s ends without a goodbye', async (_case, cut) => {
  const { simulator, client } = await open('modern');
  const subscription = await client.listen({ toolsListChanged: true });
  cut(simulator);
  expect(await subscription.closed).toBe('remote');
});
