import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startSimulator } from '../../demo/server/simulator.ts';

async function start(era, options = {}) {
  const simulator = await startSimulator({ era, ...options });
  onTestFinished(() => simulator.stop());
  return simulator;
}

async function connect(era, { url, token }) {
  const info = { name: 'test', version: '1' };
  const transportOptions = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
  const client =
    era === 'legacy'
      ? new LegacyClient(info)
      : new Client(info, {
          versionNegotiation: { mode: 'auto' },
          capabilities: { elicitation: { form: {}, url: {} } },
        });
  const Transport = era === 'legacy' ? LegacyTransport : StreamableHTTPClientTransport;
  await client.connect(new Transport(new URL(url), transportOptions));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) =>
    JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { client, call };
}

async function open(era, options) {
  const simulator = await start(era, options);
  return { simulator, ...(await connect(era, simulator)) };
}

describe.each(['legacy', 'modern'])('the %s simulator', (era) => {
  test('lists 181 tools, 23 of them with a confirm token', async () => {
    const { client } = await open(era);
    const { tools } = await client.listTools();
    expect(new Set(tools.map((tool) => tool.name)).size).toBe(181);
    expect(tools.filter((tool) => tool.inputSchema.properties.confirm_token)).toHaveLength(23);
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
});

describe('the modern simulator', () => {
  test('launches a campaign with the answers to its form', async () => {
    const { simulator, client, call } = await open('modern');
    const questions = [];
    client.setRequestHandler('elicitation/create', ({ params }) => {
      questions.push(params);
      return { action: 'accept', content: { daily_budget: 75, countries: ['BE'] } };
    });
    await call('launch_campaign', { campaign_id: 24 });
    expect(Object.keys(questions[0].requestedSchema.properties)).toHaveLength(8);
    expect(simulator.data.campaigns[23]).toMatchObject({
      is_active: true,
      daily_budget: 75,
      countries: ['BE'],
    });
    expect(simulator.executions).toHaveLength(1);
  });
});
