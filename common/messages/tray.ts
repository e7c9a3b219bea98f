import { countEn, countFr, defineMessages } from '../language.ts';

export const trayMessages = defineMessages(
  {
    health: {
      idle: (instance: string) => `${instance}: ready`,
      connected: (instance: string) => `${instance}: connected`,
      unreachable: (instance: string) => `${instance}: unreachable`,
      'token-rejected': (instance: string) => `${instance}: token rejected`,
      'keychain-locked': (instance: string) => `${instance}: keychain locked`,
    },
    noInstance: 'No tracker yet',
    waiting: (count: number) => `${countEn(count, 'request is', 'requests are')} waiting for you`,
    paused: 'Paused: every call is refused',
    missed: (count: number) => `Review ${countEn(count, 'missed request', 'missed requests')}`,
    grants: (count: number) => countEn(count, 'action allowed for now', 'actions allowed for now'),
    endGrant: (grant: string) => `End: ${grant}`,
    undo: (change: string) => `Undo: ${change}`,
    open: 'Open Trackily Bridge',
    pause: 'Pause',
    resume: 'Resume',
    recentAlerts: 'Recent alerts',
    mute: 'Mute for an hour',
    unmute: (until: string) => `Unmute (muted until ${until})`,
    quit: 'Quit',
  },
  {
    health: {
      idle: (instance) => `${instance} : prêt`,
      connected: (instance) => `${instance} : connecté`,
      unreachable: (instance) => `${instance} : injoignable`,
      'token-rejected': (instance) => `${instance} : jeton refusé`,
      'keychain-locked': (instance) => `${instance} : trousseau verrouillé`,
    },
    noInstance: 'Aucun tracker pour l’instant',
    waiting: (count) => `${countFr(count, 'demande attend', 'demandes attendent')} votre réponse`,
    paused: 'Suspendu : tous les appels sont refusés',
    missed: (count) => `Examiner ${countFr(count, 'demande manquée', 'demandes manquées')}`,
    grants: (count) => countFr(count, 'autorisation en cours', 'autorisations en cours'),
    endGrant: (grant) => `Mettre fin\u00a0: ${grant}`,
    undo: (change) => `Revenir en arrière\u00a0: ${change}`,
    open: 'Ouvrir Trackily Bridge',
    pause: 'Suspendre Trackily Bridge',
    resume: 'Réactiver Trackily Bridge',
    recentAlerts: 'Alertes récentes',
    mute: 'Mettre en sourdine pendant une heure',
    unmute: (until) => `Réactiver les alertes (en sourdine jusqu’à ${until})`,
    quit: 'Quitter',
  },
);

export const startMessages = defineMessages(
  {
    cannotStart: 'Trackily Bridge cannot start',
    moveQuestion: 'Move Trackily Bridge to the Applications folder?',
    moveReason: 'It is running from a temporary place, where Claude would not find it again.',
    move: 'Move to Applications',
  },
  {
    cannotStart: 'Trackily Bridge ne peut pas démarrer',
    moveQuestion: 'Déplacer Trackily Bridge dans le dossier Applications ?',
    moveReason:
      'L’application est ouverte depuis un emplacement temporaire, où Claude ne la retrouverait pas.',
    move: 'Déplacer dans Applications',
  },
);
