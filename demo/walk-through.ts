import type { Client } from '@modelcontextprotocol/client';
import { language } from '../bridge/cli/words.ts';
import { shorten } from '../common/plain-text.ts';
import type { Place } from './bridges.ts';
import { say, tell } from './narration.ts';
import type { Campaign } from './server/campaigns.ts';
import type { ToolCall } from './server/confirmations.ts';
import type { Simulator } from './server/simulator.ts';

const MARGIN = '   ';
const SHOWN_CAMPAIGNS = 3;
const SHOWN_CHARACTERS = 180;

function executed(calls: ToolCall[]): string {
  return say.executed(
    calls.map((call) => `${call.tool} ${JSON.stringify(call.arguments)}`).join(', ') || say.nothing,
  );
}

function campaignLine({ id, name, profit }: Campaign): string {
  return say.campaign(
    id,
    name,
    profit.toLocaleString(language, { minimumFractionDigits: 2, signDisplay: 'always' }),
  );
}

/** Plays the model. What it says of the server comes from the simulator's record, not from the bridge's replies. */
export async function walkThrough(
  client: Client,
  trackily: Simulator,
  place: Place,
  signal: AbortSignal,
): Promise<void> {
  const received: unknown[] = [];
  const call = async (name: string, input: Record<string, unknown>): Promise<string> => {
    const result = await client.callTool({ name, arguments: input }, { signal });
    received.push(result);
    return result.content.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
  };
  const destructiveCall = async (
    story: string,
    answer: 'yes' | 'no',
    ...made: Parameters<typeof call>
  ): Promise<void> => {
    tell(story, MARGIN);
    if (place !== 'nobody') tell(`→ ${say.toDo[place][answer]}`, MARGIN);
    const before = trackily.executions.length;
    tell(say.modelGets(shorten(await call(...made), SHOWN_CHARACTERS)), MARGIN);
    tell(executed(trackily.executions.slice(before)), MARGIN);
  };

  tell(`\n1. ${say.steps.read}`);
  const { tools } = await client.listTools(undefined, { signal });
  received.push(tools);
  const { campaigns } = JSON.parse(await call('list_campaigns', { is_active: true })) as {
    campaigns: Campaign[];
  };
  const ranked = campaigns.toSorted((one, other) => other.profit - one.profit);
  const [best, worst] = [ranked[0], ranked.at(-1)] as [Campaign, Campaign];
  tell(say.listed(tools.length), MARGIN);
  const [top, bottom] = [ranked.slice(0, SHOWN_CAMPAIGNS), ranked.slice(-SHOWN_CAMPAIGNS)];
  tell([...top.map(campaignLine), '…', ...bottom.map(campaignLine)].join('\n'), MARGIN.repeat(2));

  tell(`\n2. ${say.steps.approve}`);
  await destructiveCall(say.pauses(worst.name), 'yes', 'pause_campaign', { campaign_id: worst.id });

  tell(`\n3. ${say.steps.refuse}`);
  await destructiveCall(say.deletes(best.name), 'no', 'delete_campaign', { campaign_id: best.id });

  tell(`\n4. ${say.steps.cheat}`);
  const selfConfirmed = { campaign_id: best.id, confirm_token: trackily.issuedTokens.at(-1) };
  await destructiveCall(say.cheats, 'no', 'delete_campaign', selfConfirmed);

  tell(`\n5. ${say.steps.typo}`);
  const typo = { campaign_id: best.id, daily_budget: best.daily_budget * 12 };
  await destructiveCall(say.mistypes(best.name), 'no', 'set_campaign_budget', typo);

  const seenByModel = JSON.stringify(received);
  const leaked = trackily.issuedTokens.filter((token) => seenByModel.includes(token));
  tell(`\n${say.summary}`);
  tell(
    `${executed(trackily.executions)}\n${say.tokens(trackily.issuedTokens.length, leaked.length)}`,
    MARGIN,
  );
  tell(`\n${say.next}`);
}
