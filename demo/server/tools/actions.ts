import { z } from 'zod';
import { changeCampaign, figuresOf, rounded } from '../campaigns.ts';
import { find } from '../data.ts';
import { address, amount, dailyCap, entries, paths } from './fields.ts';
import { editTool } from './records.ts';
import { idOf, type Tool, tool } from './tool.ts';

const campaignTools: Tool[] = [
  editTool({
    name: 'pause_campaign',
    description: 'Stop buying traffic for a campaign.',
    entity: 'campaign',
    tier2: true,
    fields: () => ({ is_active: false }),
  }),
  editTool({
    name: 'resume_campaign',
    description: 'Start buying traffic again for a paused campaign.',
    entity: 'campaign',
    fields: () => ({ is_active: true }),
  }),
  editTool({
    name: 'reset_campaign_stats',
    description: "Set all of a campaign's figures back to zero.",
    entity: 'campaign',
    tier2: true,
    fields: () => ({ ...figuresOf([]) }),
  }),
  editTool({
    name: 'set_campaign_budget',
    description: 'Set how much a campaign may spend each day.',
    entity: 'campaign',
    input: { daily_budget: amount('Daily budget') },
  }),
  editTool({
    name: 'set_campaign_bid',
    description: 'Set what a campaign pays for a click.',
    entity: 'campaign',
    input: { bid: amount('Bid per click') },
  }),
  editTool({
    name: 'scale_campaign',
    description: "Raise or lower a campaign's daily budget by a percentage.",
    entity: 'campaign',
    input: { percent: z.number().min(-100).max(1000).describe('20 raises the budget by a fifth') },
    fields: (row, { percent }) => ({ daily_budget: rounded(Number(row.daily_budget) * (1 + percent / 100)) }),
  }),
  tool({
    name: 'bulk_pause_campaigns',
    description: 'Pause several campaigns at once.',
    scope: 'campaigns:write',
    input: { campaign_ids: z.array(idOf('campaign')).min(1) },
    preview: (data, { campaign_ids }) => ({
      action: 'bulk_pause_campaigns',
      campaigns: campaign_ids.map((id) => find(data, 'campaign', id).name),
    }),
    run(data, { campaign_ids }) {
      const campaigns = campaign_ids.map((id) => find(data, 'campaign', id));
      for (const campaign of campaigns) campaign.is_active = false;
      return { success: true, paused: campaign_ids };
    },
  }),
  tool({
    name: 'record_conversion',
    description: 'Add a conversion that the network did not report.',
    scope: 'campaigns:write',
    input: { campaign_id: idOf('campaign'), payout: amount('What it earned') },
    run(data, { campaign_id, payout }) {
      const campaign = find(data, 'campaign', campaign_id);
      changeCampaign(campaign, {
        conversions: campaign.conversions + 1,
        revenue: rounded(campaign.revenue + payout),
      });
      return { success: true, campaign };
    },
  }),
];

const routingTools: Tool[] = [
  editTool({
    name: 'set_offer_payout',
    description: 'Set what an offer pays for a conversion.',
    entity: 'offer',
    input: { payout: amount('Payout') },
  }),
  editTool({
    name: 'set_offer_cap',
    description: "Set an offer's daily conversion cap.",
    entity: 'offer',
    input: { daily_cap: dailyCap },
  }),
  editTool({
    name: 'replace_offer_url',
    description: "Send all of an offer's live traffic to another URL.",
    entity: 'offer',
    tier2: true,
    input: { url: address },
  }),
  editTool({
    name: 'set_landing_url',
    description: 'Point a landing at another page.',
    entity: 'landing',
    input: { url: address },
  }),
  editTool({
    name: 'set_postback_url',
    description: 'Change where a postback reports conversions.',
    entity: 'postback',
    input: { url: address },
  }),
  editTool({
    name: 'set_flow_weights',
    description: "Shift a flow's traffic between its paths.",
    entity: 'flow',
    input: { paths },
  }),
  editTool({
    name: 'enable_rule',
    description: 'Let a rule act on campaigns unattended.',
    entity: 'rule',
    tier2: true,
    fields: () => ({ is_enabled: true }),
  }),
  editTool({
    name: 'disable_rule',
    description: 'Stop a rule from acting.',
    entity: 'rule',
    fields: () => ({ is_enabled: false }),
  }),
  editTool({
    name: 'export_audience',
    description: "Share an audience's visitors with a traffic source.",
    entity: 'audience',
    tier2: true,
    input: { traffic_source_id: idOf('traffic_source') },
    fields: (_row, { traffic_source_id }) => ({ exported_to: traffic_source_id }),
  }),
  editTool({
    name: 'add_blacklist_entries',
    description: 'Add values to a blacklist.',
    entity: 'blacklist',
    input: { entries },
    fields: (row, input) => ({ entries: [...new Set([row.entries ?? [], input.entries].flat())] }),
  }),
];

const settingsTools: Tool[] = [
  {
    name: 'get_settings',
    description: "The account's currency, time zone, language and attribution window.",
    scope: 'settings:read',
    input: {},
    run: (data) => data.settings,
  },
  tool({
    name: 'update_settings',
    description: "Change the account's settings. Fields left out keep their value.",
    scope: 'settings:write',
    input: {
      timezone: z.string().optional().describe('Such as Europe/Paris'),
      language: z.enum(['fr', 'en']).optional(),
      attribution_days: z.int().min(1).max(90).optional(),
    },
    run: (data, input) => ({ success: true, settings: Object.assign(data.settings, input) }),
  }),
];

export const actionTools: Tool[] = [...campaignTools, ...routingTools, ...settingsTools];
