import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { figuresOf, losers, winners } from '../campaigns.ts';
import { dashboard, type Data, type Entity, find, rowsOf } from '../data.ts';
import { country } from './fields.ts';
import { idOf, limitOf, type Tool, tool } from './tool.ts';

const scope = 'reports:read';
const linked: readonly Entity[] = ['offer', 'landing', 'flow', 'traffic_source', 'domain'];
const dimensions: readonly string[] = [...linked, 'country', 'device'];

function breakdown(data: Data, dimension: string): object[] {
  const entity = linked.find((each) => each === dimension);
  const field = entity ? `${entity}_id` : dimension;
  return [...new Set(data.campaigns.map((campaign) => campaign[field]))]
    .map((value) => ({
      [field]: value ?? null,
      name: entity && rowsOf(data, entity).find((row) => row.id === value)?.name,
      ...figuresOf(data.campaigns.filter((campaign) => campaign[field] === value)),
    }))
    .sort((a, b) => b.profit - a.profit);
}

export const reportTools: Tool[] = [
  ...dimensions.map((dimension) =>
    tool({
      name: `get_report_by_${dimension}`,
      description: `Spend, revenue, profit, ROI, conversion rate and EPC for each ${dimension.replaceAll('_', ' ')}, best first.`,
      scope,
      input: { limit: limitOf(50) },
      run: (data, { limit }) => ({ rows: breakdown(data, dimension).slice(0, limit) }),
    }),
  ),
  ...Object.entries({ winning: winners, losing: losers }).map(([kind, select]) =>
    tool({
      name: `list_${kind}_campaigns`,
      description: `Active campaigns that are ${kind} money, largest amount first.`,
      scope,
      input: { limit: limitOf(50) },
      run: (data, { limit }) => ({ campaigns: select(data.campaigns).slice(0, limit) }),
    }),
  ),
  {
    name: 'get_dashboard',
    description: "Today's totals, with the best and worst campaigns.",
    scope,
    input: {},
    run: dashboard,
  },
  tool({
    name: 'get_campaign_stats',
    description: "One campaign's figures for today.",
    scope,
    input: { campaign_id: idOf('campaign') },
    run: (data, { campaign_id }) => ({ campaign_id, ...figuresOf([find(data, 'campaign', campaign_id)]) }),
  }),
  tool({
    name: 'get_country_stats',
    description: "One country's figures for today, across all campaigns.",
    scope,
    input: { country },
    header: { argument: 'country', name: 'Country' },
    run: (data, input) => ({
      ...input,
      ...figuresOf(data.campaigns.filter((campaign) => campaign.country === input.country.toUpperCase())),
    }),
  }),
  tool({
    name: 'get_full_report',
    description: 'Every breakdown in one report. Takes a while.',
    scope,
    input: {
      duration_ms: z.int().min(0).max(600_000).default(1400).describe('Time over which to spread the work'),
    },
    async run(data, { duration_ms }, { signal, report }) {
      const sections: Record<string, object[]> = {};
      for (const [index, dimension] of dimensions.entries()) {
        await report?.(index + 1, dimensions.length, `Grouping by ${dimension}`);
        await delay(duration_ms / dimensions.length, undefined, { signal, ref: false });
        sections[dimension] = breakdown(data, dimension);
      }
      return sections;
    },
  }),
];
