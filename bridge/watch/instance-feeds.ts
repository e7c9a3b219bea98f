import type { WatchState } from '../../common/watches.ts';
import type { Alerts } from './alerts.ts';
import { Announcer } from './announcer.ts';
import type { Watched } from './automatic.ts';
import { resourceField } from './fields.ts';
import { FollowedResource } from './followed-resource.ts';
import type { Following, FollowingDeps } from './following.ts';
import { FollowedKind } from './records/followed-kind.ts';
import { RecordLists } from './records/record-lists.ts';
import { templateOf } from './records/templates.ts';
import { DASHBOARD_URI } from './resources.ts';
import type { WatchSource } from './source.ts';
import type { Watch } from './stored-watches.ts';
import { isBlinding, Troubles } from './troubles.ts';

/** The pushes about one change arrive in any order, so the dashboard's waits this long for the record's. */
const PUSHES_APART_MS = 300;

interface Owner {
  alerts: Pick<Alerts, 'raise' | 'hasAnnouncedOutage'>;
  save(when: 'now' | 'soon' | 'later'): void;
  changed(): void;
  isAutomaticMuted(): boolean;
}

/** One instance's resources and lists that are watched, or listened to with no set-up. */
export class InstanceFeeds {
  readonly lists: RecordLists;
  /** Whether anything is listened to with no set-up. */
  hasAutomatic = false;
  private readonly resources = new Map<string, FollowedResource>();
  private readonly kinds = new Map<string, FollowedKind>();
  private readonly deps: FollowingDeps;
  private hasWatches = false;
  private asleep = false;

  constructor(
    readonly source: WatchSource,
    private readonly owner: Owner,
  ) {
    const announcer = new Announcer(source, owner.alerts, () => owner.save('now'));
    const troubles = new Troubles({
      isDown: () => source.isDown(),
      hasAnnouncedOutage: () => owner.alerts.hasAnnouncedOutage(source.id),
      recheckOthers: () => this.all().forEach(({ feed }) => feed.isPolling && feed.check()),
      announce: (troubled, quiet) => announcer.troubles(troubled, quiet),
    });
    this.deps = { source, announcer, troubles, save: owner.save, changed: owner.changed };
    this.lists = new RecordLists(source);
  }

  /** Starts and stops feeds so that they serve exactly these watches, and the automatic alerts. */
  follow(watches: Watch[]): void {
    const { source, deps, owner } = this;
    const onResources = watches.filter((watch) => 'resource' in watch);
    const onKinds = watches.filter((watch) => 'kind' in watch);
    const offered = source.canPush() ? [DASHBOARD_URI, ...source.clientSubscriptions()] : [];
    const automatic = { isMuted: owner.isAutomaticMuted, watched: () => this.watched() };
    this.hasWatches = watches.length > 0;
    this.reconcile(
      this.resources,
      onResources,
      ({ resource }) => resource.uri,
      offered,
      (uri) => new FollowedResource(uri, deps, automatic),
    );
    this.reconcile(
      this.kinds,
      onKinds,
      ({ kind }) => kind,
      [],
      (kind) => new FollowedKind(kind, deps, this.lists),
    );
    const hadAutomatic = this.hasAutomatic;
    this.hasAutomatic = offered.some((uri) => !onResources.some(({ resource }) => resource.uri === uri));
    if (this.hasAutomatic !== hadAutomatic) owner.changed();
  }

  stateOf(watch: Watch): WatchState {
    const followed =
      'resource' in watch ? this.resources.get(watch.resource.uri) : this.kinds.get(watch.kind);
    const trouble = this.deps.troubles.of(watch);
    return {
      ...storedState(watch),
      ...('kind' in watch && { counts: this.kinds.get(watch.kind)?.counts.get(watch) }),
      delivery: followed?.feed.pushing ? 'push' : 'polling',
      problem: trouble?.text,
      blind: trouble && isBlinding(trouble),
    };
  }

  setAsleep(asleep: boolean): void {
    this.asleep = asleep;
    if (asleep) this.deps.troubles.stop();
    for (const { feed } of this.all()) feed[asleep ? 'pause' : 'resume']();
  }

  stop(): void {
    for (const followed of this.all()) followed.stop();
    this.resources.clear();
    this.kinds.clear();
    this.deps.troubles.stop();
    this.lists.stop();
  }

  private all(): (FollowedResource | FollowedKind)[] {
    return [...this.resources.values(), ...this.kinds.values()];
  }

  private reconcile<Kind extends Watch, Followed extends Following<Kind>>(
    followed: Map<string, Followed>,
    watches: Kind[],
    keyOf: (watch: Kind) => string,
    unwatched: string[],
    start: (key: string) => Followed,
  ): void {
    const wanted = new Set([...watches.map(keyOf), ...unwatched]);
    for (const [key, each] of followed) if (!wanted.has(key) && followed.delete(key)) each.stop();
    for (const key of wanted) {
      const each = followed.get(key) ?? start(key);
      followed.set(key, each);
      if (this.asleep) each.feed.pause();
      each.setWatches(watches.filter((watch) => keyOf(watch) === key));
    }
  }

  private async watched(): Promise<Watched> {
    if (this.hasWatches) {
      await new Promise((resolve) => setTimeout(resolve, PUSHES_APART_MS));
      await Promise.all([...this.kinds.values()].map(({ feed }) => feed.caughtUp()));
    }
    const each = this.all().map((followed) => followed.watched());
    return {
      names: new Set(each.flatMap(({ names }) => [...names])),
      changedAt: Math.max(...each.map(({ changedAt }) => changedAt)),
    };
  }
}

/** What is known of a watch without its feed. */
export function storedState(watch: Watch): WatchState {
  const { id, instanceId, intervalSeconds, muted, checkedAt } = watch;
  const basics = { id, instanceId, intervalSeconds, muted, checkedAt, delivery: 'polling' } as const;
  if ('kind' in watch) {
    const { kind, where, skipPaused } = watch;
    return { ...basics, kind, where, skipPaused, template: templateOf(where) };
  }
  const { resource, condition, threshold } = watch;
  return { ...basics, resource, condition, field: threshold && resourceField(threshold.field) };
}
