import {
  type Campaign,
  figuresOf,
  losers,
  offerSeeds,
  type Row,
  seedCampaigns,
  winners,
} from './campaigns.ts';

/** What an operator did wrong; it becomes a result with `isError`. */
export class Refusal extends Error {}

function numbered(...rows: { name: string; [field: string]: unknown }[]): Row[] {
  return rows.map((row, index) => ({ id: index + 1, ...row }));
}

const seedRows = {
  offer: numbered(
    ...offerSeeds.map(([name, payout], index) => ({
      name,
      payout,
      url: `https://offers.example.com/${index + 1}?subid={subid}`,
      network_id: (index % 2) + 1,
      daily_cap: 500,
    })),
  ),
  landing: numbered(
    ...[
      'Quiz minceur',
      'Comparateur mutuelle',
      'Simulateur solaire',
      'VPN speed test',
      'Roue cadeau',
      'Profils près de chez vous',
    ].map((name, index) => ({ name, url: `https://pages.example.com/${index + 1}`, language: 'fr' })),
  ),
  flow: numbered(
    {
      name: 'Nutra A/B',
      paths: [
        { landing_id: 1, offer_id: 1, weight: 70 },
        { landing_id: 5, offer_id: 1, weight: 30 },
      ],
    },
    {
      name: 'Leads maison',
      paths: [
        { landing_id: 2, offer_id: 2, weight: 50 },
        { landing_id: 3, offer_id: 3, weight: 50 },
      ],
    },
    { name: 'VPN direct', paths: [{ landing_id: 4, offer_id: 4, weight: 100 }] },
  ),
  traffic_source: numbered(
    ...['Social', 'Native', 'Push', 'Search'].map((name) => ({
      name,
      cost_model: 'cpc',
      connection: 'none',
    })),
  ),
  network: numbered({ name: 'Hexa Leads', currency: 'EUR' }, { name: 'Northern CPA', currency: 'USD' }),
  domain: numbered(
    { name: 'Principal', hostname: 'go.example.com', force_https: true },
    { name: 'Secours', hostname: 'trk.example.org', force_https: true },
  ),
  rule: numbered(
    {
      name: 'Couper sous -30 % de ROI',
      metric: 'roi',
      operator: 'below',
      threshold: -30,
      action: 'pause',
      is_enabled: false,
    },
    {
      name: 'Prévenir à 1 000 € dépensés',
      metric: 'spend',
      operator: 'above',
      threshold: 1000,
      action: 'notify',
      is_enabled: true,
    },
  ),
  audience: numbered(
    { name: 'Acheteurs nutra', campaign_id: 1, event: 'conversion', window_days: 30 },
    { name: 'Visiteurs solaire', campaign_id: 3, event: 'click', window_days: 7 },
  ),
  postback: numbered({
    name: 'Push S2S',
    traffic_source_id: 3,
    url: 'https://push.example.net/cb?click={external_id}&sum={payout}',
  }),
  pixel: numbered({
    name: 'Social, achat',
    traffic_source_id: 1,
    external_id: '120210458812345671',
    event: 'conversion',
  }),
  webhook: numbered({
    name: 'Canal équipe',
    url: 'https://chat.example.org/hooks/media',
    event: 'conversion',
  }),
  alert: numbered({
    name: 'ROI négatif',
    metric: 'roi',
    operator: 'below',
    threshold: 0,
    cooldown_minutes: 60,
  }),
  tag: numbered({ name: 'À scaler', color: 'green' }, { name: 'En test', color: 'orange' }),
  blacklist: numbered({ name: 'Zones sans conversion', kind: 'zone', entries: ['48213', '77105'] }),
  saved_report: numbered({ name: 'Profit par pays', group_by: 'country', window_days: 7 }),
};

export type Entity = 'campaign' | keyof typeof seedRows;

type Tables = { [E in Entity as `${E}s`]: E extends 'campaign' ? Campaign[] : Row[] };

export interface Data extends Tables {
  settings: Record<string, unknown>;
  /** The log's rows are generated on demand, so only its length is kept. */
  clickCount: number;
  /** Never reused, so that a deleted row's id cannot come to mean another row. */
  lastIds: Partial<Record<Entity, number>>;
}

export function seedData(): Data {
  const tables = Object.entries({ campaign: seedCampaigns(), ...structuredClone(seedRows) });
  return {
    ...(Object.fromEntries(tables.map(([entity, rows]) => [`${entity}s`, rows])) as Tables),
    settings: { currency: 'EUR', timezone: 'Europe/Paris', language: 'fr', attribution_days: 30 },
    clickCount: 100_000,
    lastIds: Object.fromEntries(tables.map(([entity, rows]) => [entity, rows.length])),
  };
}

export function rowsOf(data: Data, entity: Entity): Row[] {
  return data[`${entity}s`];
}

export function find(data: Data, entity: 'campaign', id: unknown): Campaign;
export function find(data: Data, entity: Entity, id: unknown): Row;
export function find(data: Data, entity: Entity, id: unknown): Row {
  const row = rowsOf(data, entity).find((each) => each.id === id);
  if (!row) throw new Refusal(`No ${entity} has the id ${String(id)}.`);
  return row;
}

export function dashboard(data: Data): object {
  const brief = ({ id, name, profit, roi }: Campaign): object => ({ id, name, profit, roi });
  return {
    period: 'today',
    currency: data.settings.currency,
    ...figuresOf(data.campaigns),
    active_campaigns: data.campaigns.filter((each) => each.is_active).length,
    top_campaigns: winners(data.campaigns).slice(0, 3).map(brief),
    worst_campaigns: losers(data.campaigns).slice(0, 3).map(brief),
  };
}
