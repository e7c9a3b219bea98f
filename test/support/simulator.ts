import { onTestFinished } from 'vitest';
import { startSimulator } from '../../demo/server/simulator.ts';

/** Stops with the test. */
export async function simulatedTrackily(options = {}) {
  const trackily = await startSimulator({ era: 'legacy', ...options });
  onTestFinished(() => trackily.stop());
  return trackily;
}

export const campaignsLike = (seeds, count: number) =>
  Array.from({ length: count }, (_, at) => ({
    ...seeds[at % seeds.length],
    id: at + 1,
    name: `Campaign ${at + 1}`,
  }));

export const budget = (campaign_id, daily_budget) => ['set_campaign_budget', { campaign_id, daily_budget }];
