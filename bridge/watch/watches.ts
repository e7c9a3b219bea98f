import { join } from 'node:path';
import type { WatchSettings } from '../../common/watch-operations.ts';
import {
  DEFAULT_INTERVAL_SECONDS,
  type AutomaticState,
  type RecordRule,
  type ResourceField,
  type WatchableResource,
  type WatchProposal,
  type WatchState,
} from '../../common/watches.ts';
import { instanceUnknown } from '../store/instance-error.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import { sleepText } from './alert-text.ts';
import type { Alerts } from './alerts.ts';
import { resourceField } from './fields.ts';
import { InstanceFeeds, storedState } from './instance-feeds.ts';
import { areTwins, inPlaceOf, newWatch } from './new-watch.ts';
import { questionAbout, resolveRule } from './records/proposal.ts';
import type { RecordLists } from './records/record-lists.ts';
import { readFields, watchableResources } from './resources.ts';
import type { WatchSource } from './source.ts';
import { WATCHES_FORMAT, type StoredWatches, type Watch } from './stored-watches.ts';
import { ThrottledFile } from './throttled-file.ts';
import { sentence, watchError } from './watch-words.ts';

const MAX_RESTORABLE = 20;

interface WatchesOptions {
  profile: string;
  alerts: Pick<Alerts, 'raise' | 'hasAnnouncedOutage'>;
  changed: () => void;
  onDamage: DamageListener;
}

/** The person's watches, and the instances that they read from. */
export class Watches {
  private readonly state: StoredWatches;
  private readonly file: ThrottledFile<StoredWatches>;
  private readonly instances = new Map<string, InstanceFeeds>();
  /** Newest first, each with the place that it had. */
  private removed: { watch: Watch; position: number }[] = [];
  private asleepSince: number | undefined;

  constructor(private readonly options: WatchesOptions) {
    const file = new StoredFile(join(options.profile, 'watches.json'), WATCHES_FORMAT, options.onDamage);
    this.state = file.read() ?? { watches: [], mutedAutomatic: [] };
    this.file = new ThrottledFile(file, () => this.state);
  }

  /** Replaces any source with the same id, and keeps its watches. */
  attach(source: WatchSource): void {
    this.instances.get(source.id)?.stop();
    const { alerts, changed } = this.options;
    const feeds = new InstanceFeeds(source, {
      alerts,
      changed,
      save: (when) => this.file.save(when),
      isAutomaticMuted: () => this.state.mutedAutomatic.includes(source.id),
    });
    this.instances.set(source.id, feeds);
    source.propose = (asked) => this.propose(source.id, asked);
    feeds.setAsleep(this.asleepSince !== undefined);
    this.refresh(source.id);
  }

  /** Call it when `canPush()` or `clientSubscriptions()` may have changed. It sends nothing if neither has. */
  refresh(instanceId: string): void {
    this.instances
      .get(instanceId)
      ?.follow(this.state.watches.filter((watch) => watch.instanceId === instanceId));
  }

  /** The instance was removed: so are its watches. */
  detach(instanceId: string): void {
    const { state } = this;
    this.instances.get(instanceId)?.stop();
    this.instances.delete(instanceId);
    state.watches = state.watches.filter((watch) => watch.instanceId !== instanceId);
    state.mutedAutomatic = state.mutedAutomatic.filter((id) => id !== instanceId);
    this.file.save('soon');
    this.options.changed();
  }

  list(): WatchState[] {
    return this.state.watches.map((watch) => this.stateOf(watch));
  }

  async resources(instanceId: string): Promise<WatchableResource[]> {
    const { source, lists } = this.feedsOf(instanceId);
    return watchableResources(source, (kind) => lists.names(kind));
  }

  async fields(instanceId: string, uri: string): Promise<ResourceField[]> {
    const fields = await readFields(this.feedsOf(instanceId).source, uri);
    return fields.filter(({ name, value }) => name !== '' || value !== '').map(resourceField);
  }

  records(instanceId: string): RecordLists {
    return this.feedsOf(instanceId).lists;
  }

  /** Adding the same watch again only changes its interval. */
  async add(settings: WatchSettings): Promise<WatchState> {
    const made = await this.create(settings);
    const watch = this.twinOf(settings) ?? made;
    if (watch === made) this.state.watches.push(made);
    return this.saveWithInterval(watch, settings);
  }

  async edit(watchId: string, settings: WatchSettings): Promise<WatchState> {
    const isOnlyInterval = this.twinOf(settings)?.id === watchId;
    const made = isOnlyInterval ? undefined : await this.create(settings);
    const earlier = this.state.watches.find(({ id }) => id === watchId);
    if (!earlier) throw watchError('usage', (words) => words.watchGone);
    const twin = this.twinOf(settings);
    const watch = twin ?? inPlaceOf(earlier, made ?? earlier);
    if (watch !== earlier) {
      this.state.watches = this.state.watches.flatMap((each) =>
        each !== earlier ? [each] : twin ? [] : [watch],
      );
      this.refresh(earlier.instanceId);
    }
    return this.saveWithInterval(watch, settings);
  }

  async mute(watchId: string, muted: boolean): Promise<void> {
    const watch = this.state.watches.find(({ id }) => id === watchId);
    if (!watch) return;
    watch.muted = muted;
    await this.apply(watch.instanceId);
  }

  async remove(watchId: string): Promise<void> {
    const position = this.state.watches.findIndex(({ id }) => id === watchId);
    const watch = this.state.watches[position];
    if (!watch) return;
    this.state.watches = this.state.watches.toSpliced(position, 1);
    this.removed = [{ watch, position }, ...this.removed].slice(0, MAX_RESTORABLE);
    await this.apply(watch.instanceId);
  }

  /** It comes back with what it had already announced. */
  async restore(watchId: string): Promise<void> {
    if (this.state.watches.some(({ id }) => id === watchId)) return;
    const entry = this.removed.find(({ watch }) => watch.id === watchId);
    if (!entry) throw watchError('usage', (words) => words.watchGone);
    const { watch, position } = entry;
    this.feedsOf(watch.instanceId);
    if (!this.twinOf(watch)) this.state.watches = this.state.watches.toSpliced(position, 0, watch);
    await this.apply(watch.instanceId);
  }

  automatic(): AutomaticState[] {
    return [...this.instances]
      .filter(([, feeds]) => feeds.hasAutomatic)
      .map(([instanceId]) => ({ instanceId, muted: this.state.mutedAutomatic.includes(instanceId) }));
  }

  async muteAutomatic(instanceId: string, muted: boolean): Promise<void> {
    this.feedsOf(instanceId);
    const others = this.state.mutedAutomatic.filter((id) => id !== instanceId);
    this.state.mutedAutomatic = muted ? [...others, instanceId] : others;
    await this.apply(instanceId);
  }

  suspend(): void {
    this.asleepSince ??= Date.now();
    for (const feeds of this.instances.values()) feeds.setAsleep(true);
  }

  /** Re-checks everything, and reports the gap if it cost a watch a check. */
  resume(): void {
    const [from = Date.now(), to] = [this.asleepSince, Date.now()];
    this.asleepSince = undefined;
    const missed = this.state.watches.some(
      (watch) => !watch.muted && watch.intervalSeconds * 1000 <= to - from,
    );
    if (missed) this.options.alerts.raise({ kind: 'sleep-gap', ...sleepText(from, to) });
    for (const feeds of this.instances.values()) feeds.setAsleep(false);
  }

  async stop(): Promise<void> {
    for (const feeds of this.instances.values()) feeds.stop();
    this.instances.clear();
    await this.file.close();
  }

  private async propose(instanceId: string, asked: RecordRule): Promise<WatchProposal> {
    const { lists } = this.feedsOf(instanceId);
    const rule = await resolveRule(asked, lists);
    if (typeof rule === 'string') return { status: 'invalid', advice: rule };
    const matches = await lists.matches(rule);
    const settings = { instanceId, ...rule, intervalSeconds: DEFAULT_INTERVAL_SECONDS };
    const twin = this.twinOf(settings);
    const { intervalSeconds } = twin ?? settings;
    return {
      status: twin ? 'exists' : 'new',
      rule,
      matches,
      intervalSeconds,
      muted: twin?.muted ?? false,
      question: sentence((_words, language) => questionAbout(rule, matches, intervalSeconds, language)),
      add: () => this.add(settings),
    };
  }

  private async create(settings: WatchSettings): Promise<Watch> {
    const watch = await newWatch(settings, this.feedsOf(settings.instanceId));
    // The instance may have been removed during the read.
    this.feedsOf(settings.instanceId);
    return watch;
  }

  private twinOf(settings: WatchSettings): Watch | undefined {
    return this.state.watches.find((watch) => areTwins(watch, settings));
  }

  private async saveWithInterval(watch: Watch, { intervalSeconds }: WatchSettings): Promise<WatchState> {
    watch.intervalSeconds = intervalSeconds;
    await this.apply(watch.instanceId);
    return this.stateOf(watch);
  }

  private async apply(instanceId: string): Promise<void> {
    this.refresh(instanceId);
    this.options.changed();
    await this.file.saveNow();
  }

  private feedsOf(instanceId: string): InstanceFeeds {
    const feeds = this.instances.get(instanceId);
    if (!feeds) throw instanceUnknown();
    return feeds;
  }

  private stateOf(watch: Watch): WatchState {
    return this.instances.get(watch.instanceId)?.stateOf(watch) ?? storedState(watch);
  }
}
