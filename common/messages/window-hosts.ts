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
    notInstalled: (count: number) => `Not installed (${count})`,
    toolListOf: (host: string) => `Tool list for ${host}`,
    toolLists: { auto: 'Automatic list', full: 'Full list', compact: 'Compact list' },
    fullInUse: (full: number, compact: number) =>
      `The full list of tools takes about ${full.toLocaleString('en')} tokens of each conversation. The compact one would take ${compact.toLocaleString('en')}.`,
    compactInUse: (full: number, compact: number) =>
      `The compact list reaches every tool, for about ${compact.toLocaleString('en')} tokens of each conversation instead of ${full.toLocaleString('en')}.`,
    overCap: (host: string, cap: number) => `${host} accepts only ${cap} tools: choose the compact list.`,
    connect: 'Connect',
    repair: 'Repair',
    disconnect: 'Disconnect',
    undo: (host: string, name: string) => `Restore ${host}’s earlier configuration for “${name}”`,
    previewTitle: (host: string, name: string) => `Connect ${host} to “${name}”`,
    replaceEntry: 'Replace the old entry',
    useAnotherName: 'Use another name',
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
    snippetTitle: (name: string) => `Connect another app to “${name}”`,
    snippetHint: 'Paste this into the app’s MCP settings. It holds no token.',
    copy: 'Copy',
    clearText: (host: string, url: string, entry: string) =>
      `${host} already reaches ${url} through its entry “${entry}”, with a token saved in clear text, and without asking for your approval.`,
    keepsOwnToken: 'If you already have that tracker here, it keeps its own token as long as that one works.',
    enterToken: 'Enter a new token…',
    enterTokenTitle: 'Import with a new token',
    enterTokenHint: (url: string) =>
      `It is checked with ${url}. The old entry’s address and headers are kept.`,
    removeEntry: 'Remove the old entry',
    removeEntryHint: (host: string, url: string) =>
      `${host} will no longer reach ${url} through it. This cannot be undone, since no backup keeps a token.`,
    leftOver: (host: string, names: string) =>
      `${host} still has the entry of a removed tracker (${names}), which no longer works.`,
    removeNow: 'Remove it now',
    importEntry: 'Import and protect it',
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
    notInstalled: (count) => `Non installées (${count})`,
    toolListOf: (host) => `Liste d’outils de ${host}`,
    toolLists: { auto: 'Liste automatique', full: 'Liste complète', compact: 'Liste compacte' },
    fullInUse: (full, compact) =>
      `La liste complète des outils prend environ ${full.toLocaleString('fr')} tokens par conversation. La compacte en prendrait ${compact.toLocaleString('fr')}.`,
    compactInUse: (full, compact) =>
      `La liste compacte donne accès à tous les outils, pour environ ${compact.toLocaleString('fr')} tokens par conversation au lieu de ${full.toLocaleString('fr')}.`,
    overCap: (host, cap) => `${host} n’accepte que ${cap} outils\u00a0: choisissez la liste compacte.`,
    connect: 'Connecter',
    repair: 'Réparer',
    disconnect: 'Déconnecter',
    undo: (host, name) => `Rétablir la configuration précédente de ${host} pour « ${name} »`,
    previewTitle: (host, name) => `Connecter ${host} à « ${name} »`,
    replaceEntry: 'Remplacer l’ancienne entrée',
    useAnotherName: 'Choisir un autre nom',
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
    snippetTitle: (name) => `Connecter une autre application à « ${name} »`,
    snippetHint: 'Collez ce texte dans les réglages MCP de l’application. Il ne contient aucun jeton.',
    copy: 'Copier',
    clearText: (host, url, entry) =>
      `${host} accède déjà à ${url} par son entrée « ${entry} », avec un jeton enregistré en clair, et sans demander votre accord.`,
    keepsOwnToken: 'Si ce tracker est déjà ici, il garde son propre jeton tant que celui-ci fonctionne.',
    enterToken: 'Saisir un nouveau jeton…',
    enterTokenTitle: 'Importer avec un nouveau jeton',
    enterTokenHint: (url) =>
      `Il est vérifié auprès de ${url}. L’adresse et les en-têtes de l’ancienne entrée sont conservés.`,
    removeEntry: 'Retirer l’ancienne entrée',
    removeEntryHint: (host, url) =>
      `${host} n’accédera plus à ${url} par cette entrée. C’est définitif, car aucune sauvegarde ne garde de jeton.`,
    leftOver: (host, names) =>
      `${host} garde l’entrée d’un tracker retiré (${names}), qui ne fonctionne plus.`,
    removeNow: 'La retirer maintenant',
    importEntry: 'Importer et protéger',
  },
);
