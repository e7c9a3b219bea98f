import type { Alert, Notifier } from '../../common/alerts.ts';
import { mergedText } from './alert-text.ts';

const WINDOW_MS = 5000;
const PER_WINDOW = 3;

/** Shows a few alerts as they come. The rest of a burst becomes one notification, which opens the latest. */
export class NotificationLimit {
  private shownAt: number[] = [];
  private held: Alert[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly notifier: Notifier) {}

  show(alert: Alert): void {
    this.shownAt = this.shownAt.filter((time) => Math.abs(alert.time - time) < WINDOW_MS);
    if (!this.timer && this.shownAt.length < PER_WINDOW) {
      this.shownAt.push(alert.time);
      this.notifier.notify(alert);
      return;
    }
    this.held.push(alert);
    this.timer ??= setTimeout(() => this.release(), WINDOW_MS);
  }

  drop(unwanted: (alert: Alert) => boolean = () => true): void {
    this.held = this.held.filter((alert) => !unwanted(alert));
    if (this.held.length === 0) this.release();
  }

  release(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const held = this.held.splice(0);
    const latest = held.at(-1);
    if (!latest) return;
    // The burst may not be over, so the next window starts full.
    this.shownAt = Array.from({ length: PER_WINDOW }, () => Date.now());
    this.notifier.notify(held.length === 1 ? latest : { ...latest, ...mergedText(held) });
  }
}
