import type { Words } from './alert-text.ts';
import { AutomaticAlerts, type Watched } from './automatic.ts';
import { changeLines } from './changes.ts';
import { Feed } from './feed.ts';
import { ownName, type Field } from './fields.ts';
import { shortestInterval, type Following, type FollowingDeps } from './following.ts';
import { observerFor, type Observer } from './observers.ts';
import { recordAt } from './records/kinds.ts';
import { DASHBOARD_URI, readFields } from './resources.ts';
import type { ResourceWatch } from './stored-watches.ts';

interface AutomaticDeps {
  isMuted(): boolean;
  watched(): Promise<Watched>;
}

/** A resource that is watched, or else listened to with no set-up. */
export class FollowedResource implements Following<ResourceWatch> {
  readonly feed: Feed;
  private readonly observers = new Map<ResourceWatch, Observer>();
  private automatic: AutomaticAlerts | undefined;
  /** What the resource last called itself, which is also the name of its row in a list. */
  private ownName: string | undefined;

  constructor(
    private readonly uri: string,
    private readonly deps: FollowingDeps,
    private readonly automaticDeps: AutomaticDeps,
  ) {
    this.feed = new Feed(deps.source, {
      isList: false,
      read: async (signal) => {
        const fields = await readFields(deps.source, uri);
        if (!signal.aborted) this.observe(fields);
      },
      failed: (trouble) => {
        for (const [watch, observer] of this.observers) {
          // An alert that is cooling down must not quote a figure that can no longer be read.
          if (watch.threshold) observer.stop();
          deps.troubles.note(watch, trouble);
        }
      },
      stateChanged: () => this.automatic || deps.changed(),
    });
  }

  /** A watch on the resource replaces the alerts that it had with no set-up. */
  setWatches(watches: ResourceWatch[]): void {
    const { feed, observers } = this;
    this.drop((watch) => !watches.includes(watch));
    const added = watches.filter((watch) => !observers.has(watch));
    for (const watch of added) {
      const name = (): string => watch.resource.name;
      observers.set(
        watch,
        observerFor(watch, (lines) => this.deps.announcer.change(name, lines, watch.muted, watch)),
      );
    }
    const becomesAutomatic = watches.length === 0 && !this.automatic;
    if (becomesAutomatic) this.automatic = this.startAutomatic();
    else if (watches.length > 0) this.stopAutomatic();
    feed.pollEvery(shortestInterval(watches));
    if (becomesAutomatic && feed.pushing) feed.check();
    feed.listenTo([this.uri]);
    if (added.length > 0) feed.checkNow();
  }

  watched(): Watched {
    const names = [...this.observers.keys()].map((watch) => this.ownName ?? watch.resource.name);
    return { names: new Set(names), changedAt: names.length > 0 ? this.feed.pushedAt : -Infinity };
  }

  stop(): void {
    this.feed.stop();
    this.stopAutomatic();
    this.drop(() => true);
  }

  private observe(fields: Field[]): void {
    const { deps } = this;
    this.ownName = ownName(fields);
    this.automatic?.observe(fields);
    for (const [watch, observer] of this.observers) {
      const essentials = (): string =>
        JSON.stringify([watch.resource, !watch.threshold?.armedAt, watch.troubles]);
      const before = essentials();
      if (this.ownName && recordAt(this.uri)) watch.resource = { ...watch.resource, name: this.ownName };
      const trouble = observer.observe(fields);
      if (trouble?.sort !== 'field') watch.checkedAt = Date.now();
      deps.troubles.note(watch, trouble);
      deps.save(before === essentials() ? 'later' : 'soon');
    }
  }

  private startAutomatic(): AutomaticAlerts {
    const { uri, automaticDeps } = this;
    const name = (words: Words): string => (uri === DASHBOARD_URI ? words.dashboard : (this.ownName ?? uri));
    return new AutomaticAlerts({
      watched: async () => {
        const watched = await automaticDeps.watched();
        if (uri === DASHBOARD_URI) return watched;
        // A record's own resource holds no totals of other records.
        return { ...watched, changedAt: watched.names.has(this.ownName ?? uri) ? Infinity : -Infinity };
      },
      announce: (changes, quiet) =>
        this.deps.announcer.change(
          name,
          (...wording) => changeLines(changes, ...wording),
          quiet || automaticDeps.isMuted(),
        ),
    });
  }

  private stopAutomatic(): void {
    this.automatic?.stop();
    this.automatic = undefined;
  }

  private drop(isUnwanted: (watch: ResourceWatch) => boolean): void {
    for (const [watch, observer] of this.observers) {
      if (!isUnwanted(watch)) continue;
      observer.stop();
      this.observers.delete(watch);
      this.deps.troubles.forget(watch);
    }
  }
}
