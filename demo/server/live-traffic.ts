import { rounded } from './campaigns.ts';
import type { Simulator } from './simulator.ts';

/** Each active campaign buys a few clicks, and some convert at its offer's payout. */
export function addLiveTraffic({ data, updateCampaign }: Simulator): void {
  for (const campaign of data.campaigns.filter((each) => each.is_active)) {
    const clicks = 10 + Math.floor(Math.random() * 50);
    // Up to twice the usual rate, so that ROI wanders both ways.
    const expected = (clicks * campaign.conversion_rate * 2 * Math.random()) / 100;
    const conversions = Math.floor(expected + Math.random());
    const payout = Number(data.offers.find(({ id }) => id === campaign.offer_id)?.payout ?? 0);
    updateCampaign(campaign.id, {
      clicks: campaign.clicks + clicks,
      conversions: campaign.conversions + conversions,
      spend: rounded(campaign.spend + clicks * campaign.bid),
      revenue: rounded(campaign.revenue + conversions * payout),
    });
  }
}
