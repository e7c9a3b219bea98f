import type { ChildProcess } from 'node:child_process';
import type { ToolListChoice } from '../../common/host-limits.ts';
import { linkToApp, linkWhenUp, type LinkAttempt } from '../link/client.ts';
import type { FrameHandler } from '../link/frames.ts';
import { DESKTOP_VARIABLES, pickVariables, readRunFile, type RunFiles } from '../link/run-files.ts';

const START_TIMEOUT_MS = 8000;

/** Reaches the app, starting it the way it last recorded if it is not running. */
export class AppFinder {
  /** False once the person has quit the app on purpose. */
  mayStart = true;
  /** An app that we started and have not yet reached. */
  private started: ChildProcess | undefined;

  constructor(
    private readonly profile: string,
    private instance: string,
    private readonly tools: ToolListChoice,
    private readonly handle: FrameHandler,
  ) {}

  async look(): Promise<LinkAttempt> {
    const attempt = await linkToApp(this.profile, this.instance, this.handle, this.tools);
    // If it dies later, its link can close before its exit is reported, and it must not pass for still starting.
    if (attempt.kind !== 'absent') this.started = undefined;
    // From now on no other instance will do, whatever becomes of the name.
    if (attempt.kind === 'linked') this.instance = attempt.instanceId || this.instance;
    return attempt;
  }

  async start(): Promise<LinkAttempt> {
    const start = this.mayStart ? readRunFile(this.profile, 'start') : undefined;
    // One that hangs as it starts is waited for again, not joined by another at each call.
    const running = this.started?.exitCode === null && this.started.signalCode === null;
    if (start && !running) this.started = await this.spawnApp(start).catch(() => undefined);
    const app = this.started;
    if (!start || !app) return { kind: 'absent' };
    const giveUpAt = Date.now() + START_TIMEOUT_MS;
    // A clean exit means that another copy holds the lock and is about to listen.
    const failed = (): boolean => Boolean(app.exitCode) || app.signalCode !== null;
    return linkWhenUp(
      () => this.look(),
      () => failed() || Date.now() > giveUpAt,
    );
  }

  private async spawnApp({ command, args, env: recorded }: RunFiles['start']): Promise<ChildProcess> {
    // Loaded only now: it would cost every start a few milliseconds.
    const { spawn } = await import('node:child_process');
    const env = { ...recorded, ...pickVariables(DESKTOP_VARIABLES) };
    const app = spawn(command, args, { cwd: this.profile, env, detached: true, stdio: 'ignore' });
    app.on('error', () => undefined).unref();
    return app;
  }
}
