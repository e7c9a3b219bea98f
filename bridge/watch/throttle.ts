/** Runs a task at once, then with growing gaps while it keeps being asked for. The last request is always served. */
export class Throttle {
  private timer: NodeJS.Timeout | undefined;
  private step = 0;
  private lastRun = -Infinity;

  constructor(
    public gapsSeconds: readonly number[],
    private readonly task: () => void,
  ) {}

  request(): void {
    if (this.timer) return;
    // A clock that was set back counts as a long calm.
    const calm = Date.now() < this.lastRun ? Infinity : (Date.now() - this.lastRun) / 1000;
    const longest = Math.max(...this.gapsSeconds);
    if (calm > 2 * longest) this.step = -1;
    const wait = (this.step < 0 ? 0 : (this.gapsSeconds[this.step] ?? longest)) - calm;
    if (wait > 0) this.timer = setTimeout(() => this.run(), wait * 1000);
    else this.run();
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private run(): void {
    this.timer = undefined;
    this.lastRun = Date.now();
    this.step++;
    this.task();
  }
}
