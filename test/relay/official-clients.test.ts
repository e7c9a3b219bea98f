import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launcherEntry, startBridgeOnSimulator } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { ERAS } from './rig.ts';

const info = { name: 'official', version: '1' };

describe.each(ERAS)('on a %s instance', (era) => {
  test.each([
    ['the SDK 1.x client', () => new OlderClient(info), OlderTransport, undefined],
    ['the v2 client in the legacy era', () => new Client(info), StdioClientTransport, 'legacy'],
    [
      'the v2 client in the modern era',
      () => new Client(info, { versionNegotiation: { mode: 'auto' } }),
      StdioClientTransport,
      'modern',
    ],
  ])('%s lists, reads and makes an approved change', async (_, newClient, Transport, clientEra) => {
    const { bridge, simulator, person } = await startBridgeOnSimulator({ era });
    person.onApproval = approveAll;
    const client = newClient();
    await client.connect(new Transport(launcherEntry(bridge.profile)));
    onTestFinished(() => client.close());

    expect(client.getProtocolEra?.()).toBe(clientEra);
    expect(client.getInstructions()).toContain('Trackily Bridge');
    expect((await client.listTools()).tools).toHaveLength(187);
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toContain(
      'trackily://stats/dashboard',
    );
    expect((await client.readResource({ uri: 'trackily://campaign/1' })).contents[0].text).toContain(
      'FR Nutra',
    );
    expect((await client.getPrompt({ name: 'brief' })).messages).not.toEqual([]);
    await client.callTool({ name: 'pause_campaign', arguments: { campaign_id: 1 } });
    expect(simulator.executions).toEqual([{ tool: 'pause_campaign', arguments: { campaign_id: 1 } }]);
  });
});
