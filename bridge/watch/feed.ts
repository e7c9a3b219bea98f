import type { Localized } from '../../common/language.ts';
import { reportOf } from '../../common/user-error.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { backoff } from '../wire/backoff.ts';
import type { Field } from './fields.ts';
import { Throttle } from './throttle.ts';
import { readFields } from './resources.ts';
import type { WatchSource } from './source.ts';

/** Between reads, while a server keeps pushing. */
const WATCHED_GAPS_SECONDS = [0.5, 1, 1, 2, 2, 5, 5, 10];
const UNWATCHED_GAPS_SECONDS = [...WATCHED_GAPS_SECONDS, 30, 60];
const OWED_RETRY_SECONDS = 1;
/** A blip must be found to be over before the instance is announced as unreachable. */
const POLL_RETRY_SECONDS = 15;
const MAX_BACKOFF_SECONDS = 300;
/** A resource that nobody watches is not retried for ever: that would be polling. */
const UNWATCHED_RETRIES = 5;
/** A proxy can keep a stream open and pass nothing, which looks just like a quiet day. */
const DISTRUST_SILENCE_SECONDS = 300;
const LONGEST_RETRY_AFTER_SECONDS = 3600;
const JITTER = 0.1;

interface FeedListener {
  read(fields: Field[]): void;
  stateChanged(): void;
}

/** Keeps one resource fresh for all who follow it: on a push where there is one, else by polling. */
export class Feed {
  pushing = false;
  checkedAt: number | undefined;
  problem: Localized | undefined;
  private intervalSeconds: number | undefined;
  private readonly throttle = new Throttle(UNWATCHED_GAPS_SECONDS, () => void this.read());
  private stopListening: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;
  private retryAfterSeconds = 0;
  /** A change may be waiting, so a failed read is retried soon whatever the interval. */
  private owed = false;
  private reading = false;
  private readAgain = false;
  private paused = false;
  private stopped = false;

  constructor(
    private readonly source: WatchSource,
    private readonly uri: string,
    private readonly listener: FeedListener,
  ) {}

  listen(): void {
    this.stopListening = this.source.listen(this.uri, {
      changed: () => this.pushed(),
      pushing: (active) => this.setPushing(active),
    });
  }

  /** Undefined: never poll. */
  pollEvery(seconds: number | undefined): void {
    if (seconds === this.intervalSeconds) return;
    this.intervalSeconds = seconds;
    this.throttle.gapsSeconds = seconds === undefined ? UNWATCHED_GAPS_SECONDS : WATCHED_GAPS_SECONDS;
    this.schedule();
  }

  /** However often it is called, one read is under way and one more is waiting at most. */
  check(): void {
    this.owed = true;
    if (this.paused) return;
    if (this.reading) this.readAgain = true;
    else this.throttle.request();
  }

  pause(): void {
    this.paused = true;
    this.throttle.cancel();
    clearTimeout(this.timer);
  }

  resume(): void {
    this.paused = false;
    this.failures = 0;
    if (this.pushing || this.intervalSeconds !== undefined) this.check();
  }

  stop(): void {
    this.stopped = true;
    this.pause();
    this.stopListening?.();
  }

  /** While reads are failing, a push waits for the retry like everything else. */
  private pushed(): void {
    const retrying = this.pushing && this.owed && this.failures > 0 && this.secondsToNextRead() !== undefined;
    if (this.reading || !retrying) this.check();
  }

  private setPushing(active: boolean): void {
    if (active === this.pushing || this.stopped) return;
    this.pushing = active;
    // What changed before the server began to push will never be announced.
    if (active) this.check();
    this.schedule();
    this.listener.stateChanged();
  }

  private async read(): Promise<void> {
    if (this.reading) return;
    this.reading = true;
    clearTimeout(this.timer);
    let fields: Field[] | undefined;
    try {
      fields = await readFields(this.source, this.uri);
      this.checkedAt = Date.now();
      this.problem = undefined;
      this.failures = 0;
      this.owed = false;
    } catch (error) {
      this.problem = reportOf(error).text;
      this.failures++;
      const asked = error instanceof UpstreamError ? (error.facts.retryAfterMs ?? 0) / 1000 : 0;
      this.retryAfterSeconds = Math.min(asked, LONGEST_RETRY_AFTER_SECONDS);
    }
    this.reading = false;
    if (this.stopped) return;
    this.schedule();
    if (fields) this.listener.read(fields);
    this.listener.stateChanged();
    const again = this.readAgain;
    this.readAgain = false;
    if (again && fields) this.check();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    const seconds = this.secondsToNextRead();
    if (seconds === undefined || this.paused || this.reading) return;
    const jitter = 1 + JITTER * (2 * Math.random() - 1);
    this.timer = setTimeout(() => void this.read(), seconds * jitter * 1000);
  }

  private secondsToNextRead(): number | undefined {
    const { failures, intervalSeconds } = this;
    if (failures === 0) {
      return intervalSeconds && Math.max(intervalSeconds, this.pushing ? DISTRUST_SILENCE_SECONDS : 0);
    }
    if (intervalSeconds === undefined && failures > UNWATCHED_RETRIES) return undefined;
    const base = this.owed ? OWED_RETRY_SECONDS : Math.min(intervalSeconds ?? Infinity, POLL_RETRY_SECONDS);
    const wait = backoff(failures, base, Math.max(MAX_BACKOFF_SECONDS, intervalSeconds ?? 0));
    return Math.max(wait, this.retryAfterSeconds / (1 - JITTER));
  }
}
