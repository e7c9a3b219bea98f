import { rm } from 'node:fs/promises';
import { runFilePath } from '../link/run-files.ts';
import { writeRunFile } from '../link/write-run-file.ts';
import { repliesToSave } from '../relay/saved-replies.ts';
import type { SessionDeps } from '../relay/deps.ts';

/** Lets a client's first requests go ahead of this work. */
const SAVE_DELAY_MS = 200;

/** The file from which launchers answer for an instance while the app is away. */
export class LauncherReplies {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly profile: string,
    private readonly handle: string,
    private readonly deps: SessionDeps,
  ) {}

  saveSoon(): void {
    if (!this.deps.closed.aborted) this.timer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS);
  }

  async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    // Only a fallback: with a full disk the bridge goes on without it.
    await writeRunFile(this.profile, `replies-${this.handle}`, repliesToSave(this.deps)).catch(
      () => undefined,
    );
  }

  async saveIfDue(): Promise<void> {
    if (this.timer) await this.save();
  }

  remove(): Promise<void> {
    return rm(runFilePath(this.profile, `replies-${this.handle}`), { force: true });
  }
}
