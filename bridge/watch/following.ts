import type { Announcer } from './announcer.ts';
import type { Watched } from './automatic.ts';
import type { Feed } from './feed.ts';
import type { WatchSource } from './source.ts';
import type { Troubles } from './troubles.ts';

/** Shared by all the resources and lists that one instance follows. */
export interface FollowingDeps {
  source: WatchSource;
  announcer: Announcer;
  troubles: Troubles;
  /** `soon` for what the next start needs to know, and `later` for what it could do without. */
  save(when: 'soon' | 'later'): void;
  changed(): void;
}

/** One resource or one list, with the watches on it. */
export interface Following<Watch> {
  readonly feed: Feed;
  setWatches(watches: Watch[]): void;
  watched(): Watched;
  stop(): void;
}

export function shortestInterval(watches: { intervalSeconds: number }[]): number | undefined {
  return watches.length > 0 ? Math.min(...watches.map((watch) => watch.intervalSeconds)) : undefined;
}
