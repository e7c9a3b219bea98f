import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { _electron } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { sandboxArguments } from '../../bridge/cli/electron-binary.ts';
import { electronBinary } from './desktop-needs.ts';
import { DesktopSession, until } from './desktop-session.ts';

const KEYRING_PASSWORD = 'password';
const PRINTED_NOTIFICATION = /^\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon/gms;

export interface DesktopOptions {
  keyring?: 'unlocked' | 'locked' | 'none';
  language?: 'en' | 'fr';
  dark?: boolean;
}

/** A private Linux desktop: window manager, tray, notification daemon and keyring. */
export class Desktop extends DesktopSession {
  readonly profile = join(this.home, '.trackily-bridge');
  /** The command that stands for `trackily-bridge`. */
  cli = [process.execPath, resolve('dist/cli.cjs')];
  private printedByDunst = '';
  private dunst;

  async start({ keyring = 'unlocked', language = 'en', dark = false }: DesktopOptions = {}) {
    this.env['LANGUAGE'] = language;
    if (dark) this.env['GTK_THEME'] = 'Adwaita:dark';
    await this.open();
    this.spawn('openbox');
    this.dunst = this.spawn('dunst', ['-print'], { stdio: ['ignore', 'pipe', 'ignore'] });
    this.dunst.stdout?.setEncoding('utf8').on('data', (text) => (this.printedByDunst += text));
    if (keyring !== 'none') await this.startKeyring();
    if (keyring === 'locked') await this.lockKeyring();
    await until('the window manager', () => this.run('xdotool', 'get_num_desktops'));
    this.spawn('trayer', ['--edge', 'bottom', '--align', 'left', '--widthtype', 'pixel', '--width', '48']);
    await until('the tray', () => this.run('xdotool', 'search', '--onlyvisible', '--class', 'trayer'));
    await until('dunst', () => this.askBus('GetNameOwner', 'string:org.freedesktop.Notifications'));
  }

  async stopNotifications() {
    this.dunst.kill();
    await once(this.dunst, 'exit');
  }

  async startKeyring() {
    const args = ['--unlock', '--components=secrets', '--foreground'];
    this.spawn('gnome-keyring-daemon', args, { stdio: ['pipe', 'ignore', 'ignore'] }).stdin?.end(
      KEYRING_PASSWORD,
    );
    await until('the keyring', () => this.askBus('GetNameOwner', 'string:org.freedesktop.secrets'));
  }

  async lockKeyring() {
    const method = ['/org/freedesktop/secrets', 'org.freedesktop.Secret.Service.Lock'];
    const login = 'array:objpath:/org/freedesktop/secrets/collection/login';
    await this.run('dbus-send', '--print-reply', '--dest=org.freedesktop.secrets', ...method, login);
  }

  /** The app's items, secrets included, as another program reads them. */
  keychainItems() {
    return this.run('secret-tool', 'search', '--all', 'service', 'Trackily Bridge');
  }

  /** Types the password into the prompt that opens when a program reads the locked keyring. */
  async unlockKeyring() {
    const prompt = await this.window('Unlock Login Keyring');
    await this.type(prompt, KEYRING_PASSWORD);
    await this.keys(prompt, 'Return');
    await this.windowGone('Unlock Login Keyring');
  }

  /** What the notification daemon has received, oldest first. A body is markup, as it was sent. */
  notifications() {
    return [...this.printedByDunst.matchAll(PRINTED_NOTIFICATION)].map(([, title, body]) => ({
      title,
      body,
    }));
  }

  /** The ids of the visible windows with exactly this title. */
  async windows(title: string) {
    const found = await this.run('xdotool', 'search', '--onlyvisible', '--name', `^${title}$`).catch(
      () => '',
    );
    return found.split('\n').filter(Boolean);
  }

  window(title: string) {
    return until(`the window "${title}"`, async () => (await this.windows(title))[0]);
  }

  async windowGone(title: string) {
    await until(`"${title}" to close`, async () => (await this.windows(title)).length === 0);
  }

  /** Real key presses, by their X names: `keys(id, 'Tab', 'Return')`. */
  async keys(window: string, ...keys: string[]) {
    await this.run('xdotool', 'windowactivate', '--sync', window, 'key', '--delay', '40', ...keys);
  }

  async type(window: string, text: string) {
    await this.run('xdotool', 'windowactivate', '--sync', window, 'type', '--', text);
  }

  /** Saves one window, with its frame, or else the whole screen. */
  async screenshot(path: string, window?: string) {
    mkdirSync(dirname(path), { recursive: true });
    await this.run('import', '-silent', '-frame', '-window', window ?? 'root', path);
  }

  spawnApp(...args: string[]) {
    return this.spawn(electronBinary(), [...sandboxArguments(), resolve('.'), ...args]);
  }

  /** The app under Playwright, which reaches pages but not native dialogs. */
  launchApp(...args: string[]) {
    return this.launchAppAt(resolve('.'), ...args);
  }

  launchAppAt(folder: string, ...args: string[]) {
    return _electron.launch({
      executablePath: electronBinary(),
      args: [...sandboxArguments(), folder, ...args],
      env: this.env,
      colorScheme: null,
    });
  }
}

/** A desktop that is stopped, with all that runs in it, when the current test ends. */
export async function startDesktop(options?: DesktopOptions) {
  const desktop = new Desktop();
  onTestFinished(() => desktop.stop());
  await desktop.start(options);
  return desktop;
}
