import { describe, expect, test } from 'vitest';
import { startBridgeOnSimulator } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { PAIRS } from './rig.ts';

describe.each(PAIRS)('a %s client on a %s instance', (clientEra, era) => {
  test('lists tools without their tokens, and reads without a prompt', async () => {
    const { bridge, instance, person } = await startBridgeOnSimulator({ era });
    const client = await bridge.connect(clientEra);
    const { tools } = (await client.request('tools/list')).result;

    expect(instance).toMatchObject({
      toolCount: 181,
      treatments: { runs: 63, relabels: 16, asks: 102, blocked: 0 },
    });
    expect(tools).toHaveLength(187);
    expect(tools.filter((tool) => 'confirm_token' in (tool.inputSchema.properties ?? {}))).toEqual([]);
    expect(textOf(await client.call('list_campaigns', { limit: 3 }))).toContain('FR Nutra');
    expect(textOf(await client.call('trackily_guide'))).toContain('trackily://stats/dashboard');
    expect(textOf(await client.call('trackily_read_resource', { uri: 'trackily://campaign/1' }))).toContain(
      'FR Nutra',
    );
    expect(person.approvals).toEqual([]);
  });

  test('a destructive call runs once after Approve and not after Cancel, and its token reaches no client', async () => {
    const { bridge, simulator, person } = await startBridgeOnSimulator({ era });
    const client = await bridge.connect(clientEra);

    expect(outcomeOf(await client.call('delete_campaign', { campaign_id: 9 }))).toBe('declined');
    expect(simulator.executions).toEqual([]);

    person.onApproval = approveAll;
    const reply = await client.call('delete_campaign', { campaign_id: 10 });
    expect(reply.result.isError).toBeFalsy();
    expect(simulator.executions).toEqual([{ tool: 'delete_campaign', arguments: { campaign_id: 10 } }]);
    expect(person.approvals).toHaveLength(2);
    expect(simulator.issuedTokens).toHaveLength(2);
    for (const secret of [...simulator.issuedTokens, simulator.token]) {
      expect(client.lines.join() + JSON.stringify(person.approvals)).not.toContain(secret);
    }
  });
});
