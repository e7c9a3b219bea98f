import { statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, shell } from 'electron';
import type { AppUpdater, UpdateInfo } from 'electron-updater';
import type { Engine } from '../../bridge/platform.ts';
import { localize, type Localized } from '../../common/language.ts';
import { updateMessages } from '../../common/messages/updates.ts';
import { exit } from '../exit.ts';
import type { RunningApp } from '../installation.ts';
import { showNotification } from '../notifications.ts';
import { showDialog } from '../prompts/native-dialog.ts';
import { downloadLink, notesText, type Feed } from './feed.ts';
import type * as Library from './library.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** For a notification to reach the system before the app exits. */
const NOTIFYING_MS = 1000;

function loadUpdater(): AppUpdater {
  const { platformUpdater } = createRequire(import.meta.url)('./updater.cjs') as typeof Library;
  return Object.assign(platformUpdater(), {
    autoDownload: false,
    autoInstallOnAppQuit: false,
    disableDifferentialDownload: true,
    disableWebInstaller: true,
    // Without it, an unpacked archive or a checkout would not even check.
    forceDevUpdateConfig: true,
    // The library would send a random id that tells one computer from another.
    requestHeaders: { 'x-user-staging-id': 'none' },
    logger: null,
  });
}

/** Looks for a newer version once a day. Nothing is downloaded or installed until the person asks. */
export class Updates {
  private available: UpdateInfo | undefined;
  private updater: AppUpdater | undefined;
  private busy = false;
  private readonly lastCheck = join(app.getPath('userData'), 'last-update-check');

  constructor(
    private readonly feed: Feed,
    private readonly running: RunningApp,
    private readonly engine: Engine,
    private readonly changed: () => void,
  ) {}

  get version(): string | undefined {
    return this.available?.version;
  }

  start(): void {
    // A feed that is out of reach is tried again in an hour.
    const check = (): void => void this.checkIfDue().catch(() => undefined);
    check();
    setInterval(check, HOUR_MS);
  }

  /** From the notification or the tray menu. */
  async offer(): Promise<void> {
    const { available, updater, busy } = this;
    if (!available || !updater || busy) return;
    this.busy = true;
    try {
      const answer = await this.ask(available);
      if (answer === 'download') await shell.openExternal(downloadLink(this.feed, available, this.running));
      if (answer === 'install') await this.install(updater);
    } catch (error) {
      await this.tellFailure(error);
    } finally {
      this.busy = false;
    }
  }

  private async checkIfDue(): Promise<void> {
    const { preferences } = await this.engine.operations.state({});
    const { mtimeMs = 0, size = 0 } = statSync(this.lastCheck, { throwIfNoEntry: false }) ?? {};
    // The library installs only what it has found in this run, so an update from before a restart is looked up again.
    const isDue = Math.abs(Date.now() - mtimeMs) >= DAY_MS || (size > 0 && !this.available);
    if (!preferences.checkForUpdates || !isDue) return;
    const result = await (this.updater ??= loadUpdater()).checkForUpdates();
    writeFileSync(this.lastCheck, result?.isUpdateAvailable ? result.updateInfo.version : '');
    if (!result?.isUpdateAvailable || result.updateInfo.version === this.version) return;
    await this.engine.whenIdle();
    this.available = result.updateInfo;
    this.changed();
    await this.notify(localize(updateMessages, (say) => say.available(result.updateInfo.version)));
  }

  /** Gives way to an approval, so that a click meant for one never lands on the other. */
  private async ask(update: UpdateInfo): Promise<'notNow' | 'install' | 'download'> {
    const { engine } = this;
    await engine.whenIdle();
    const closing = new AbortController();
    const stopListening = engine.onChange(async (topic) => {
      if (topic === 'state' && (await engine.operations.state({})).waiting > 0) closing.abort();
    });
    const { language, waiting } = await engine.operations.state({});
    if (waiting > 0 || closing.signal.aborted) {
      stopListening();
      return this.ask(update);
    }
    const text = {
      title: updateMessages[language].title,
      message: updateMessages[language].available(update.version),
      detail: notesText(update),
    };
    const buttons = ['notNow', this.feed.isSignatureChecked ? 'install' : 'download'] as const;
    const context = { signal: closing.signal, shown: (): void => undefined };
    return (await showDialog(text, { buttons: [...buttons] }, language, context).finally(stopListening))
      .button;
  }

  private async install(updater: AppUpdater): Promise<void> {
    await this.notify(localize(updateMessages, (say) => say.downloading));
    await updater.downloadUpdate();
    await this.engine.whenIdle({ thenStop: true });
    // The engine has stopped, so if the installer refuses the update, only a restart brings the bridge back.
    updater.once('error', async (error) => {
      await this.tellFailure(error);
      await sleep(NOTIFYING_MS);
      app.relaunch();
      exit();
    });
    updater.quitAndInstall(true, true);
  }

  private tellFailure(error: unknown): Promise<void> {
    const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).name;
    return this.notify(localize(updateMessages, (say) => say.failed(cause)));
  }

  private async notify(body: Localized): Promise<void> {
    const { language } = await this.engine.operations.state({});
    showNotification(
      { title: localize(updateMessages, (say) => say.title), body },
      language,
      () => void this.offer(),
    );
  }
}
