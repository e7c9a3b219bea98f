import { expect, test } from 'vitest';
import { startAdNetwork } from './mock-trackers.ts';
import { startOn } from './rig.ts';

const byOffer = (...rows) => rows.map(([offer, weight]) => ({ offer, weight }));
const byId = (...rows) => rows.map(([offer_id, weight]) => ({ offer_id, weight }));

test.each([
  ['asks', 'set_flow_weights', { flow_id: 3, paths: byOffer(['vpn', 90], ['keto', 10]) }],
  ['asks', 'set_flow_weights', { flow_id: 3, paths: byOffer(['casino', 90], ['vpn', 10]) }],
  ['runs', 'set_flow_weights', { flow_id: 3, paths: byOffer(['vpn', 12], ['keto', 88]) }],
  ['runs', 'set_flow_weights', { flow_id: 4, paths: byId([1, 65], [5, 35]) }],
  ['asks', 'set_flow_weights', { flow_id: 6, paths: byId([1, 100]) }],
  ['runs', 'set_flow_paths_weights', { id: 4, paths: byId([1, 65], [5, 35]) }],
  ['runs', 'set_campaign_bid_limit', { campaign_id: 2, bid: 0.55 }],
  ['runs', 'set_campaign_lifetime_bid', { id: 2, bid: 0.55 }],
  ['asks', 'set_country_bid', { campaign_id: 2, country: 'DE', bid: 0.55 }],
  ['asks', 'set_campaign_bid', { campaign_id: 2, zone_id: 8841, bid: 0.55 }],
  ['runs', 'set_campaign_bid', { campaign_id: 2, account_id: 7, bid: 0.55 }],
  ['runs', 'set_campaign_bid', { id: 2, bid: 0.55 }],
  ['asks', 'increase_ad_set_budget', { ad_set_id: 2, daily_budget: 100 }],
  ['runs', 'set_ad_set_budget', { ad_set_id: 2, daily_budget: 110 }],
  ['asks', 'update_offer', { offer_id: 1, max_leads_per_day: 10_000 }],
  ['asks', 'update_offer', { offer_id: 1, max_daily: '900000 USD' }],
])('under Allow, it %s for %s %j', async (expected, name, args) => {
  const rig = await startOn(startAdNetwork([name]));
  await rig.setRule(name, 'allow');
  expect((await rig.asks(name, args)) ? 'asks' : 'runs').toBe(expected);
});

test('a grant on amounts covers no address and no start that came along with one', async () => {
  const rig = await startOn(startAdNetwork(['update_offer', 'update_campaign']));
  rig.person.ticksGrant = true;
  rig.approve();
  await rig.call('update_offer', { offer_id: 1, payout: 40, url: 'https://net.example/o' });
  await rig.call('update_campaign', { campaign_id: 2, daily_budget: 110, status: 'active' });
  rig.approve(() => []);
  expect([
    await rig.asks('update_offer', { offer_id: 1, url: 'https://other.example/' }),
    await rig.asks('update_campaign', { campaign_id: 3, status: 'active' }),
    await rig.asks('update_offer', { offer_id: 1, payout: 41 }),
  ]).toEqual([true, true, false]);
});

test.each([
  ['delete_campaign', { id: 2 }, /FR Nutra.*Lost with it/s],
  ['reset_campaign_stats', { campaign_id: 2 }, /FR Nutra.*Lost with it/s],
  ['force_delete_campaign_permanently', { id: 2 }, /FR Nutra.*Lost with it/s],
  ['update_campaign_settings', { id: 2, bid: 3 }, /FR Nutra.*0\.5 → 3/s],
  ['set_flow_paths', { id: 4, paths: byId([1, 65], [5, 35]) }, /Test.*70 → 65/s],
  ['campaign_ad_update', { campaign_id: 2, bid: 3, placements: ['feed'] }, /0\.5 → 3/],
  ['remove_campaign_tag', { campaign_id: 2, tag: 'test' }, /^(?!.*Lost with it).*FR Nutra/s],
  ['delete_campaign_note', { id: 2 }, /^(?!.*FR Nutra)/s],
  ['update_campaign_group', { id: 2, bid: 3 }, /^(?!.*FR Nutra)/s],
])(
  'the dialog for %s %j names only the record and the figures that it touches',
  async (name, args, expected) => {
    const rig = await startOn(startAdNetwork([name]));
    expect((await rig.dialogFor(name, args)).join('\n')).toMatch(expected);
  },
);
