import { Notification } from 'electron';
import type { Alert } from '../common/alerts.ts';
import type { Language } from '../common/language.ts';
import { appIcon } from './app-files.ts';

const MAX_CLICKABLE = 50;

/** A notification that has been garbage-collected no longer reports its click. */
const clickable: Notification[] = [];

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
  notification.on('click', onClick);
  notification.show();
  if (clickable.push(notification) > MAX_CLICKABLE) clickable.shift();
}
