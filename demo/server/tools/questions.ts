import { type ElicitRequestFormParams, inputRequired } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { find, Refusal } from '../data.ts';
import { idOf, type Tool, tool } from './tool.ts';

function labelled(choices: Record<string, string>): { const: string; title: string }[] {
  return Object.entries(choices).map(([value, title]) => ({ const: value, title }));
}

/** One field of each of the eight shapes that the protocol allows. */
const launchForm: ElicitRequestFormParams['requestedSchema'] = {
  type: 'object',
  properties: {
    report_email: { type: 'string', format: 'email', title: 'Send the daily report to' },
    daily_budget: { type: 'number', title: 'Daily budget (€)', minimum: 5, maximum: 5000, default: 50 },
    start_now: { type: 'boolean', title: 'Start now', default: true },
    device: { type: 'string', title: 'Device', enum: ['mobile', 'desktop'], default: 'mobile' },
    pacing: {
      type: 'string',
      title: 'Pacing',
      oneOf: labelled({ even: 'Spread over the day', fast: 'As fast as possible' }),
      default: 'even',
    },
    cost_model: {
      type: 'string',
      title: 'Pay for',
      enum: ['cpc', 'cpm'],
      enumNames: ['Each click', 'A thousand views'],
      default: 'cpc',
    },
    countries: {
      type: 'array',
      title: 'Countries',
      items: { type: 'string', enum: ['FR', 'BE', 'CH', 'CA'] },
      minItems: 1,
      maxItems: 3,
      default: ['FR'],
    },
    placements: {
      type: 'array',
      title: 'Placements',
      items: { anyOf: labelled({ feed: 'News feed', stories: 'Stories', search: 'Search results' }) },
      default: ['feed'],
    },
  },
  required: ['daily_budget', 'countries'],
};

const launchAnswer = z.fromJSONSchema({
  ...launchForm,
  additionalProperties: false,
} as z.core.JSONSchema.JSONSchema);

export const connectPath = '/admin/connect';

export const questionTools: Tool[] = [
  tool({
    name: 'launch_campaign',
    description: 'Put a campaign live. May ask the operator for its launch settings.',
    scope: 'campaigns:write',
    input: { campaign_id: idOf('campaign') },
    question: (data, { campaign_id }) =>
      inputRequired.elicit({
        message: `How should "${find(data, 'campaign', campaign_id).name}" be launched?`,
        requestedSchema: launchForm,
      }),
    run(data, { campaign_id }, { answer }) {
      const checked = answer && launchAnswer.safeParse(answer);
      if (checked?.error) throw new Refusal(`Invalid answer: ${z.prettifyError(checked.error)}`);
      const { start_now = true, ...settings } = answer ?? {};
      const campaign = find(data, 'campaign', campaign_id);
      return { success: true, campaign: Object.assign(campaign, settings, { is_active: start_now }) };
    },
  }),
  tool({
    name: 'connect_traffic_source',
    description: "Link a traffic source's ad account. May send the operator to a sign-in page.",
    scope: 'traffic_sources:write',
    input: { traffic_source_id: idOf('traffic_source') },
    question: (data, { traffic_source_id }, origin) =>
      inputRequired.elicitUrl({
        message: `Sign in to link the "${find(data, 'traffic_source', traffic_source_id).name}" ad account.`,
        url: `${origin}${connectPath}?traffic_source=${traffic_source_id}`,
      }),
    run: (data, { traffic_source_id }) => ({
      success: true,
      traffic_source: Object.assign(find(data, 'traffic_source', traffic_source_id), {
        connection: 'linked',
      }),
    }),
  }),
];
