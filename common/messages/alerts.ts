import { defineMessages } from '../language.ts';
import { listMessages } from './lists.ts';

export const alertMessages = defineMessages(
  {
    ...listMessages.en,
    merged: (count: number) => `${count} more alerts`,
    actions: {
      waiting: { title: 'your answer is needed', lead: 'This waits for you in a Trackily Bridge window:' },
      expired: { title: 'request expired', lead: 'No answer came in time. This was not done:' },
      'outcome-unknown': {
        title: 'outcome unknown',
        lead: 'This may or may not have run. Check in Trackily before you try again:',
      },
      'ran-unasked': {
        title: 'ran without approval',
        lead: 'Trackily ran this instead of previewing it. From now on you are asked first:',
      },
      succeeded: { title: 'done after cancellation', lead: 'This had already been sent, and it ran:' },
      failed: {
        title: 'failed after cancellation',
        lead: 'This had already been sent, and it ended with an error:',
      },
    },
    health: {
      'token-rejected': {
        title: 'token rejected',
        body: 'Create a new token in Trackily, then click here to replace the old one.',
      },
      'keychain-locked': {
        title: 'keychain locked',
        body: 'The token cannot be read. Unlock your keychain, then try again.',
      },
      unreachable: { title: 'unreachable', body: 'Check your connection, and that Trackily is running.' },
      'reachable-again': { title: 'reachable again', body: 'Trackily is answering again.' },
    },
    toolsTitle: 'tools changed',
    tools: { weakened: 'Now marked as safer', added: 'New', changed: 'Changed', removed: 'Removed' },
    toolsAdvice: 'Restart Claude so that it sees the new list.',
    repairedTitle: (host: string) => `${host}: connection repaired`,
    repairedBody: (host: string) => `The Trackily entry was put right. Restart ${host} to use it.`,
    setAsideTitle: 'A damaged file was set aside',
    setAsideBody: (path: string) => `It could not be read in full, and is kept as ${path}`,
    unreadableTitle: 'A file could not be opened',
    unreadableBody: (path: string) => `Check the permissions of ${path}, then restart Trackily Bridge.`,
    preferencesLost:
      'To be safe, Trackily Bridge is paused and keeps all activity. Check Settings, then resume.',
    gapTitle: 'Watches were paused during sleep',
    gapBody: (from: string, to: string) =>
      `Nothing was checked from ${from} to ${to}. They are being checked now.`,
    dashboard: 'Dashboard',
    appeared: 'now listed',
    disappeared: 'no longer listed',
    contentChanged: 'The content changed.',
  },
  {
    ...listMessages.fr,
    merged: (count) => `${count} autres alertes`,
    actions: {
      waiting: {
        title: 'votre réponse est attendue',
        lead: 'Ceci vous attend dans une fenêtre de Trackily Bridge :',
      },
      expired: { title: 'demande expirée', lead: 'Faute de réponse à temps, ceci n’a pas été fait :' },
      'outcome-unknown': {
        title: 'résultat inconnu',
        lead: 'Ceci a peut-être été exécuté. Vérifiez dans Trackily avant de réessayer :',
      },
      'ran-unasked': {
        title: 'exécuté sans votre accord',
        lead: 'Trackily a exécuté ceci au lieu d’en donner un aperçu. Votre accord sera désormais demandé avant :',
      },
      succeeded: { title: 'exécuté malgré l’annulation', lead: 'Ceci était déjà envoyé et a été exécuté :' },
      failed: {
        title: 'échec après l’annulation',
        lead: 'Ceci était déjà envoyé et s’est terminé par une erreur :',
      },
    },
    health: {
      'token-rejected': {
        title: 'jeton refusé',
        body: 'Créez un nouveau jeton dans Trackily, puis cliquez ici pour remplacer l’ancien.',
      },
      'keychain-locked': {
        title: 'trousseau verrouillé',
        body: 'Impossible de lire le jeton. Déverrouillez votre trousseau, puis réessayez.',
      },
      unreachable: { title: 'injoignable', body: 'Vérifiez votre connexion et que Trackily fonctionne.' },
      'reachable-again': { title: 'de nouveau joignable', body: 'Trackily répond de nouveau.' },
    },
    toolsTitle: 'les outils ont changé',
    tools: { weakened: 'Déclarés moins risqués', added: 'Nouveaux', changed: 'Modifiés', removed: 'Retirés' },
    toolsAdvice: 'Redémarrez Claude pour qu’il voie la nouvelle liste.',
    repairedTitle: (host) => `${host} : connexion réparée`,
    repairedBody: (host) => `L’entrée Trackily a été rétablie. Redémarrez ${host} pour l’utiliser.`,
    setAsideTitle: 'Un fichier endommagé a été mis de côté',
    setAsideBody: (path) => `Il n’a pas pu être lu en entier. Il est conservé sous ${path}`,
    unreadableTitle: 'Un fichier n’a pas pu être ouvert',
    unreadableBody: (path) => `Vérifiez les droits de ${path}, puis relancez Trackily Bridge.`,
    preferencesLost:
      'Par prudence, Trackily Bridge est suspendu et conserve toute l’activité. Vérifiez les Réglages, puis réactivez-le.',
    gapTitle: 'Surveillances suspendues pendant la veille',
    gapBody: (from, to) => `Rien n’a été vérifié entre ${from} et ${to}. La vérification est en cours.`,
    dashboard: 'Tableau de bord',
    appeared: 'entre dans la liste',
    disappeared: 'sort de la liste',
    contentChanged: 'Le contenu a changé.',
  },
);
