import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { ResourceField, WatchableResource, WatchState } from '../../common/alerts.ts';
import type { OperationInput } from '../../common/operations.ts';
import { instanceUnknown } from '../store/instance-error.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import { gapText, watchError } from './alert-text.ts';
import type { Alerts } from './alerts.ts';
import { identityOf } from './changes.ts';
import { resourceField, type Field } from './fields.ts';
import { InstanceFeeds } from './instance-feeds.ts';
import { fieldGone, isBeyond, storedWatch, type Watch } from './observers.ts';
import { ThrottledFile } from './throttled-file.ts';
import { readFields, watchableResources } from './resources.ts';
import type { WatchSource } from './source.ts';

const storedWatches = z.object({ watches: z.array(storedWatch) });

interface WatchesOptions {
  profile: string;
  alerts: Pick<Alerts, 'raise'>;
  changed: () => void;
  onDamage: DamageListener;
}

function startingState(condition: Watch['condition'], fields: Field[]): Pick<Watch, 'seen' | 'threshold'> {
  if (condition.kind === 'any-change') return { seen: fields };
  const field = fields.find(({ path }) => path === condition.path);
  if (field?.number === undefined) throw watchError('watch-field', (words) => words.notANumber);
  return {
    seen: fields.filter((other) => identityOf(other) === identityOf(field)),
    threshold: { field, armedAt: isBeyond(condition, field) ? undefined : field },
  };
}

/** The person's watches, and the instances that they read from. */
export class Watches {
  private watches: Watch[];
  private readonly file: ThrottledFile<z.infer<typeof storedWatches>>;
  private readonly instances = new Map<string, InstanceFeeds>();
  private asleepSince: number | undefined;

  constructor(private readonly options: WatchesOptions) {
    const file = new StoredFile(
      join(options.profile, 'watches.json'),
      { schema: storedWatches, migrations: [] },
      options.onDamage,
    );
    this.watches = file.read()?.watches ?? [];
    this.file = new ThrottledFile(file, () => ({ watches: this.watches }));
  }

  /** Replaces any source with the same id, and keeps its watches. */
  attach(source: WatchSource): void {
    this.instances.get(source.id)?.stop();
    const { alerts, changed } = this.options;
    const feeds = new InstanceFeeds(source, { alerts, changed, save: () => this.file.saveSoon() });
    this.instances.set(source.id, feeds);
    feeds.setAsleep(this.asleepSince !== undefined);
    this.refresh(source.id);
  }

  /** Call it when `canPush()` or `clientSubscriptions()` may have changed. It sends nothing if neither has. */
  refresh(instanceId: string): void {
    this.instances.get(instanceId)?.follow(this.watches.filter((watch) => watch.instanceId === instanceId));
  }

  /** The instance was removed: so are its watches. */
  detach(instanceId: string): void {
    this.instances.get(instanceId)?.stop();
    this.instances.delete(instanceId);
    this.watches = this.watches.filter((watch) => watch.instanceId !== instanceId);
    this.file.saveSoon();
    this.options.changed();
  }

  list(): WatchState[] {
    return this.watches.map((watch) => this.stateOf(watch));
  }

  async resources(instanceId: string): Promise<WatchableResource[]> {
    return watchableResources(this.sourceOf(instanceId));
  }

  async fields(instanceId: string, uri: string): Promise<ResourceField[]> {
    const fields = await readFields(this.sourceOf(instanceId), uri);
    return fields.filter(({ name, value }) => name !== '' || value !== '').map(resourceField);
  }

  /** Adding the same watch again only changes its interval. */
  async add(input: OperationInput<'watches.add'>): Promise<WatchState> {
    const { instanceId, resource, condition } = input;
    const fields = await readFields(this.sourceOf(instanceId), resource.uri);
    // The instance may have been removed during the read.
    this.sourceOf(instanceId);
    const twin = this.watches.find((other) =>
      isDeepStrictEqual(
        [other.instanceId, other.resource.uri, other.condition],
        [instanceId, resource.uri, condition],
      ),
    );
    const watch = twin ?? { ...input, id: randomUUID(), muted: false, ...startingState(condition, fields) };
    watch.intervalSeconds = input.intervalSeconds;
    if (!twin) this.watches.push(watch);
    await this.apply(instanceId);
    return this.stateOf(watch);
  }

  async mute(watchId: string, muted: boolean): Promise<void> {
    const watch = this.watches.find(({ id }) => id === watchId);
    if (!watch) return;
    watch.muted = muted;
    await this.apply(watch.instanceId);
  }

  async remove(watchId: string): Promise<void> {
    const watch = this.watches.find(({ id }) => id === watchId);
    if (!watch) return;
    this.watches = this.watches.filter((other) => other !== watch);
    await this.apply(watch.instanceId);
  }

  suspend(): void {
    this.asleepSince ??= Date.now();
    for (const feeds of this.instances.values()) feeds.setAsleep(true);
  }

  /** Re-checks everything, and reports the gap if it cost a watch a check. */
  resume(): void {
    const [from = Date.now(), to] = [this.asleepSince, Date.now()];
    this.asleepSince = undefined;
    const missed = this.watches.some((watch) => !watch.muted && watch.intervalSeconds * 1000 <= to - from);
    if (missed) this.options.alerts.raise({ kind: 'sleep-gap', ...gapText(from, to) });
    for (const feeds of this.instances.values()) feeds.setAsleep(false);
  }

  async stop(): Promise<void> {
    for (const feeds of this.instances.values()) feeds.stop();
    this.instances.clear();
    await this.file.close();
  }

  private async apply(instanceId: string): Promise<void> {
    this.refresh(instanceId);
    this.options.changed();
    await this.file.saveNow();
  }

  private sourceOf(instanceId: string): WatchSource {
    const source = this.instances.get(instanceId)?.source;
    if (!source) throw instanceUnknown();
    return source;
  }

  private stateOf({ seen: _seen, threshold, ...watch }: Watch): WatchState {
    const feed = this.instances.get(watch.instanceId)?.feedOf(watch.resource.uri);
    return {
      ...watch,
      field: threshold && resourceField(threshold.field),
      delivery: feed?.pushing ? 'push' : 'polling',
      checkedAt: feed?.checkedAt,
      problem: feed?.problem ?? (threshold?.missing ? fieldGone(threshold.field) : undefined),
    };
  }
}
