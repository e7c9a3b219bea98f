import { changesBetween, isDrift, type Change } from './changes.ts';
import type { Field } from './fields.ts';
import { Throttle } from './throttle.ts';

/** Between two alerts about a resource that keeps changing. They grow long, since nobody asked for these alerts. */
const GAPS_SECONDS = [3, 5, 15, 60, 300, 900];

/** From a push to the read that it prompts, on a busy server. */
const LONGEST_READ_DELAY_MS = 70_000;

/** What the person's watches account for. */
export interface Watched {
  /** The records that they follow, or that match one of them. */
  names: Set<string>;
  /** When one of those last changed. */
  changedAt: number;
}

interface AutomaticOwner {
  /** Resolves once the watches have read what the server has pushed so far. */
  watched(): Promise<Watched>;
  announce(changes: Change[], quiet: boolean): void;
}

/**
 * Alerts about a resource that nobody asked to watch. A figure that moves a little (drift) only enters the history,
 * until the moves add up. Any other change is news, and gets a notification.
 */
export class AutomaticAlerts {
  private latest: Field[] = [];
  /** The fields as they were at the last notification, and at the last entry in the history. */
  private notified: Field[] | undefined;
  private logged: Field[] = [];
  /** The earliest time at which the pending change can have happened. */
  private newsSince = Date.now();
  private hasNews = false;
  private stopped = false;
  private readonly news = new Throttle(GAPS_SECONDS, () => void this.announceNews());
  private readonly drift = new Throttle(GAPS_SECONDS, () => this.logDrift());

  constructor(private readonly owner: AutomaticOwner) {}

  observe(fields: Field[]): void {
    this.latest = fields;
    if (!this.notified) this.notified = this.logged = fields;
    const hadNews = this.hasNews;
    this.hasNews = !changesBetween(this.notified, fields).every(isDrift);
    if (!hadNews)
      this.newsSince = this.hasNews
        ? Math.max(this.newsSince, Date.now() - LONGEST_READ_DELAY_MS)
        : Date.now();
    if (this.hasNews) this.news.request();
    else if (changesBetween(this.logged, fields).length > 0) this.drift.request();
  }

  stop(): void {
    this.stopped = true;
    this.news.cancel();
    this.drift.cancel();
  }

  private logDrift(): void {
    if (this.hasNews) return;
    const changes = changesBetween(this.logged, this.latest);
    this.logged = this.latest;
    if (changes.length > 0) this.owner.announce(changes, true);
  }

  private async announceNews(): Promise<void> {
    const watched = await this.owner.watched();
    const changes = changesBetween(this.notified ?? [], this.latest);
    const news = changes.filter((change) => !isDrift(change));
    if (this.stopped || news.length === 0) return;
    const quiet = isAccountedFor(news, watched, this.newsSince);
    this.notified = this.logged = this.latest;
    [this.newsSince, this.hasNews] = [Date.now(), false];
    this.owner.announce([...news, ...changes.filter(isDrift)], quiet);
  }
}

/**
 * Whether the news only repeats what a watch covers, muted or not. A change to a watched record also moves the totals,
 * and pushes other rows in or out of a ranking.
 */
function isAccountedFor(news: Change[], { names, changedAt }: Watched, since: number): boolean {
  const ofRows = news.filter(({ field }) => field.row !== '');
  const others = ofRows.filter(({ field }) => !names.has(field.row));
  if (others.some(({ before, after }) => before && after)) return false;
  return others.length < ofRows.length || changedAt > since;
}
