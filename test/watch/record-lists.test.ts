import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBridge, startBridgeOnSimulator } from '../support/bridge.ts';
import { startScriptedServer, textResult } from '../support/scripted-server.ts';
import { startEngineProcess } from '../support/engine-process.ts';
import { skippableClock } from './fake-clock.ts';
import { campagne, startOtherTracker, STOP_LOSS } from './other-tracker.ts';

const integer = { type: 'integer' };
const text = { type: 'string' };
const campaigns = (count) =>
  Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    name: `C${at + 1}`,
    roi: at === count - 1 ? -5 : 5,
    spend: 200,
  }));
const SEVEN = campaigns(7);
const json = (value) => textResult(JSON.stringify(value));

async function watching(server) {
  const bridge = await startBridge();
  const { id: instanceId } = await bridge.add(server);
  return { bridge, instanceId, ...watchesOf(bridge, instanceId) };
}

function watchesOf(bridge, instanceId) {
  const rule = { instanceId, kind: 'campaign', where: STOP_LOSS, skipPaused: false };
  return {
    matches: () => bridge.run('watches.matches', rule),
    add: (more = {}) => bridge.run('watches.add', { ...rule, intervalSeconds: 1, ...more }),
    said: (kind = 'watch') => bridge.alerts.filter((alert) => alert.kind === kind).map(({ body }) => body.en),
  };
}

function listing(properties, answer, { name = 'list_campaigns', required = [], on = {} } = {}) {
  return startScriptedServer({
    tools: [{ name, inputSchema: { type: 'object', properties, required } }],
    on: { 'tools/call': (received) => answer(received.params.arguments, received), ...on },
  });
}

const threeFrom = (from) => SEVEN.slice(from, from + 3);

test.each([
  [
    'an offset and a total',
    { limit: integer, offset: integer },
    ({ offset = 0 }) => ({ campaigns: threeFrom(offset), total: 7 }),
    3,
  ],
  [
    'an offset, and a limit that is silently lowered',
    { limit: integer, skip: integer },
    ({ skip = 0 }) => threeFrom(skip),
    3,
  ],
  [
    'pages from 1',
    { page: { ...integer, minimum: 1 } },
    ({ page = 1 }) => ({ data: threeFrom(3 * (page - 1)), meta: { total: '7' } }),
    3,
  ],
  [
    'pages from 1 that the schema does not explain',
    { page: integer },
    ({ page = 1 }) => threeFrom(3 * (page - 1)),
    4,
  ],
  [
    'pages from 0 that the schema does not explain',
    { page: integer },
    ({ page = 0 }) => threeFrom(3 * page),
    3,
  ],
  [
    'a cursor',
    { cursor: text },
    ({ cursor = '0' }) => ({
      items: threeFrom(+cursor),
      next_cursor: +cursor < 6 ? String(+cursor + 3) : null,
    }),
    3,
  ],
  [
    'edges and nodes',
    { first: integer, after: text },
    ({ after = '0' }) => ({
      campaigns: {
        edges: threeFrom(+after).map((node) => ({ node })),
        pageInfo: { hasNextPage: +after < 6, endCursor: String(+after + 3) },
      },
    }),
    3,
  ],
  [
    'the last id',
    { starting_after: integer },
    ({ starting_after = 0 }) => ({ data: threeFrom(starting_after), has_more: starting_after < 6 }),
    3,
  ],
  [
    'a count of pages',
    { page: { ...integer, default: 1 } },
    () => ({ data: SEVEN, meta: { last_page: 1 } }),
    1,
  ],
  [
    'a link to the next page',
    { page: { ...integer, default: 1 } },
    () => ({ results: SEVEN, next: null }),
    1,
  ],
  [
    'a total that only counts the page',
    { limit: { ...integer, maximum: 3 }, offset: integer },
    ({ offset = 0 }) => ({ data: threeFrom(offset), total: threeFrom(offset).length }),
    3,
  ],
  ['a map by id', {}, () => Object.fromEntries(SEVEN.map(({ id, ...row }) => [id, row])), 1],
  ['another list beside it', {}, () => ({ offers: campaigns(9), campaigns: SEVEN }), 1],
  [
    'its own keys',
    {},
    () =>
      SEVEN.map(({ id, name, ...row }) => ({
        offer_id: 1,
        offer_name: 'O',
        campaignId: id,
        campaignName: name,
        ...row,
      })),
    1,
  ],
])('a list is read to its end: %s', async (_how, properties, page, calls) => {
  const server = await listing(properties, (args) => json(page(args)));
  const { matches } = await watching(server);
  expect(await matches()).toEqual({
    total: 7,
    count: 1,
    records: [expect.objectContaining({ id: '7', name: 'C7' })],
  });
  expect(server.received('tools/call')).toHaveLength(calls);
});

test.each([
  ['structured content', { content: [], structuredContent: { result: SEVEN } }],
  ['a block for each row', { content: SEVEN.map((row) => json(row).content[0]) }],
  [
    'prose around the JSON',
    textResult(`Voici vos campagnes :\n\`\`\`json\n${JSON.stringify(SEVEN)}\n\`\`\``),
  ],
])('rows are found in %s', async (_shape, result) => {
  const { matches } = await watching(await listing({}, () => result));
  expect(await matches()).toMatchObject({ total: 7, count: 1, problem: undefined });
});

test.each([
  'campaigns_list',
  'listCampaigns',
  'tracker.campaign.list',
  'get_campaigns',
  'list_all_campaigns',
  'liste_des_campagnes',
])('%s is taken for the list of campaigns', async (name) => {
  const { bridge, instanceId } = await watching(await listing({}, () => json(SEVEN), { name }));
  expect(await bridge.run('watches.kinds', { instanceId })).toEqual(['campaign']);
});

test('a size that the tool refuses is lowered, and not asked for again', async () => {
  const server = await listing({ limit: integer, offset: integer }, ({ limit }) =>
    limit > 100
      ? { ...textResult('limit is at most 100'), isError: true }
      : json({ campaigns: SEVEN, total: 7 }),
  );
  const { add, said } = await watching(server);
  await add();
  await expect.poll(said).toEqual(['C7 (roi −5, spend 200)']);
  expect(
    server
      .received('tools/call')
      .slice(0, 3)
      .map(({ params }) => params.arguments.limit),
  ).toEqual([500, 100, 100]);
});

test('a list that reorders between two pages is not taken for a cut one', async () => {
  const server = await listing({ offset: integer }, ({ offset = 0 }) =>
    json({ campaigns: offset === 3 ? [SEVEN[2], SEVEN[4], SEVEN[5]] : threeFrom(offset), total: 7 }),
  );
  expect(await (await watching(server)).matches()).toMatchObject({ total: 6, problem: undefined });
});

test('a tool that takes no limit is trusted to give everything', async () => {
  const { matches } = await watching(await listing({}, () => json(campaigns(100))));
  expect(await matches()).toMatchObject({ total: 100, problem: undefined });
});

test('ids of 18 digits are told apart', async () => {
  const rows =
    '[{"id":120210000000000001,"name":"A","roi":-1,"spend":200},{"id":120210000000000002,"name":"B","roi":-1,"spend":200}]';
  const { matches } = await watching(await listing({}, () => textResult(rows)));
  expect((await matches()).records.map(({ id }) => id)).toEqual(['120210000000000001', '120210000000000002']);
});

test.each([
  [
    'gives a total and no pages',
    { limit: integer },
    () => ({ campaigns: SEVEN, total: 900 }),
    'lists only 7 of its 900 campaigns',
  ],
  ['stops on a round number', { limit: integer }, () => campaigns(100), 'stop its list at 100 campaigns'],
  [
    'ignores its offset',
    { offset: integer },
    () => ({ campaigns: SEVEN, total: 20 }),
    'lists only 7 of its 20',
  ],
  [
    'repeats its cursor',
    { cursor: text },
    () => ({ campaigns: SEVEN, next_cursor: 'x' }),
    'stop its list at 7',
  ],
  [
    'is past the limit',
    { limit: integer },
    () => campaigns(10_001).toReversed(),
    'only the first 10,000 campaigns are watched',
  ],
])(
  'a list that %s is watched as far as it goes, and the person is told once',
  async (_how, properties, page, told) => {
    const server = await listing(properties, () => json(page()));
    const { bridge, add, said } = await watching(server);
    await add();
    await expect.poll(() => said('watch-trouble')).toEqual([expect.stringContaining(told)]);
    const calls = server.received('tools/call').length;
    await expect.poll(() => server.received('tools/call').length).toBeGreaterThan(calls);
    expect(bridge.alerts.map(({ kind }) => kind)).toEqual(['watch', 'watch-trouble']);
    expect(await bridge.run('watches.list')).toMatchObject([
      { blind: false, problem: { en: expect.stringContaining(told) } },
    ]);
  },
);

test('where Trackily’s documented arguments cannot reach the end, the active campaigns are still covered', async () => {
  const rows = SEVEN.map((row) => ({ ...row, is_active: row.id > 5 }));
  const server = await listing(
    { limit: { ...integer, maximum: 3 }, is_active: { type: 'boolean' } },
    ({ limit, is_active }) => {
      const kept = rows.filter((row) => !is_active || row.is_active);
      return json({ campaigns: kept.slice(0, limit), total: kept.length });
    },
  );
  expect(await (await watching(server)).matches()).toMatchObject({
    total: 5,
    count: 1,
    problem: { en: expect.stringContaining('only 5 of its 7') },
  });
});

const asResources = {
  'resources/list': () => ({
    resources: SEVEN.map(({ id, name }) => ({ uri: `trackily://campaign/${id}`, name })),
  }),
  'resources/read': ({ params: { uri } }) => ({
    contents: [{ uri, text: JSON.stringify({ campaign: SEVEN[uri.at(-1) - 1] }) }],
  }),
};

test.each([
  ['there is no list tool', () => startScriptedServer({ on: asResources })],
  ['the list is prose', () => listing({}, () => textResult('Sept campagnes.'), { on: asResources })],
  [
    'the list has no figures',
    () =>
      listing({}, () => json(SEVEN.map(({ id, name }) => ({ id, name }))), {
        on: { 'resources/read': asResources['resources/read'] },
      }),
  ],
  [
    'one of them is the list',
    () =>
      startScriptedServer({
        on: {
          'resources/list': () => ({ resources: [{ uri: 'other://campaigns', name: 'All' }] }),
          'resources/read': ({ params: { uri } }) => ({ contents: [{ uri, text: JSON.stringify(SEVEN) }] }),
        },
      }),
  ],
])('records come from resources where %s', async (_when, serve) => {
  const { bridge, instanceId, add, said } = await watching(await serve());
  expect((await bridge.run('watches.outline', { instanceId, kind: 'campaign' })).templates[0].where).toEqual(
    STOP_LOSS,
  );
  await add();
  await expect.poll(said).toEqual(['C7 (roi −5, spend 200)']);
});

test.each(['ask', 'block'])('a list tool set to %s is not called, and raises no dialog', async (rule) => {
  const server = await listing({}, () => json(SEVEN));
  const { bridge, instanceId, matches } = await watching(server);
  await bridge.run('tools.setRule', { instanceId, tools: ['list_campaigns'], rule });
  await expect(matches()).rejects.toThrow('no list of campaigns that a watch may read');
  expect([server.received('tools/call'), bridge.person.approvals]).toEqual([[], []]);
});

test('a question from the server about a watch’s read is not put to the person', async () => {
  const request = {
    method: 'elicitation/create',
    params: { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } },
  };
  const server = await listing({}, () => ({
    resultType: 'input_required',
    inputRequests: { sure: request },
  }));
  server.era = 'modern';
  const { bridge, matches } = await watching(server);
  await expect(matches()).rejects.toThrow('list_campaigns');
  expect(bridge.person.questions).toEqual([]);
});

test('a rate limit on the list is honoured, and explained in French', async () => {
  const skip = skippableClock();
  const server = await listing({}, () => json(SEVEN));
  const { bridge, add, said } = await watching(server);
  await add({ intervalSeconds: 5 });
  await expect.poll(said).toHaveLength(1);
  server.on['tools/call'] = (received) => received.send('', 429, { 'retry-after': '600' });
  server.requests.length = 0;
  await skip(200);
  expect(server.received('tools/call')).toHaveLength(1);
  expect((await bridge.run('watches.list'))[0].problem.fr).toContain('patientez 600 secondes');
});

test('Pause stops the polls, which the watch says, and it catches up afterwards', async () => {
  const skip = skippableClock();
  const { bridge, simulator, instance } = await startBridgeOnSimulator();
  const { add, said } = watchesOf(bridge, instance.id);
  await add({ intervalSeconds: 60 });
  await expect.poll(said).toHaveLength(1);
  await bridge.run('pause', { paused: true });
  simulator.requests.length = 0;
  simulator.updateCampaign(1, { revenue: 0 });
  await skip(400);
  expect([simulator.requests, said('watch-trouble')]).toEqual([
    [],
    [expect.stringContaining('Trackily Bridge is paused')],
  ]);
  await bridge.run('pause', { paused: false });
  await skip(35);
  await expect.poll(() => said().slice(1)).toEqual(['FR Nutra (roi −100, spend 1,431)']);
});

test('templates are offered only for the fields that the data has', async () => {
  const { bridge, instance } = await startBridgeOnSimulator();
  const templates = async (app, instanceId, kind) =>
    (await app.run('watches.outline', { instanceId, kind })).templates;
  expect((await templates(bridge, instance.id, 'campaign')).map(({ name }) => name)).toEqual([
    'losing',
    'noConversion',
    'winner',
  ]);
  expect(await templates(bridge, instance.id, 'offer')).toEqual([]);
  expect(
    (await bridge.run('watches.kinds', { instanceId: instance.id })).filter((kind) =>
      kind.includes('campaign'),
    ),
  ).toEqual(['campaign']);
  const other = await watching(await startOtherTracker([campagne(1, 'A', 5, 200)]));
  expect(await templates(other.bridge, other.instanceId, 'campaign')).toMatchObject([
    { name: 'losing', where: [{ field: 'mesures.rentabilite' }, { field: 'mesures.cout_total' }] },
    { name: 'winner' },
  ]);
});

test('a pass that fails on a later page tells of the first pages, and later of the rest, across a restart', async () => {
  const tracker = await startOtherTracker([
    campagne(1, 'A', -5, 200),
    campagne(2, 'B', 5, 200),
    campagne(3, 'C', -7.5, 1234.5),
  ]);
  const { bridge, instanceId, add, said } = await watching(tracker);
  const { where } = (await bridge.run('watches.outline', { instanceId, kind: 'campaign' })).templates[0];
  tracker.failsFrom = 2;
  await add({ where });
  await expect.poll(said).toEqual(['A (rentabilite -5,00 %, cout total 200,00 €)']);
  await expect
    .poll(() => said('watch-trouble'))
    .toEqual([expect.stringContaining('Base de données occupée')]);
  await bridge.restart();
  tracker.failsFrom = Infinity;
  await expect.poll(() => said().slice(1)).toEqual(['C (rentabilite -7,50 %, cout total 1 234,50 €)']);
  expect(new Set(tracker.received('tools/call').map(({ params }) => params.name))).toEqual(
    new Set(['lister_campagnes']),
  );
  expect(await bridge.activity()).toEqual([]);
});

test('a push about any campaign prompts a pass long before the interval', async () => {
  const { bridge, simulator, instance } = await startBridgeOnSimulator({ era: 'modern' });
  const { add, said } = watchesOf(bridge, instance.id);
  await add({ intervalSeconds: 3600 });
  await expect
    .poll(() => simulator.requests.some(({ body }) => body.includes('trackily://campaign/6')))
    .toBe(true);
  await expect.poll(() => bridge.run('watches.list')).toMatchObject([{ delivery: 'push' }]);
  simulator.updateCampaign(6, { roi: -3 });
  await expect.poll(() => said().slice(1)).toEqual(['FR Rencontres 40+ (roi −3, spend 758)']);
});

test('an app that is killed after an alert does not repeat it, and tells of what began meanwhile', async () => {
  const rows = campaigns(2);
  const server = await listing({}, () => json(rows));
  const app = await startEngineProcess({ startable: false });
  const { add, said } = watchesOf(app, (await app.add(server)).id);
  await add({ intervalSeconds: 3600 });
  await expect.poll(() => readFileSync(join(app.profile, 'watches.json'), 'utf8')).toContain('"firedAt"');
  await expect.poll(said).toHaveLength(1);
  await app.kill();
  rows[0].roi = -1;
  await app.start();
  await expect.poll(said).toEqual(['C2 (roi −5, spend 200)', 'C1 (roi −1, spend 200)']);
});
