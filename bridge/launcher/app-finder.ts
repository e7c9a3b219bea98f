import { linkToApp, linkWhenUp, type LinkAttempt } from '../link/client.ts';
import type { FrameHandler } from '../link/frames.ts';
import { DESKTOP_VARIABLES, pickVariables, readRunFile } from '../link/run-files.ts';

const START_TIMEOUT_MS = 10_000;

/** Reaches the app, starting it the way it last recorded if it is not running. */
export class AppFinder {
  /** False once the person has quit the app on purpose. */
  mayStart = true;

  constructor(
    private readonly profile: string,
    private readonly instance: string,
    private readonly handle: FrameHandler,
  ) {}

  look(): Promise<LinkAttempt> {
    return linkToApp(this.profile, this.instance, this.handle);
  }

  async start(): Promise<LinkAttempt> {
    const start = this.mayStart ? readRunFile(this.profile, 'start') : undefined;
    if (!start) return { kind: 'absent' };
    // Loaded only now: it would cost every start a few milliseconds.
    const { spawn } = await import('node:child_process');
    let giveUpAt = Date.now() + START_TIMEOUT_MS;
    const env = { ...start.env, ...pickVariables(DESKTOP_VARIABLES) };
    const app = spawn(start.command, start.args, { cwd: this.profile, env, detached: true, stdio: 'ignore' });
    app.on('error', () => (giveUpAt = 0));
    // A clean exit means that another copy holds the lock and is about to listen.
    app.on('exit', (code) => code !== 0 && (giveUpAt = 0));
    app.unref();
    return linkWhenUp(
      () => this.look(),
      () => Date.now() > giveUpAt,
    );
  }
}
