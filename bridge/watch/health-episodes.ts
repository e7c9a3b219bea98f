import type { BridgeEvent } from '../events.ts';
import { healthText, type AlertText, type Words } from './alert-text.ts';

const GRACE_MS = 60_000;

type HealthAlert = keyof Words['health'];

interface Episode {
  announced: Set<HealthAlert>;
  grace?: NodeJS.Timeout;
}

/** Announces each kind of trouble once, until the instance works again. */
export class HealthEpisodes {
  private readonly episodes = new Map<string, Episode>();

  constructor(
    private readonly raise: (alert: AlertText & { kind: HealthAlert; instanceId: string }) => void,
  ) {}

  report({ instanceId, instance, health, problem }: Extract<BridgeEvent, { kind: 'health' }>): void {
    const episode = this.episodes.get(instanceId) ?? { announced: new Set() };
    this.episodes.set(instanceId, episode);
    const announce = (kind: HealthAlert): void => {
      if (episode.announced.has(kind)) return;
      episode.announced.add(kind);
      const cause = kind === 'unreachable' ? problem : undefined;
      this.raise({ kind, instanceId, ...healthText(kind, instance, cause) });
    };
    if (health === 'unreachable') {
      episode.grace ??= setTimeout(() => announce(health), GRACE_MS);
      return;
    }
    clearTimeout(episode.grace);
    episode.grace = undefined;
    if (health === 'token-rejected' || health === 'keychain-locked') return announce(health);
    if (health === 'connected' && episode.announced.has('unreachable')) announce('reachable-again');
    this.episodes.delete(instanceId);
  }

  isAnnounced(instanceId: string): boolean {
    return (this.episodes.get(instanceId)?.announced.size ?? 0) > 0;
  }

  forget(instanceId: string): void {
    clearTimeout(this.episodes.get(instanceId)?.grace);
    this.episodes.delete(instanceId);
  }

  stop(): void {
    for (const instanceId of this.episodes.keys()) this.forget(instanceId);
  }
}
