interface Figures {
  clicks: number;
  conversions: number;
  spend: number;
  revenue: number;
  profit: number;
  /** Percent. */
  roi: number;
  /** Percent. */
  conversion_rate: number;
  epc: number;
}

export interface Row {
  id: number;
  name: string;
  [field: string]: unknown;
}

export interface Campaign extends Row, Figures {
  is_active: boolean;
  daily_budget: number;
  bid: number;
  country: string;
}

type Counts = Pick<Figures, 'clicks' | 'conversions' | 'spend' | 'revenue'>;

export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

export function figuresOf(rows: readonly Counts[]): Figures {
  const sum = (key: keyof Counts): number => rounded(rows.reduce((all, row) => all + row[key], 0));
  const [clicks, conversions] = [sum('clicks'), sum('conversions')];
  const [spend, revenue] = [sum('spend'), sum('revenue')];
  const ratio = (part: number, whole: number): number => (whole ? rounded(part / whole) : 0);
  return {
    clicks,
    conversions,
    spend,
    revenue,
    profit: rounded(revenue - spend),
    roi: ratio(100 * (revenue - spend), spend),
    conversion_rate: ratio(100 * conversions, clicks),
    epc: ratio(revenue, clicks),
  };
}

/** Profit, ROI and the rest follow the counts, unless `fields` sets them too. */
export function changeCampaign(campaign: Campaign, fields: Partial<Campaign>): Campaign {
  return Object.assign(campaign, figuresOf([{ ...campaign, ...fields }]), fields);
}

export function losers(campaigns: readonly Campaign[]): Campaign[] {
  return campaigns.filter((each) => each.is_active && each.profit < 0).sort((a, b) => a.profit - b.profit);
}

export function winners(campaigns: readonly Campaign[]): Campaign[] {
  return campaigns.filter((each) => each.is_active && each.profit > 0).sort((a, b) => b.profit - a.profit);
}

export const offerSeeds: readonly [name: string, payout: number][] = [
  ['Minceur Keto 30 jours', 38],
  ['Mutuelle senior, devis', 14],
  ['Panneaux solaires, étude gratuite', 26],
  ['VPN Pro, annual plan', 31],
  ['Jeu-concours smartphone', 2.4],
  ['Rencontres 40+', 5.5],
];

const seeds: readonly [
  name: string,
  offerId: number,
  clicks: number,
  conversions: number,
  spend: number,
  paused?: true,
][] = [
  ['FR Nutra', 1, 8420, 61, 1431.4],
  ['FR Mutuelle senior', 2, 5210, 148, 1354.6],
  ['BE Panneaux solaires', 3, 2980, 47, 864.2],
  ['CH VPN Pro', 4, 1760, 29, 651.2],
  ['CA Jeu-concours Québec', 5, 14300, 402, 715],
  ['FR Rencontres 40+', 6, 6890, 171, 757.9],
  ['DE VPN Pro', 4, 3340, 38, 1035.4],
  ['FR Solaire Occitanie', 3, 2150, 33, 709.5],
  ['BE Nutra', 1, 3120, 9, 592.8],
  ['CH Nutra', 1, 1480, 6, 503.2],
  ['IT Nutra push', 1, 9650, 5, 386],
  ['ES Nutra native', 1, 4270, 8, 469.7],
  ['FR Mutuelle été', 2, 1930, 21, 521.1],
  ['LU Mutuelle frontaliers', 2, 640, 7, 211.2],
  ['FR Solaire Bretagne', 3, 1710, 12, 547.2],
  ['DE Solar Bayern', 3, 2260, 17, 858.8],
  ['US VPN streaming', 4, 2840, 22, 1192.8],
  ['GB VPN students', 4, 1590, 11, 492.9],
  ['MA Jeu-concours', 5, 18700, 96, 317.9],
  ['SN Jeu-concours', 5, 7420, 0, 133.56],
  ['BE Rencontres', 6, 2480, 31, 297.6],
  ['CA Rencontres Montréal', 6, 3050, 44, 427],
  ['FR Black Friday VPN', 4, 920, 14, 266.8, true],
  ['PT Nutra test', 1, 410, 0, 49.2, true],
];

export function blankCampaign(id: number, name: string): Campaign {
  return {
    id,
    name,
    is_active: false,
    country: 'FR',
    daily_budget: 50,
    bid: 0.1,
    notes: '',
    ...figuresOf([]),
  };
}

export function seedCampaigns(): Campaign[] {
  return seeds.map(([name, offerId, clicks, conversions, spend, paused], index) =>
    changeCampaign(blankCampaign(index + 1, name), {
      is_active: !paused,
      country: name.slice(0, 2),
      device: index % 3 === 1 ? 'desktop' : 'mobile',
      offer_id: offerId,
      landing_id: offerId,
      flow_id: (index % 3) + 1,
      traffic_source_id: (index % 4) + 1,
      domain_id: (index % 2) + 1,
      daily_budget: Math.ceil(spend / 100) * 100,
      bid: rounded(spend / clicks),
      clicks,
      conversions,
      spend,
      revenue: rounded(conversions * (offerSeeds[offerId - 1]?.[1] ?? 0)),
    }),
  );
}
