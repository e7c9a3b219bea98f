import type { Health } from '../app-state.ts';
import type { Screen } from '../ipc.ts';
import { defineMessages, type Language } from '../language.ts';
import type { Mode, ToolClass } from '../rules.ts';

function counter(language: Language): (count: number, one: string, many: string) => string {
  const rules = new Intl.PluralRules(language);
  return (count, one, many) =>
    `${count.toLocaleString(language)} ${rules.select(count) === 'one' ? one : many}`;
}

/** A number and the words that agree with it: "0 tools", but "0 outil". */
export const countEn = counter('en');
export const countFr = counter('fr');

/** Words that several screens of the app window use. */
export const windowMessages = defineMessages(
  {
    screens: {
      overview: 'Overview',
      tools: 'Tools',
      activity: 'Activity',
      alerts: 'Alerts',
      settings: 'Settings',
      doctor: 'Doctor',
    } satisfies Record<Screen, string>,
    health: {
      idle: 'Ready',
      connected: 'Connected',
      unreachable: 'Unreachable',
      'token-rejected': 'Token rejected',
      'keychain-locked': 'Keychain locked',
    } satisfies Record<Health, string>,
    classes: {
      'two-step': 'Two-step',
      destructive: 'Destructive',
      read: 'Read',
      costly: 'Money',
      change: 'Change',
    } satisfies Record<ToolClass, string>,
    modes: {
      'read-only': 'Read only',
      standard: 'Standard',
      'ask-every-change': 'Ask for every change',
    } satisfies Record<Mode, string>,
    navigation: 'Screens',
    instance: 'Instance',
    kind: 'Kind',
    allKinds: 'All kinds',
    cancel: 'Cancel',
    close: 'Close',
    copied: 'Copied',
    loading: 'Loading…',
    retry: 'Try again',
    clearFilters: 'Clear the filters',
    noInstance: 'No Trackily yet',
    setUp: 'Set up Trackily',
    paused: 'Paused',
    waiting: (count: number) => countEn(count, 'request is waiting for you', 'requests are waiting for you'),
    allowHttp: 'Yes, I trust this network',
    fingerprint: 'SHA-256 fingerprint',
    pin: 'It matches: trust this certificate',
  },
  {
    screens: {
      overview: 'Vue d’ensemble',
      tools: 'Outils',
      activity: 'Activité',
      alerts: 'Alertes',
      settings: 'Réglages',
      doctor: 'Diagnostic',
    },
    health: {
      idle: 'Prête',
      connected: 'Connectée',
      unreachable: 'Injoignable',
      'token-rejected': 'Jeton refusé',
      'keychain-locked': 'Trousseau verrouillé',
    },
    classes: {
      'two-step': 'En deux temps',
      destructive: 'Destructif',
      read: 'Lecture',
      costly: 'Argent',
      change: 'Modification',
    },
    modes: {
      'read-only': 'Lecture seule',
      standard: 'Standard',
      'ask-every-change': 'Demander à chaque modification',
    },
    navigation: 'Écrans',
    instance: 'Instance',
    kind: 'Type',
    allKinds: 'Tous les types',
    cancel: 'Annuler',
    close: 'Fermer',
    copied: 'Copié',
    loading: 'Chargement…',
    retry: 'Réessayer',
    clearFilters: 'Effacer les filtres',
    noInstance: 'Pas encore de Trackily',
    setUp: 'Configurer Trackily',
    paused: 'En pause',
    waiting: (count) => countFr(count, 'demande vous attend', 'demandes vous attendent'),
    allowHttp: 'Oui, je fais confiance à ce réseau',
    fingerprint: 'Empreinte SHA-256',
    pin: 'Elle correspond : accepter ce certificat',
  },
);
