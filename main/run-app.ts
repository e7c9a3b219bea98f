import { resolve } from 'node:path';
import { app, dialog } from 'electron';
import { sandboxArguments } from '../bridge/cli/electron-binary.ts';
import { profileFolder } from '../bridge/store/profile.ts';
import type { Platform } from '../bridge/platform.ts';
import type { Destination } from '../common/ipc.ts';
import { languageOf, type Language } from '../common/language.ts';
import { startMessages } from '../common/messages/tray.ts';
import { reportOf } from '../common/user-error.ts';
import { appFolder } from './app-files.ts';
import { configureChromium } from './chromium.ts';
import { attachDesktop } from './desktop-app.ts';
import { startEngineThread } from './engine-thread/start.ts';
import { exit } from './exit.ts';
import type { RunningApp } from './installation.ts';
import { offerToMove, runsFromTemporaryPlace } from './move-to-applications.ts';
import { desktopPlatform } from './platform.ts';
import { readFeed } from './updates/feed.ts';

const hidden = app.commandLine.hasSwitch('hidden');
const running: RunningApp = {
  platform: process.platform,
  env: process.env,
  executable: process.execPath,
  appFolder,
  packaged: app.isPackaged,
  profile: resolve(app.commandLine.getSwitchValue('profile') || profileFolder()),
  node: app.commandLine.getSwitchValue('node') || undefined,
  switches: sandboxArguments(),
};

const systemLanguage = (): Language => languageOf(app.getPreferredSystemLanguages());

/** Launchers settle what was open and start the app again, which a tray icon with no engine would prevent. */
function crashed(error: Error): void {
  console.error(error);
  exit(1);
}

type Adapt = (platform: Platform) => Platform;

async function start(adapt: Adapt): Promise<void> {
  configureChromium(running.profile);
  if (!app.requestSingleInstanceLock({ hidden })) return app.exit();
  if (runsFromTemporaryPlace()) return offerToMove(systemLanguage());

  async function language(): Promise<Language> {
    await app.whenReady();
    return (await (await engine).operations.state({})).language;
  }
  const open = async (destination?: Destination): Promise<void> => (await window).open(destination);

  // The engine does not wait for Chromium: a host may already be asking for its tools.
  const feed = readFeed(running, app.getAppPath());
  const platform = { ...desktopPlatform(running, { language, open }), hasUpdateFeed: feed !== undefined };
  const engine = startEngineThread(adapt(platform), crashed);
  const window = engine.then((started) => attachDesktop(started, running, feed));

  app.on('second-instance', (_event, _argv, _folder, second) => {
    if (!(second as { hidden?: boolean } | null)?.hidden) void open();
  });
  app.on('activate', () => void open());
  await (hidden ? window : open());
}

/** `adapt` is for the demo, which runs the same app away from the person's keychain and hosts. */
export function runApp(adapt: Adapt = (platform) => platform): void {
  start(adapt).catch(async (error: unknown) => {
    const cause = reportOf(error).text[systemLanguage()];
    console.error(cause);
    await app.whenReady();
    dialog.showErrorBox(startMessages[systemLanguage()].cannotStart, cause);
    app.exit(1);
  });
}
