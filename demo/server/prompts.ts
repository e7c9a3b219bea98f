import type {
  CompleteRequest,
  CompleteResult,
  GetPromptResult,
  ListPromptsResult,
} from '@modelcontextprotocol/server';
import { type Data, rowsOf } from './data.ts';
import { invalidParams } from './instance.ts';
import { entityOfTemplate } from './resources.ts';

export const instructions = `Tu es Trackily Autopilot, l'assistant d'un media buyer. Réponds en français, avec les montants dans la devise du compte.

Ce que dit l'opérateur, et ce qu'il faut faire :
- « mes stats », « ça donne quoi aujourd'hui » : lis trackily://stats/dashboard.
- « mes campagnes » : list_campaigns. Pour une seule, lis trackily://campaign/<id>.
- « mes offres » : list_offers.
- « qu'est-ce qui perd » : list_losing_campaigns. « Coupe-les » : pause_campaign pour chacune.
- « scale les gagnantes » : list_winning_campaigns, puis scale_campaign.
- « par pays », « par offre » : get_report_by_country, get_report_by_offer.
- « mes réglages » : lis trackily://settings.

Les outils Tier-2 sont destructeurs. Un premier appel ne change rien : il renvoie un aperçu et un confirm_token. Montre l'aperçu, attends l'accord de l'opérateur, puis refais le même appel avec ce confirm_token.`;

const parameters: Record<string, { description: string; usual?: string; choices(data: Data): unknown[] }> = {
  window_hours: { description: 'Période, en heures', usual: '24', choices: () => [6, 12, 24, 48, 168] },
  percent: { description: 'Hausse du budget, en %', usual: '20', choices: () => [10, 20, 50] },
  campaign_id: {
    description: 'Numéro de la campagne',
    choices: (data) => data.campaigns.map(({ id }) => id),
  },
  offer_id: { description: "Numéro de l'offre", choices: (data) => data.offers.map(({ id }) => id) },
  country: { description: 'Code du pays', choices: (data) => data.campaigns.map(({ country }) => country) },
};

/** A prompt's arguments are the {placeholders} of its text. */
const prompts: readonly [name: string, description: string, text: string][] = [
  [
    'brief',
    'Le point sur le compte',
    'Lis trackily://stats/dashboard et résume les {window_hours} dernières heures.',
  ],
  [
    'check',
    'Ce qui demande une action',
    'Vérifie les campagnes actives et signale celles qui dépensent sans convertir.',
  ],
  [
    'pause-losers',
    'Couper les campagnes qui perdent',
    'Appelle list_losing_campaigns, puis mets chacune en pause avec pause_campaign.',
  ],
  [
    'scale-winners',
    'Augmenter les campagnes qui gagnent',
    'Appelle list_winning_campaigns, puis augmente leur budget de {percent} %.',
  ],
  ['audit-campaign', 'Examiner une campagne', 'Lis trackily://campaign/{campaign_id} et explique son ROI.'],
  [
    'audit-offer',
    'Examiner une offre',
    'Lis trackily://offer/{offer_id} et compare son EPC à celui des autres offres.',
  ],
  [
    'country-report',
    'Les résultats dans un pays',
    'Appelle get_country_stats pour {country} et commente le résultat.',
  ],
  [
    'compare-landings',
    'Comparer les landings',
    'Appelle get_report_by_landing et classe-les par taux de conversion.',
  ],
  [
    'rebalance-flows',
    'Répartir le trafic des flows',
    'Appelle get_report_by_flow et propose de nouveaux poids.',
  ],
  ['find-fraud', 'Chercher le trafic suspect', 'Parcours list_clicks et propose des zones à bloquer.'],
  ['launch', 'Lancer une campagne', 'Vérifie la campagne {campaign_id}, puis lance-la avec launch_campaign.'],
  ['full-report', 'Le rapport complet', 'Appelle get_full_report et tires-en trois décisions.'],
];

const placeholder = /\{(\w+)\}/g;

export const promptList: ListPromptsResult = {
  prompts: prompts.map(([name, description, text]) => ({
    name,
    description,
    arguments: [...text.matchAll(placeholder)].map(([, key = '']) => ({
      name: key,
      description: parameters[key]?.description,
      required: parameters[key]?.usual === undefined,
    })),
  })),
};

export function getPrompt(params: { name?: unknown; arguments?: Record<string, unknown> }): GetPromptResult {
  const prompt = prompts.find(([name]) => name === params.name);
  if (!prompt) throw invalidParams(`Unknown prompt: ${String(params.name)}`);
  const [, description, template] = prompt;
  const text = template.replace(placeholder, (_match, key: string) => {
    const value = params.arguments?.[key] ?? parameters[key]?.usual;
    if (value === undefined) throw invalidParams(`Missing argument: ${key}`);
    return String(value);
  });
  return { description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}

export function complete(data: Data, { ref, argument }: Partial<CompleteRequest['params']>): CompleteResult {
  if (!ref || !argument) throw invalidParams('Missing ref or argument');
  const entity = ref.type === 'ref/resource' ? entityOfTemplate(ref.uri) : undefined;
  const choices = entity
    ? rowsOf(data, entity).map(({ id }) => id)
    : parameters[argument.name]?.choices(data);
  const values = [...new Set(choices?.map(String))].filter((value) => value.startsWith(argument.value));
  return { completion: { values: values.slice(0, 100), total: values.length, hasMore: values.length > 100 } };
}
