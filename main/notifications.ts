import { Notification } from 'electron';
import type { Alert } from '../common/alerts.ts';
import type { Language } from '../common/language.ts';
import { appIcon } from './app-files.ts';

const MAX_CLICKABLE = 50;

/** A notification that has been garbage-collected no longer reports its click. */
const clickable: Notification[] = [];

/** How long Windows may take to tell both a notification and the app of one click. */
const SAME_CLICK_MS = 500;
let lastClick = 0;

let lastFailure: string | undefined;

/** Why the system refused the last notification, if it did. */
export function notificationFailure(): string | undefined {
  return lastFailure;
}

/** macOS asks its permission when notifications are first looked into, and drops those sent while it asks. */
export function askToNotify(): void {
  if (process.platform === 'darwin') Notification.isSupported();
}

/** A Windows toast outlives the app, and then has no object left to report its click. Electron 41 cannot tell. */
export function openOnLateClick(open: () => void): void {
  if (process.platform !== 'win32' || !('handleActivation' in Notification)) return;
  // Electron registers with Windows for clicks only when notifications are first looked into.
  Notification.isSupported();
  Notification.handleActivation(() =>
    setTimeout(() => Date.now() - lastClick > 2 * SAME_CLICK_MS && open(), SAME_CLICK_MS),
  );
}

/** Linux notification daemons read a body as markup. */
function asBody(text: string): string {
  if (process.platform !== 'linux') return text;
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function showNotification(
  alert: Pick<Alert, 'title' | 'body'>,
  language: Language,
  onClick: () => void,
): void {
  const notification = new Notification({
    title: alert.title[language],
    body: asBody(alert.body[language]),
    // macOS already shows the app's icon, and would show this one beside it.
    ...(process.platform !== 'darwin' && { icon: appIcon }),
  });
  notification.on('click', () => {
    lastClick = Date.now();
    onClick();
  });
  notification.on('show', () => (lastFailure = undefined));
  notification.on('failed', (_, error) => (lastFailure = error));
  notification.show();
  if (clickable.push(notification) > MAX_CLICKABLE) clickable.shift();
}
