import { onTestFinished } from 'vitest';
import { startSimulator } from '../../demo/server/simulator.ts';

/** Stops with the test. */
export async function simulatedTrackily(options = {}) {
  const trackily = await startSimulator({ era: 'legacy', ...options });
  onTestFinished(() => trackily.stop());
  return trackily;
}
