import type { Localized } from './language.ts';

export const ALERT_KINDS = [
  'watch',
  'watch-trouble',
  'resource-changed',
  'sleep-gap',
  'approval-waiting',
  'expired',
  'outcome-unknown',
  'ran-unasked',
  'finished-after-cancel',
  'token-rejected',
  'keychain-locked',
  'unreachable',
  'reachable-again',
  'tools-changed',
  'host-repaired',
  'file-set-aside',
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** Title and body are plain text: whoever shows them escapes them for its medium. */
export interface Alert {
  id: string;
  time: number;
  kind: AlertKind;
  instanceId?: string;
  watchId?: string;
  title: Localized;
  body: Localized;
  /** A longer body, for the history. */
  details?: Localized;
  /** It entered the history with no notification. */
  quiet?: boolean;
}

/** The history, without "a request is waiting" once none is. Quiet entries are left out unless asked for. */
export function stillTrue(alerts: Alert[], waiting: number, withQuiet = false): Alert[] {
  return alerts.filter(
    ({ kind, quiet }) => (kind !== 'approval-waiting' || waiting > 0) && (withQuiet || !quiet),
  );
}

export interface Notifier {
  notify(alert: Alert): void;
}
