import { alertText, plain, type Words } from './alert-text.ts';
import type { Alerts } from './alerts.ts';
import { stemFrom } from './changes.ts';
import { Feed } from './feed.ts';
import { AnyChange, Threshold, type Lines, type Observer, type Watch } from './observers.ts';
import { DASHBOARD_URI } from './resources.ts';
import type { WatchSource } from './source.ts';

/** Between two alerts about one resource, while it keeps changing. What nobody asked for quietens further. */
const WATCHED_GAPS_SECONDS = [3, 5, 15, 30, 60];
const UNWATCHED_GAPS_SECONDS = [3, 5, 15, 60, 300, 900];

interface Owner {
  alerts: Pick<Alerts, 'raise'>;
  save(): void;
  changed(): void;
}

interface Followed {
  feed: Feed;
  /** By watch. The one that needs no set-up has the key undefined. */
  observers: Map<Watch | undefined, Observer>;
  /** What the resource last called itself, which is also the name of its row in a list. */
  ownName?: string;
}

/** One instance's resources that are watched, or listened to with no set-up. */
export class InstanceFeeds {
  private readonly followed = new Map<string, Followed>();
  private asleep = false;

  constructor(
    readonly source: WatchSource,
    private readonly owner: Owner,
  ) {}

  feedOf(uri: string): Feed | undefined {
    return this.followed.get(uri)?.feed;
  }

  /** Starts and stops feeds to match. A watch on a resource replaces the alerts that it had with no set-up. */
  follow(watches: Watch[]): void {
    const offered = this.source.canPush() ? [DASHBOARD_URI, ...this.source.clientSubscriptions()] : [];
    const wanted = new Set([...watches.map(({ resource }) => resource.uri), ...offered]);
    for (const uri of this.followed.keys()) if (!wanted.has(uri)) this.drop(uri);
    for (const uri of wanted) {
      const its = watches.filter(({ resource }) => resource.uri === uri);
      const { feed, observers } = this.followed.get(uri) ?? this.start(uri);
      const keys: (Watch | undefined)[] = its.length > 0 ? its : [undefined];
      for (const [key, observer] of observers) {
        if (!keys.includes(key) && observers.delete(key)) observer.stop();
      }
      const added = keys.filter((key) => !observers.has(key));
      for (const key of added) observers.set(key, key ? this.watching(key) : this.listening(uri));
      feed.pollEvery(its.length > 0 ? Math.min(...its.map((watch) => watch.intervalSeconds)) : undefined);
      if (added.length > 0 && (its.length > 0 || feed.pushing)) feed.check();
    }
  }

  setAsleep(asleep: boolean): void {
    this.asleep = asleep;
    for (const { feed } of this.followed.values()) feed[asleep ? 'pause' : 'resume']();
  }

  stop(): void {
    for (const uri of this.followed.keys()) this.drop(uri);
  }

  private start(uri: string): Followed {
    const observers: Followed['observers'] = new Map();
    const feed = new Feed(this.source, uri, {
      read: (fields) => {
        followed.ownName = fields.find(({ name, row }) => name === 'name' && row === '')?.value;
        for (const observer of observers.values()) if (observer.observe(fields)) this.owner.save();
      },
      stateChanged: () => observers.has(undefined) || this.owner.changed(),
    });
    const followed: Followed = { feed, observers };
    this.followed.set(uri, followed);
    if (this.asleep) feed.pause();
    feed.listen();
    return followed;
  }

  private drop(uri: string): void {
    const followed = this.followed.get(uri);
    this.followed.delete(uri);
    followed?.feed.stop();
    followed?.observers.forEach((observer) => observer.stop());
  }

  private watching(watch: Watch): Observer {
    const announce = (lines: Lines): void => {
      this.announce(() => watch.resource.name, lines, { watch, muted: watch.muted });
      this.owner.save();
    };
    return watch.threshold && watch.condition.kind !== 'any-change'
      ? new Threshold(watch, watch.condition, watch.threshold, announce)
      : new AnyChange(watch, WATCHED_GAPS_SECONDS, announce);
  }

  private listening(uri: string): Observer {
    const name = (words: Words): string =>
      uri === DASHBOARD_URI ? words.dashboard : (this.followed.get(uri)?.ownName ?? uri);
    // A watch speaks for its campaign, so the dashboard's account of the same change only enters the history.
    return new AnyChange({}, UNWATCHED_GAPS_SECONDS, (lines, changes) =>
      this.announce(name, lines, { muted: stemFrom(this.watchedNames(), changes) }),
    );
  }

  private watchedNames(): string[] {
    return [...this.followed.values()].flatMap(({ observers, ownName }) =>
      [...observers.keys()].flatMap((watch) => (watch ? [ownName ?? watch.resource.name] : [])),
    );
  }

  private announce(
    name: (words: Words) => string,
    lines: Lines,
    { watch, muted }: { watch?: Watch; muted: boolean },
  ): void {
    const text = alertText((words, language) => [
      words.labelled(plain(this.source.name), plain(name(words))),
      ...lines(name(words), words, language),
    ]);
    const about = watch
      ? { kind: 'watch' as const, watchId: watch.id }
      : { kind: 'resource-changed' as const };
    this.owner.alerts.raise({ ...about, instanceId: this.source.id, ...text }, { muted });
  }
}
