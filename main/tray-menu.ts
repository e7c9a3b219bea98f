import type { MenuItemConstructorOptions } from 'electron';
import { stillTrue, type Alert } from '../common/alerts.ts';
import type { AppState, InstanceState } from '../common/app-state.ts';
import { clockTime } from '../common/approval-text.ts';
import type { Destination } from '../common/ipc.ts';
import { trayMessages } from '../common/messages/tray.ts';
import { updateMessages } from '../common/messages/updates.ts';
import { shorten, visibleText } from '../common/plain-text.ts';

export interface TrayActions {
  open(destination?: Destination): void;
  pause(paused: boolean): void;
  mute(muted: boolean): void;
  showPrompt(): void;
  showUpdate(): void;
  undo(id: string): void;
  review(id: string): void;
  endGrant(id: string): void;
  quit(): void;
}

export interface TrayView {
  icon: 'connected' | 'waiting' | 'trouble' | 'paused';
  tooltip: string;
  menu: MenuItemConstructorOptions[];
}

const RECENT_ALERTS = 5;
const LABEL_LENGTH = 90;

export function destinationOf({ id, kind, instanceId }: Alert): Destination {
  if (kind === 'token-rejected') return { screen: 'overview', replaceTokenOf: instanceId };
  return { screen: 'alerts', alertId: id };
}

/** A single "&" would mark a keyboard shortcut, and vanish. */
function asLabel(text: string): string {
  return shorten(visibleText(text.replace(/[\u200e\u2068\u2069]/g, '')), LABEL_LENGTH).replaceAll('&', '&&');
}

function iconOf({ paused, waiting, instances }: AppState): TrayView['icon'] {
  if (waiting > 0) return 'waiting';
  if (paused) return 'paused';
  return instances.every(({ health }) => health === 'connected' || health === 'idle')
    ? 'connected'
    : 'trouble';
}

/** An item that acts on an id carries it, since the tray is drawn again only when the menu's data differs. */
export function trayView(
  state: AppState & { update?: string | undefined },
  alerts: Alert[],
  actions: TrayActions,
): TrayView {
  const { language, instances, paused, waiting, mutedUntil, grants, missed, lastChange } = state;
  const words = trayMessages[language];
  const healthOf = ({ health, name }: InstanceState): string => words.health[health](name);
  const notices = [
    ...(waiting > 0 ? [words.waiting(waiting)] : []),
    ...(paused ? [words.paused] : []),
    ...(instances.length === 0 ? [words.noInstance] : []),
  ];
  const recent = stillTrue(alerts, waiting)
    .slice(0, RECENT_ALERTS)
    .map((alert) => ({
      id: alert.id,
      label: asLabel(
        `${clockTime(alert.time)}  ${alert.title[language]} — ${alert.body[language].replaceAll('\n', ' · ')}`,
      ),
      click: () => actions.open(destinationOf(alert)),
    }));
  const missedItems = missed.map(({ id, time, actions: [first, ...others] }) => ({
    id,
    label: asLabel(
      `${clockTime(time)}  ${first?.[language]}${others.length > 0 ? ` (+${others.length})` : ''}`,
    ),
    click: () => actions.review(id),
  }));
  const grantItems = grants.map(({ id, action, app, until }) => ({
    id,
    label: asLabel(words.endGrant(`${action[language]} (${app}, ${clockTime(until)})`)),
    click: () => actions.endGrant(id),
  }));
  const forThePerson = [
    ...(missed.length > 0 ? [{ label: words.missed(missed.length), submenu: missedItems }] : []),
    ...(grants.length > 0 ? [{ label: words.grants(grants.length), submenu: grantItems }] : []),
    ...(lastChange
      ? [
          {
            id: lastChange.id,
            label: asLabel(words.undo(lastChange.sentence)),
            click: () => actions.undo(lastChange.id),
          },
        ]
      : []),
  ];
  const muted = mutedUntil !== null && mutedUntil > Date.now();
  return {
    icon: iconOf(state),
    tooltip: ['Trackily Bridge', ...notices, ...instances.map(healthOf)].join('\n'),
    menu: [
      ...notices.map((label, at) =>
        at === 0 && waiting > 0 ? { label, click: actions.showPrompt } : { label, enabled: false },
      ),
      ...instances.map((instance) => ({ label: asLabel(healthOf(instance)), enabled: false })),
      { type: 'separator' },
      ...forThePerson,
      { label: words.open, click: () => actions.open() },
      { label: paused ? words.resume : words.pause, click: () => actions.pause(!paused) },
      { type: 'separator' },
      ...(recent.length > 0 ? [{ label: words.recentAlerts, submenu: recent }] : []),
      { label: muted ? words.unmute(clockTime(mutedUntil)) : words.mute, click: () => actions.mute(!muted) },
      { type: 'separator' },
      ...(state.update
        ? [
            {
              label: asLabel(`${updateMessages[language].available(state.update)}…`),
              click: actions.showUpdate,
            },
          ]
        : []),
      { label: words.quit, click: () => actions.quit() },
    ],
  };
}
