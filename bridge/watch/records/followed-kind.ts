import type { Matches } from '../../../common/watches.ts';
import type { Watched } from '../automatic.ts';
import { Feed } from '../feed.ts';
import { shortestInterval, type Following, type FollowingDeps } from '../following.ts';
import { DASHBOARD_URI } from '../resources.ts';
import type { RecordWatch } from '../stored-watches.ts';
import { lackingOf, type RecordLists } from './record-lists.ts';
import type { RecordList } from './record-list.ts';
import { observeRecords } from './record-observer.ts';

/** Past this, only the dashboard's pushes prompt a pass. */
const MAX_LISTENED_RECORDS = 100;

/** A kind of record, read in one pass for all the watches on it. */
export class FollowedKind implements Following<RecordWatch> {
  readonly feed: Feed;
  readonly counts = new WeakMap<RecordWatch, Pick<Matches, 'total' | 'count'>>();
  private watches: RecordWatch[] = [];
  private accounted: Watched = { names: new Set(), changedAt: -Infinity };

  constructor(
    private readonly kind: string,
    private readonly deps: FollowingDeps,
    private readonly lists: RecordLists,
  ) {
    this.feed = new Feed(deps.source, {
      isList: true,
      read: (signal) => this.read(signal),
      failed: (trouble) => this.watches.forEach((watch) => deps.troubles.note(watch, trouble)),
      stateChanged: deps.changed,
    });
  }

  setWatches(watches: RecordWatch[]): void {
    const isFirst = this.watches.length === 0;
    const hasNew = watches.some((watch) => !this.watches.includes(watch));
    for (const watch of this.watches) if (!watches.includes(watch)) this.deps.troubles.forget(watch);
    this.watches = watches;
    this.feed.pollEvery(shortestInterval(watches));
    if (hasNew) this.feed.checkNow();
    if (isFirst) this.feed.listenTo([DASHBOARD_URI]);
  }

  watched(): Watched {
    return this.accounted;
  }

  stop(): void {
    this.feed.stop();
    for (const watch of this.watches) this.deps.troubles.forget(watch);
  }

  private async read(signal: AbortSignal): Promise<void> {
    // A watch that is added meanwhile may need other fields, and gets a pass of its own.
    const asked = this.watches;
    const list = await this.lists.fresh(this.kind, lackingOf(asked), signal);
    if (signal.aborted) return;
    this.observe(
      list,
      asked.filter((watch) => this.watches.includes(watch)),
    );
    if (list.failure) throw list.failure;
    if (!this.deps.source.canPush()) return;
    const uris = await this.lists
      .urisOf(this.kind, list.rows.length > MAX_LISTENED_RECORDS ? [] : list.rows)
      .catch(() => []);
    if (!signal.aborted) this.feed.listenTo([DASHBOARD_URI, ...uris.sort()]);
  }

  private observe(list: RecordList, watches: RecordWatch[]): void {
    const { deps } = this;
    let { changedAt } = this.accounted;
    for (const watch of watches) {
      const wasTroubled = watch.troubles?.told.length;
      const { fresh, counts, trouble, changed } = observeRecords(watch, list);
      this.counts.set(watch, counts);
      if (!list.failure && trouble?.sort !== 'field') watch.checkedAt = Date.now();
      deps.troubles.note(watch, trouble);
      deps.save(changed || (wasTroubled && !trouble) ? 'soon' : 'later');
      if (fresh) deps.announcer.records(watch, fresh);
      if (fresh) changedAt = Date.now();
    }
    const ids = new Set(watches.flatMap(({ told }) => told));
    this.accounted = {
      changedAt,
      names: new Set(list.rows.filter(({ id }) => ids.has(id)).map(({ name }) => name)),
    };
  }
}
