import { defineMessages } from '../language.ts';
import type { Mode } from '../rules.ts';

export const settingsMessages = defineMessages(
  {
    modeOf: (instance: string) => `What Claude may do on ${instance}`,
    modeHints: {
      'read-only': 'Claude can look, and change nothing.',
      standard: 'Reading and renaming run. Any other change asks you first, unless you allow it in Tools.',
      'ask-every-change':
        'Reading runs. Any change asks you first, even a rename, unless you allow it in Tools.',
    } satisfies Record<Mode, string>,
    general: 'General',
    deadline: 'Time to answer a request',
    deadlineHint: 'After that, nothing runs. Automatic waits as long as the asking app does.',
    automatic: 'Automatic',
    startAtLogin: 'Start at login',
    startAtLoginHint: 'Claude can reach Trackily only while the bridge is running.',
    checkForUpdates: 'Check for updates',
    checkForUpdatesHint: 'Once a day. Nothing is installed until you ask.',
    language: 'Language',
    systemLanguage: 'Same as the system',
    retention: 'Keep the activity for',
    retentionHint: 'It stays on this computer.',
    shortenTitle: (duration: string) => `Keep the activity for only ${duration}?`,
    shortenHint: 'Older calls will be deleted. To keep a copy, export them from Activity first.',
    shorten: 'Delete older calls',
    removeEverything: 'Remove everything',
    removeHint: 'Do this before you uninstall Trackily Bridge.',
    removeButton: 'Remove…',
    removeTitle: 'Remove everything from this computer?',
    removeDetail:
      'Your AI apps are disconnected; tokens, rules, watches and activity are deleted; and the bridge quits. This cannot be undone. Nothing changes in Trackily itself.',
    removeConfirm: 'Remove everything and quit',
  },
  {
    modeOf: (instance) => `Ce que Claude peut faire sur ${instance}`,
    modeHints: {
      'read-only': 'Claude peut consulter, sans rien modifier.',
      standard:
        'Lire et renommer se font sans vous. Le reste demande votre accord, sauf ce que vous autorisez dans Outils.',
      'ask-every-change':
        'Lire se fait sans vous. Le reste, même renommer, demande votre accord, sauf ce que vous autorisez dans Outils.',
    },
    general: 'Général',
    deadline: 'Délai pour répondre à une demande',
    deadlineHint: 'Passé ce délai, rien ne s’exécute. En automatique, il suit celui de l’application d’IA.',
    automatic: 'Automatique',
    startAtLogin: 'Lancer à l’ouverture de session',
    startAtLoginHint: 'Claude n’accède à Trackily que si Trackily Bridge est ouvert.',
    checkForUpdates: 'Rechercher les mises à jour',
    checkForUpdatesHint: 'Une fois par jour. Rien n’est installé sans votre demande.',
    language: 'Langue',
    systemLanguage: 'Celle du système',
    retention: 'Conserver l’activité pendant',
    retentionHint: 'Elle reste sur cet ordinateur.',
    shortenTitle: (duration) => `Ne conserver l’activité que ${duration} ?`,
    shortenHint:
      'Les appels plus anciens seront supprimés. Pour en garder une copie, exportez-les d’abord depuis Activité.',
    shorten: 'Supprimer les anciens appels',
    removeEverything: 'Tout supprimer',
    removeHint: 'À faire avant de désinstaller Trackily Bridge.',
    removeButton: 'Supprimer…',
    removeTitle: 'Tout supprimer de cet ordinateur ?',
    removeDetail:
      'Vos applications d’IA sont déconnectées, les jetons, règles, surveillances et l’activité sont effacés, puis Trackily Bridge se ferme. C’est irréversible. Rien ne change dans Trackily.',
    removeConfirm: 'Tout supprimer et quitter',
  },
);
