import { reportOf } from '../../common/user-error.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { backoff } from '../wire/backoff.ts';
import type { WatchSource } from './source.ts';
import { Throttle } from './throttle.ts';
import type { Trouble } from './troubles.ts';

/** Between reads, while a server keeps pushing. */
const WATCHED_GAPS_SECONDS = [0.5, 1, 1, 2, 2, 5, 5, 10];
const COSTLY_GAPS_SECONDS = [...WATCHED_GAPS_SECONDS, 30, 60];
/** Records that change together are found in one pass, and so make one notification. */
const LIST_GATHER_MS = 1000;
const DUE_RETRY_SECONDS = 1;
/** Short enough to see a brief failure end before the instance is announced as unreachable. */
const POLL_RETRY_SECONDS = 15;
const MAX_BACKOFF_SECONDS = 300;
/** A resource that nobody watches is not retried for ever: that would be polling. */
const UNWATCHED_RETRIES = 5;
/** A proxy can keep a stream open and pass nothing, which looks just like a quiet day. */
const DISTRUST_SILENCE_SECONDS = 300;
const LONGEST_RETRY_AFTER_SECONDS = 3600;
const JITTER = 0.1;

interface FeedJob {
  /** Pushes only hint that a list has changed, so it is polled as well. */
  isList: boolean;
  /** Reads, and updates the watches. Rejects if it is worth trying again soon. */
  read(signal: AbortSignal): Promise<void>;
  failed(trouble: Trouble): void;
  stateChanged(): void;
}

/** Decides when one resource or one list is read, for all its watches: after a push if the server pushes, else by polling. */
export class Feed {
  pushedAt = -Infinity;
  private intervalSeconds: number | undefined;
  private readonly throttle = new Throttle(COSTLY_GAPS_SECONDS, () => void this.read());
  private readonly listening = new Map<string, () => void>();
  private readonly pushedUris = new Set<string>();
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private gathering: NodeJS.Timeout | undefined;
  private waiters: (() => void)[] = [];
  private failures = 0;
  private retryAfterSeconds = 0;
  /** A change may be waiting, so a failed read is retried soon whatever the interval. */
  private readDue = false;
  private reading = false;
  private again: 'soon' | 'now' | undefined;
  private paused = false;

  constructor(
    private readonly source: WatchSource,
    private readonly job: FeedJob,
  ) {}

  get pushing(): boolean {
    return this.pushedUris.size > 0;
  }

  /** It serves a watch, and is neither reading nor waiting to retry. */
  get isPolling(): boolean {
    return this.intervalSeconds !== undefined && this.failures === 0 && !this.reading;
  }

  listenTo(uris: string[]): void {
    for (const [uri, stop] of this.listening) {
      if (uris.includes(uri)) continue;
      stop();
      this.listening.delete(uri);
      this.pushedUris.delete(uri);
    }
    for (const uri of uris.filter((each) => !this.listening.has(each))) {
      const listener = {
        changed: () => this.pushed(),
        pushing: (active: boolean) => this.setPushing(uri, active),
      };
      this.listening.set(uri, this.source.listen(uri, listener));
    }
  }

  /** Undefined: never poll. */
  pollEvery(seconds: number | undefined): void {
    if (seconds === this.intervalSeconds) return;
    this.intervalSeconds = seconds;
    this.throttle.gapsSeconds =
      seconds === undefined || this.job.isList ? COSTLY_GAPS_SECONDS : WATCHED_GAPS_SECONDS;
    this.schedule();
  }

  /** However often it is called, one read is under way and one more is waiting at most. */
  check(): void {
    this.readDue = true;
    if (this.paused) return;
    if (this.reading) this.again ??= 'soon';
    else this.throttle.request();
  }

  /** For a watch that the person has just made, however busy the server is. */
  checkNow(): void {
    this.readDue = true;
    if (this.paused) return;
    if (this.reading) this.again = 'now';
    else void this.read();
  }

  /** Resolves once what has been pushed so far has been read, or has failed to be. */
  caughtUp(): Promise<void> {
    const isBehind = this.readDue && this.failures === 0 && !this.paused;
    return new Promise((resolve) => (isBehind ? this.waiters.push(resolve) : resolve()));
  }

  pause(): void {
    this.paused = true;
    this.throttle.cancel();
    clearTimeout(this.timer);
    clearTimeout(this.gathering);
    this.gathering = undefined;
    for (const resolve of this.waiters.splice(0)) resolve();
  }

  resume(): void {
    this.paused = false;
    this.failures = 0;
    if (this.pushing || this.intervalSeconds !== undefined) this.check();
  }

  stop(): void {
    this.stopping.abort();
    this.pause();
    this.listenTo([]);
  }

  /** While reads are failing, a push waits for the retry like everything else. */
  private pushed(): void {
    this.pushedAt = Date.now();
    const retrying =
      this.pushing && this.readDue && this.failures > 0 && this.secondsToNextRead() !== undefined;
    if (retrying && !this.reading) return;
    if (!this.job.isList || this.paused) return this.check();
    this.readDue = true;
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      this.check();
    }, LIST_GATHER_MS);
  }

  private setPushing(uri: string, active: boolean): void {
    const before = this.pushing;
    if (active) this.pushedUris.add(uri);
    else this.pushedUris.delete(uri);
    if (this.pushing === before || this.stopping.signal.aborted) return;
    // What changed before the server began to push will never be announced.
    if (active) this.check();
    this.schedule();
    this.job.stateChanged();
  }

  private async read(): Promise<void> {
    if (this.reading) return;
    const { signal } = this.stopping;
    this.reading = true;
    this.throttle.cancel();
    clearTimeout(this.timer);
    const waiters = this.waiters.splice(0);
    try {
      await this.job.read(signal);
      this.failures = 0;
      this.readDue = this.again !== undefined || this.gathering !== undefined;
    } catch (error) {
      const { code, text } = reportOf(error);
      // Trying during Pause sends nothing, so there is no reason to slow down.
      this.failures = code === 'paused' ? 1 : this.failures + 1;
      this.readDue &&= code !== 'paused';
      const asked = error instanceof UpstreamError ? (error.facts.retryAfterMs ?? 0) / 1000 : 0;
      this.retryAfterSeconds = Math.min(asked, LONGEST_RETRY_AFTER_SECONDS);
      if (!signal.aborted) this.job.failed({ sort: 'unread', text, lasting: asked > MAX_BACKOFF_SECONDS });
    }
    const { again } = this;
    [this.reading, this.again] = [false, undefined];
    if (!this.readDue || this.failures > 0) waiters.push(...this.waiters.splice(0));
    for (const resolve of waiters) resolve();
    if (signal.aborted) return;
    this.schedule();
    this.job.stateChanged();
    if (again === 'now' && this.failures === 0) this.checkNow();
    else if (again && this.failures === 0) this.check();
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
      const trustsPushes = this.pushing && !this.job.isList;
      return intervalSeconds && Math.max(intervalSeconds, trustsPushes ? DISTRUST_SILENCE_SECONDS : 0);
    }
    if (intervalSeconds === undefined && failures > UNWATCHED_RETRIES) return undefined;
    const base = this.readDue ? DUE_RETRY_SECONDS : Math.min(intervalSeconds ?? Infinity, POLL_RETRY_SECONDS);
    const wait = backoff(failures, base, Math.max(MAX_BACKOFF_SECONDS, intervalSeconds ?? 0));
    return Math.max(wait, this.retryAfterSeconds / (1 - JITTER));
  }
}
