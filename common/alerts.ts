import type { Localized } from './language.ts';

export const ALERT_KINDS = [
  'watch',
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
}

/** The history, without "a request is waiting" once none is. */
export function stillTrue(alerts: Alert[], waiting: number): Alert[] {
  return alerts.filter(({ kind }) => kind !== 'approval-waiting' || waiting > 0);
}

export interface Notifier {
  notify(alert: Alert): void;
}

export interface WatchableResource {
  uri: string;
  name: string;
}

export interface ResourceField {
  /** Where the field sits in the resource's data; opaque to the window. */
  path: string;
  label: string;
  value: string;
  numeric: boolean;
}

export type WatchCondition =
  | { kind: 'any-change' }
  | { kind: 'below' | 'above'; path: string; limit: number };

export interface WatchState {
  id: string;
  instanceId: string;
  resource: WatchableResource;
  condition: WatchCondition;
  /** The watched field as last read, for a threshold. */
  field?: ResourceField;
  intervalSeconds: number;
  muted: boolean;
  delivery: 'push' | 'polling';
  checkedAt?: number;
  problem?: Localized;
}
