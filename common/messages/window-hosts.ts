import { defineMessages } from '../language.ts';

export const hostMessages = defineMessages(
  {
    title: 'AI apps',
    entry: {
      connected: 'Set up',
      absent: 'Found on this computer',
      missing: 'Trackily has vanished from its settings',
      outdated: 'Its settings point to an old copy of the bridge',
    },
    notFound: 'Not found on this computer',
    connect: 'Connect',
    repair: 'Repair',
    disconnect: 'Disconnect',
    undo: 'Undo the last edit',
    previewTitle: (host: string) => `Connect ${host}`,
    previewHint: 'Only this entry changes, and the file is backed up first. It holds no token.',
    before: 'Now',
    after: 'After the edit',
    turnsOnLogin: 'This also makes Trackily Bridge start at login, so that it is there when needed.',
    quitFully: (host: string) =>
      `${host} is running: quit it fully, then open it again. Closing its window is not enough: choose Quit in its menu, or on its icon near the clock.`,
    openHost: (host: string) => `The change takes effect the next time that you open ${host}.`,
    otherApp: 'Another app',
    otherAppHint: 'Any app that can run a local MCP server',
    showSnippet: 'Show the settings',
    snippetTitle: 'Connect another app',
    snippetHint: 'Paste this into the app’s MCP settings. It holds no token.',
    copy: 'Copy',
    clearText: (host: string, url: string) =>
      `${host} already reaches ${url} with a token saved in clear text, and without asking for your approval.`,
    importEntry: 'Import and protect it',
    imported: 'The token is now in the keychain, and no longer in the file.',
  },
  {
    title: 'Applications d’IA',
    entry: {
      connected: 'Configuré',
      absent: 'Présent sur cet ordinateur',
      missing: 'Trackily a disparu de ses réglages',
      outdated: 'Ses réglages pointent vers une ancienne copie de Trackily Bridge',
    },
    notFound: 'Introuvable sur cet ordinateur',
    connect: 'Connecter',
    repair: 'Réparer',
    disconnect: 'Déconnecter',
    undo: 'Annuler la modification',
    previewTitle: (host) => `Connecter ${host}`,
    previewHint:
      'Seule cette entrée change, et le fichier est d’abord sauvegardé. Elle ne contient aucun jeton.',
    before: 'Actuellement',
    after: 'Après la modification',
    turnsOnLogin: 'Trackily Bridge se lancera aussi à l’ouverture de session, pour être là au bon moment.',
    quitFully: (host) =>
      `${host} est ouvert : quittez-le complètement, puis rouvrez-le. Fermer sa fenêtre ne suffit pas : choisissez Quitter dans son menu, ou sur son icône près de l’horloge.`,
    openHost: (host) => `Le changement prendra effet à la prochaine ouverture de ${host}.`,
    otherApp: 'Autre application',
    otherAppHint: 'Toute application capable de lancer un serveur MCP local',
    showSnippet: 'Voir les réglages',
    snippetTitle: 'Connecter une autre application',
    snippetHint: 'Collez ce texte dans les réglages MCP de l’application. Il ne contient aucun jeton.',
    copy: 'Copier',
    clearText: (host, url) =>
      `${host} accède déjà à ${url} avec un jeton enregistré en clair, et sans demander votre accord.`,
    importEntry: 'Importer et protéger',
    imported: 'Le jeton est maintenant dans le trousseau, et non plus dans le fichier.',
  },
);
