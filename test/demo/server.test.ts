import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { connect, open, post, start } from './server-clients.ts';

describe.each(['legacy', 'modern'])('the %s simulator', (era) => {
  test('lists 181 tools, 23 of them with a confirm token', async () => {
    const { client } = await open(era);
    const { tools } = await client.listTools();
    expect(new Set(tools.map((tool) => tool.name)).size).toBe(181);
    expect(tools.filter((tool) => tool.inputSchema.properties.confirm_token)).toHaveLength(23);
    expect(tools.filter((tool) => tool.annotations)).toEqual([]);
  });

  test('has fourteen active losers, whose figures add up', async () => {
    const { call } = await open(era);
    const { campaigns } = await call('list_campaigns', { is_active: true });
    expect(campaigns).toHaveLength(22);
    expect(campaigns.filter(({ roi }) => roi < 0)).toHaveLength(14);
    expect(campaigns[0]).toMatchObject({
      id: 1,
      name: 'FR Nutra',
      spend: 1431.4,
      revenue: 2318,
      profit: 886.6,
      roi: 61.94,
      epc: 0.28,
    });
    expect((await call('list_campaigns', { limit: 2 })).campaigns).toHaveLength(2);
  });

  test('runs a Tier-2 call only with its token, and once', async () => {
    const { simulator, call } = await open(era);
    const challenge = await call('pause_campaign', { campaign_id: 1 });
    expect(challenge).toMatchObject({
      requires_confirmation: true,
      preview: { name: 'FR Nutra', before: { is_active: true }, after: { is_active: false } },
      expires_in_seconds: 300,
    });
    expect(simulator.issuedTokens).toEqual([challenge.confirm_token]);
    expect(simulator.data.campaigns[0].is_active).toBe(true);

    const redemption = { campaign_id: 1, confirm_token: challenge.confirm_token };
    expect(await call('pause_campaign', redemption)).toMatchObject({ campaign: { is_active: false } });
    expect((await call('pause_campaign', redemption)).error).toMatch(/already used/);
    expect(simulator.executions).toEqual([{ tool: 'pause_campaign', arguments: { campaign_id: 1 } }]);
  });

  test('runs nothing for a token that is invented or meant for another call', async () => {
    const { simulator, call } = await open(era);
    const before = structuredClone(simulator.data);
    const { confirm_token } = await call('pause_campaign', { campaign_id: 1 });
    expect((await call('pause_campaign', { campaign_id: 2, confirm_token })).error).toMatch(/another call/);
    expect((await call('delete_campaign', { campaign_id: 1, confirm_token })).error).toMatch(/another call/);
    expect((await call('pause_campaign', { campaign_id: 1, confirm_token: 'yes' })).error).toMatch(/unknown/);
    expect(simulator.data).toEqual(before);
    expect(simulator.executions).toEqual([]);
  });

  test('runs nothing for an expired token', async () => {
    const { simulator, call } = await open(era, { tokenLifeSeconds: 0.02 });
    const { confirm_token } = await call('delete_campaign', { campaign_id: 1 });
    await delay(40);
    expect((await call('delete_campaign', { campaign_id: 1, confirm_token })).error).toMatch(/expired/);
    expect(simulator.data.campaigns).toHaveLength(24);
  });

  test('names the cause of a bad call', async () => {
    const { simulator, call } = await open(era);
    expect((await call('update_campaign', { campaign_id: 1, daily_budget: 'lots' })).error).toMatch(
      /daily_budget/,
    );
    expect((await call('delete_campaign', { campaign_id: 99 })).error).toBe('No campaign has the id 99.');
    await expect(call('make_coffee')).rejects.toMatchObject({ code: -32602 });
    expect(simulator.executions).toEqual([]);
  });

  test('gives a read-only token the reads alone', async () => {
    const simulator = await start(era);
    const { client, call } = await connect(era, { url: simulator.url, token: simulator.readOnlyToken });
    const verbs = (await client.listTools()).tools.map(({ name }) => name.split('_')[0]);
    expect(new Set(verbs)).toEqual(new Set(['list', 'get', 'search']));
    expect((await call('create_campaign', { name: 'Nope' })).error).toMatch(/campaigns:write/);
    expect(simulator.executions).toEqual([]);
  });

  test('refuses a missing or revoked token, but shows its health to anyone', async () => {
    const simulator = await start(era);
    const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
    expect((await post({ url: simulator.url }, ping)).status).toBe(401);
    simulator.revokeToken(simulator.token);
    expect((await post(simulator, ping)).status).toBe(401);
    expect(await (await fetch(simulator.url)).json()).toEqual({
      name: 'Trackily Autopilot',
      version: '1.0.0',
      protocolVersion: era === 'legacy' ? '2025-06-18' : '2026-07-28',
      status: 'ok',
      docs: '/admin#autopilot',
    });
  });

  test('returns a megabyte of clicks with exact 18-digit ids', async () => {
    const { client } = await open(era);
    const read = async () =>
      (await client.callTool({ name: 'list_clicks', arguments: { limit: 4400 } })).content[0].text;
    const text = await read();
    expect(text.length).toBeGreaterThan(1e6);
    expect(text).toContain('{"id":900719925474099301,"ad_id":120210458812345671,');
    expect(JSON.parse(text).clicks).toHaveLength(4400);
    expect(await read()).toBe(text);
  });

  test('serves resources that follow the data', async () => {
    const { simulator, client } = await open(era);
    const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
    const { resources } = await client.listResources();
    expect(resources.map(({ uri }) => uri)).toEqual(
      expect.arrayContaining(
        ['stats/dashboard', 'settings', 'campaign/1', 'offer/1', 'landing/1', 'flow/1'].map(
          (path) => `trackily://${path}`,
        ),
      ),
    );
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(4);
    const { revenue } = await read('trackily://stats/dashboard');
    simulator.updateCampaign(1, { revenue: 0 });
    expect(await read('trackily://campaign/1')).toMatchObject({ profit: -1431.4, roi: -100 });
    expect((await read('trackily://stats/dashboard')).revenue).toBeCloseTo(revenue - 2318);
    await expect(read('trackily://campaign/99')).rejects.toMatchObject({
      code: era === 'legacy' ? -32002 : -32602,
    });
  });

  test('serves prompts and completes their arguments', async () => {
    const { client } = await open(era);
    expect((await client.listPrompts()).prompts).toHaveLength(12);
    const brief = await client.getPrompt({ name: 'brief', arguments: { window_hours: '48' } });
    expect(brief.messages[0].content.text).toContain('48 dernières heures');
    await expect(client.getPrompt({ name: 'launch' })).rejects.toThrow(/campaign_id/);
    const complete = async (ref, name, value) =>
      (await client.complete({ ref, argument: { name, value } })).completion.values;
    expect(await complete({ type: 'ref/prompt', name: 'country-report' }, 'country', 'C')).toEqual([
      'CH',
      'CA',
    ]);
    expect(await complete({ type: 'ref/resource', uri: 'trackily://flow/{id}' }, 'id', '')).toEqual([
      '1',
      '2',
      '3',
    ]);
  });
});

function sample(schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.type === 'array') return [sample(schema.items)];
  if (schema.type === 'object') {
    const fields = Object.entries(schema.properties).filter(([key]) => key !== 'confirm_token');
    return Object.fromEntries(fields.map(([key, field]) => [key, sample(field)]));
  }
  if (schema.format === 'uri') return 'https://example.com/?s={subid}';
  return { string: 'CH', boolean: true, integer: 1, number: 7.5 }[schema.type];
}

test('every read leaves the data alone, and every other tool changes it', async () => {
  const { simulator, client, call } = await open('legacy');
  const seed = structuredClone(simulator.data);
  const opposites = { restore: 'archive', resume: 'pause', launch: 'pause', disable: 'enable' };
  async function run(name, input) {
    const reply = await call(name, input);
    return reply.confirm_token ? call(name, { ...input, confirm_token: reply.confirm_token }) : reply;
  }
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    Object.assign(simulator.data, structuredClone(seed));
    const [verb, input] = [name.split('_')[0], sample(inputSchema)];
    if (opposites[verb]) await run(name.replace(verb, opposites[verb]), input);
    const before = JSON.stringify(simulator.data);
    expect((await run(name, input)).error, name).toBeUndefined();
    const isRead = ['list', 'get', 'search'].includes(verb);
    expect(JSON.stringify(simulator.data) === before, name).toBe(isRead);
    expect(simulator.executions.at(-1)?.tool === name, name).toBe(!isRead);
  }
});

test("a deleted campaign's id is not given again", async () => {
  const { call } = await open('legacy');
  const { confirm_token } = await call('delete_campaign', { campaign_id: 24 });
  await call('delete_campaign', { campaign_id: 24, confirm_token });
  expect((await call('create_campaign', { name: 'Nouvelle' })).campaign).toMatchObject({
    id: 25,
    is_active: false,
    spend: 0,
  });
});

test('changing era keeps the address and the data', async () => {
  const { simulator, call } = await open('legacy');
  await call('update_campaign', { campaign_id: 1, notes: 'été' });
  simulator.setEra('modern');
  await expect(connect('legacy', simulator)).rejects.toThrow(/protocol version/i);
  const modern = await connect('modern', simulator);
  expect((await modern.call('get_campaign', { campaign_id: 1 })).notes).toBe('été');
  simulator.setEra('legacy');
  expect((await call('get_campaign', { campaign_id: 1 })).notes).toBe('été');
});

describe('the legacy simulator, as documented', () => {
  test('opens with 2025-06-18, French instructions and no session', async () => {
    const { client } = await open('legacy');
    expect(client.transport.protocolVersion).toBe('2025-06-18');
    expect(client.transport.sessionId).toBeUndefined();
    expect(client.getInstructions()).toContain('Réponds en français');
    expect(await client.setLoggingLevel('warning')).toEqual({});
  });

  test('answers an array in order, with the token in the address', async () => {
    const { url, token } = await start('legacy');
    const response = await post({ url: `${url}?token=${token}` }, [
      { jsonrpc: '2.0', id: 0, method: 'server/discover' },
      { jsonrpc: '2.0', method: 'notifications/initialized' },
      { jsonrpc: '2.0', id: 'b', method: 'tools/call', params: {} },
      {
        jsonrpc: '2.0',
        id: 3,
        method: 'prompts/get',
        params: { name: 'brief', arguments: { window_hours: 6 } },
      },
      { jsonrpc: '2.0', id: 4, method: 'tools/list' },
    ]);
    expect(await response.json()).toMatchObject([
      { id: 0, error: { code: -32601 } },
      { id: 'b', error: { code: -32602, message: 'Missing tool name' } },
      { id: 3, result: { messages: [{ content: { text: expect.stringContaining('les 6 dernières') } }] } },
      { id: 4, result: { tools: { length: 181 } } },
    ]);
  });

  test('records what it received, even when that is not JSON', async () => {
    const simulator = await start('legacy');
    expect(await (await post(simulator, '{oops')).json()).toMatchObject({ error: { code: -32700 } });
    expect((await post(simulator, { method: 'notifications/initialized' })).status).toBe(202);
    expect(simulator.requests).toMatchObject([
      {
        method: 'POST',
        body: '{oops',
        message: undefined,
        headers: { authorization: `Bearer ${simulator.token}` },
      },
      { message: { method: 'notifications/initialized' } },
    ]);
  });

  test('records nothing when told not to', async () => {
    const { simulator, call } = await open('legacy', { record: false });
    expect((await call('create_tag', { name: 'Vu' })).tag.id).toBe(3);
    expect([simulator.requests, simulator.executions]).toEqual([[], []]);
  });
});
