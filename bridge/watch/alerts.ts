import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { ALERT_KINDS, type Alert, type AlertKind, type Notifier } from '../../common/alerts.ts';
import type { Localized } from '../../common/language.ts';
import type { BridgeEvent, PromptLabel } from '../events.ts';
import { StoredFile, type DamageListener } from '../store/stored-file.ts';
import { actionsText, alertText, plain, toolsText, type ActionsKind } from './alert-text.ts';
import { HealthEpisodes } from './health-episodes.ts';
import { NotificationLimit } from './notification-limit.ts';
import { ThrottledFile } from './throttled-file.ts';

const MUTE_MS = 3_600_000;
const GATHER_MS = 300;
/** For each category, so that a flood of one sort of alert cannot push the others out. */
const HISTORY_LENGTH = 100;
const SILENCED_BY_MUTE: readonly AlertKind[] = ['watch', 'watch-trouble', 'resource-changed', 'sleep-gap'];

function categoryOf({ kind, quiet }: Alert): 'quiet' | 'watch' | 'change' | 'safety' {
  if (quiet) return 'quiet';
  return kind === 'watch' ? kind : SILENCED_BY_MUTE.includes(kind) ? 'change' : 'safety';
}

const localized = z.object({ en: z.string(), fr: z.string() });
const storedAlerts = z.object({
  mutedUntil: z.number().nullable(),
  /** Newest first. */
  history: z.array(
    z.object({
      id: z.string(),
      time: z.number(),
      kind: z.enum(ALERT_KINDS),
      instanceId: z.string().optional(),
      watchId: z.string().optional(),
      title: localized,
      body: localized,
      details: localized.optional(),
      quiet: z.boolean().optional(),
    }),
  ),
});
type StoredAlerts = z.infer<typeof storedAlerts>;

type NewAlert = Omit<Alert, 'id' | 'time'>;

interface AlertsOptions {
  profile: string;
  notifier: Notifier;
  changed: () => void;
  onDamage: DamageListener;
}

interface Gathered {
  kind: Exclude<ActionsKind, 'waiting'>;
  instanceId: string;
  instance: string;
  actions: Localized[];
}

/** Decides what the person hears of, and keeps the history. */
export class Alerts {
  private readonly state: StoredAlerts;
  private readonly file: ThrottledFile<StoredAlerts>;
  private readonly limits: Record<'changes' | 'safety', NotificationLimit>;
  private readonly health = new HealthEpisodes((alert) => this.raise(alert));
  private gathered: Gathered[] = [];
  private gathering: NodeJS.Timeout | undefined;
  private muteEnd: NodeJS.Timeout | undefined;
  private waiting = 0;
  private stopped = false;

  constructor(private readonly options: AlertsOptions) {
    // Deferred, because the listener reports to this object, which is still being constructed.
    const onDamage: DamageListener = (...paths) => queueMicrotask(() => options.onDamage(...paths));
    const file = new StoredFile(
      join(options.profile, 'alerts.json'),
      { schema: storedAlerts, migrations: [] },
      onDamage,
    );
    this.state = file.read() ?? { mutedUntil: null, history: [] };
    this.file = new ThrottledFile(file, () => this.state);
    const { notifier } = options;
    this.limits = { changes: new NotificationLimit(notifier), safety: new NotificationLimit(notifier) };
    this.scheduleUnmute();
  }

  report(event: BridgeEvent): void {
    if (this.stopped) return;
    switch (event.kind) {
      case 'prompts':
        return this.promptsChanged(event.waiting, event.added);
      case 'expired':
        return this.gather(event);
      case 'outcome-unknown':
      case 'ran-unasked':
        return this.gather({ ...event, kind: event.kind, actions: [event.action] });
      case 'finished-after-cancel':
        return this.gather({
          ...event,
          kind: event.succeeded ? 'succeeded' : 'failed',
          actions: [event.action],
        });
      case 'health':
        return this.health.report(event);
      case 'tools-changed': {
        const { kind, instanceId, instance, changes } = event;
        return this.raise({ kind, instanceId, ...toolsText(instance, changes) });
      }
      case 'host-repaired': {
        const host = plain(event.host);
        const text = alertText((words) => [words.repairedTitle(host), words.repairedBody(host)]);
        return this.raise({ kind: event.kind, ...text });
      }
      case 'file-set-aside': {
        const path = plain(event.keptAt, 300);
        const text = alertText((words) => [
          ...(event.keptAt === event.path
            ? ([words.unreadableTitle, words.unreadableBody(path)] as const)
            : ([words.setAsideTitle, words.setAsideBody(path)] as const)),
          ...(basename(event.path) === 'preferences.json' ? [words.preferencesLost] : []),
        ]);
        return this.raise({ kind: event.kind, ...text });
      }
    }
  }

  /** What is muted still enters the history. */
  raise(draft: NewAlert): void {
    if (this.stopped) return;
    const alert = { ...draft, id: randomUUID(), time: Date.now() };
    const category = categoryOf(alert);
    let alike = 1;
    const earlier = this.state.history.filter((other) => {
      if (other.kind === 'approval-waiting' && other.kind === alert.kind) return false;
      return categoryOf(other) !== category || ++alike <= HISTORY_LENGTH;
    });
    this.state.history = [alert, ...earlier];
    this.save();
    if (category === 'safety') this.limits.safety.show(alert);
    else if (!alert.quiet && this.mutedUntil() === null) this.limits.changes.show(alert);
  }

  /** Whether the person has been told that this instance is down, and it still is. */
  hasAnnouncedOutage(instanceId: string): boolean {
    return this.health.isAnnounced(instanceId);
  }

  /** Newest first. */
  list(): Alert[] {
    return this.state.history;
  }

  mute(muted: boolean): void {
    this.state.mutedUntil = muted ? Date.now() + MUTE_MS : null;
    if (muted) this.limits.changes.drop();
    this.scheduleUnmute();
    this.save();
  }

  mutedUntil(): number | null {
    const { mutedUntil } = this.state;
    return mutedUntil !== null && mutedUntil > Date.now() ? mutedUntil : null;
  }

  forget(instanceId: string): void {
    const its = (item: { instanceId?: string }): boolean => item.instanceId === instanceId;
    this.health.forget(instanceId);
    for (const limit of Object.values(this.limits)) limit.drop(its);
    this.gathered = this.gathered.filter((group) => !its(group));
    this.state.history = this.state.history.filter((alert) => !its(alert));
    this.save();
  }

  async stop(): Promise<void> {
    this.raiseGathered();
    this.stopped = true;
    clearTimeout(this.muteEnd);
    this.health.stop();
    this.limits.safety.drop();
    // Shown now, because their watches count them as announced and will not repeat them after a restart.
    this.limits.changes.release();
    await this.file.close();
  }

  private promptsChanged(waiting: number, added?: PromptLabel): void {
    const started = this.waiting === 0 && waiting > 0;
    this.waiting = waiting;
    if (waiting === 0) this.limits.safety.drop(({ kind }) => kind === 'approval-waiting');
    if (started && added)
      this.raise({ kind: 'approval-waiting', ...actionsText('waiting', added.instance, added.actions) });
  }

  /** Queued prompts expire together, and one outage cuts several calls: they make one list. */
  private gather(group: Gathered): void {
    const open = this.gathered.find(
      ({ kind, instanceId }) => kind === group.kind && instanceId === group.instanceId,
    );
    if (open) open.actions.push(...group.actions);
    else this.gathered.push({ ...group, actions: [...group.actions] });
    this.gathering ??= setTimeout(() => this.raiseGathered(), GATHER_MS);
  }

  private raiseGathered(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    for (const { kind, instanceId, instance, actions } of this.gathered.splice(0)) {
      const alertKind = kind === 'succeeded' || kind === 'failed' ? 'finished-after-cancel' : kind;
      this.raise({ kind: alertKind, instanceId, ...actionsText(kind, instance, actions) });
    }
  }

  /** So that the tray stops offering to unmute. */
  private scheduleUnmute(): void {
    clearTimeout(this.muteEnd);
    const until = this.mutedUntil();
    if (until === null) return;
    this.muteEnd = setTimeout(() => this.mute(false), Math.min(until - Date.now(), MUTE_MS)).unref();
  }

  private save(): void {
    this.file.save('soon');
    this.options.changed();
  }
}
