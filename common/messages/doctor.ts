import { countEn, countFr, defineMessages } from '../language.ts';

export const doctorMessages = defineMessages(
  {
    links: {
      app: 'Trackily Bridge',
      profile: 'Stored files',
      keychain: 'Keychain',
      address: 'Address',
      notifications: 'Notifications',
      tls: 'Encryption',
      token: 'Token',
      protocol: 'Protocol',
      'host-entry': 'Entry',
      spawn: 'Test connection',
    },
    statuses: { ok: 'OK', fault: 'FAULT', skipped: 'skipped' },
    allWell: 'No fault found.',
    faults: (count: number) => `${countEn(count, 'fault', 'faults')} to fix.`,

    running: 'It is running.',
    paused: 'It is paused and refuses every call: resume it from its tray menu.',
    needsApp: 'Not checked, since this needs the app.',
    setAside: (path: string, keptAt: string) =>
      `${path} could not be understood and was moved to ${keptAt}: correct it and move it back, or set that part up again.`,
    notReached: 'Not checked, because of the fault above.',
    keychainAnswers: 'It answers.',
    keychainHolds: 'It holds the token.',
    demoNeedsNone: 'The demo stores no token.',
    noInstance: 'No tracker has been added: add one in Trackily Bridge, or run "trackily-bridge add URL".',
    answers: (host: string) => `${host} answers.`,
    certificateTrusted: 'The certificate is trusted.',
    certificatePinned: 'The certificate is the one you pinned.',
    plainHttp: 'None: this is plain HTTP, on this computer or your private network.',
    tokenAccepted: (tools: number) => `It is accepted. Tools that it opens: ${tools}.`,
    speaks: (server: string, version: string) => `${server} speaks MCP ${version}.`,
    seeServer: 'Try again in a moment; if it lasts, look at the logs of your Trackily server.',

    entryRight: (path: string) => `It is up to date in ${path}.`,
    entryMissing: (path: string) => `It is gone from ${path}: connect this app again.`,
    entryOutdated: (path: string) => `It is out of date in ${path}: connect this app again.`,
    leftOver: (name: string, path: string) =>
      `The entry "${name}" of a removed tracker could not be taken out of ${path}, and no longer works: correct the file, then choose “Remove it now” in Trackily Bridge.`,
    notConnected: (host: string) => `Not connected. To connect it: trackily-bridge connect ${host}`,
    noHost:
      'No AI app is connected: click Connect in Trackily Bridge, or run "trackily-bridge connect HOST".',
    clearText: (entry: string) =>
      `The entry "${entry}" holds a Trackily token in clear text, and its calls need no approval: open Trackily Bridge to move the token to the keychain.`,
    notificationsFailed: (cause: string) =>
      `The system refused the last one (${cause}), so you see no alerts: allow Trackily Bridge in its notification settings.`,
    tooManyTools: (total: number, cap: number, host: string) =>
      `It would be given ${total} tools, and accepts ${cap}. Choose the compact list in Overview, or run: trackily-bridge connect ${host} --tools compact`,
    spawnWorks: (tools: number) => `The entry starts and reaches Trackily Bridge. Tools listed: ${tools}.`,
    spawnFailed: (command: string, cause: string) =>
      `${command} did not run the launcher (${cause}): restart Trackily Bridge, then connect this app again.`,
    spawnAlone:
      'The entry starts but does not reach Trackily Bridge: restart Trackily Bridge, then connect this app again.',
    spawnNoTools:
      'The entry reaches Trackily Bridge but gets no tools: fix the faults of this tracker first.',
  },
  {
    links: {
      app: 'Trackily Bridge',
      profile: 'Fichiers enregistrés',
      keychain: 'Trousseau',
      address: 'Adresse',
      notifications: 'Notifications',
      tls: 'Chiffrement',
      token: 'Jeton',
      protocol: 'Protocole',
      'host-entry': 'Entrée',
      spawn: 'Essai de connexion',
    },
    statuses: { ok: 'OK', fault: 'PANNE', skipped: 'ignoré' },
    allWell: 'Aucune panne détectée.',
    faults: (count) => `${countFr(count, 'panne', 'pannes')} à corriger.`,

    running: 'L’application est ouverte.',
    paused:
      'L’application est suspendue et refuse tous les appels : réactivez-la depuis le menu de son icône.',
    needsApp: 'Non vérifié, car il faut pour cela que l’application soit ouverte.',
    setAside: (path, keptAt) =>
      `${path} est illisible et a été déplacé vers ${keptAt} : corrigez-le puis remettez-le en place, ou refaites ces réglages.`,
    notReached: 'Non vérifié, à cause de la panne ci-dessus.',
    keychainAnswers: 'Il répond.',
    keychainHolds: 'Il contient le jeton.',
    demoNeedsNone: 'La démo n’enregistre aucun jeton.',
    noInstance:
      'Aucun tracker n’a été ajouté : ajoutez-en un dans Trackily Bridge, ou lancez « trackily-bridge add URL ».',
    answers: (host) => `${host} répond.`,
    certificateTrusted: 'Le certificat est reconnu.',
    certificatePinned: 'Le certificat est celui que vous avez épinglé.',
    plainHttp: 'Aucun : c’est du HTTP simple, sur cet ordinateur ou votre réseau privé.',
    tokenAccepted: (tools) => `Il est accepté. Outils accessibles : ${tools}.`,
    speaks: (server, version) => `${server} parle MCP ${version}.`,
    seeServer: 'Réessayez dans un instant ; si cela dure, consultez les journaux de votre serveur Trackily.',

    entryRight: (path) => `Elle est à jour dans ${path}.`,
    entryMissing: (path) => `Elle a disparu de ${path} : reconnectez cette application.`,
    entryOutdated: (path) => `Elle n’est plus à jour dans ${path} : reconnectez cette application.`,
    leftOver: (name, path) =>
      `L’entrée « ${name} » d’un tracker retiré n’a pas pu être enlevée de ${path}, et ne fonctionne plus : corrigez le fichier, puis choisissez « La retirer maintenant » dans Trackily Bridge.`,
    notConnected: (host) => `Application non connectée. Pour la connecter : trackily-bridge connect ${host}`,
    noHost:
      'Aucune application d’IA n’est connectée : cliquez sur Connecter dans Trackily Bridge, ou lancez « trackily-bridge connect APPLI ».',
    clearText: (entry) =>
      `L’entrée « ${entry} » contient un jeton Trackily en clair, et ses appels se passent d’approbation : ouvrez Trackily Bridge pour déplacer le jeton dans le trousseau.`,
    notificationsFailed: (cause) =>
      `Le système a refusé la dernière (${cause}), et vous ne voyez donc aucune alerte : autorisez Trackily Bridge dans ses réglages de notifications.`,
    tooManyTools: (total, cap, host) =>
      `Elle recevrait ${total} outils, et en accepte ${cap}. Choisissez la liste compacte dans Vue d’ensemble, ou lancez\u00a0: trackily-bridge connect ${host} --tools compact`,
    spawnWorks: (tools) => `L’entrée démarre et joint Trackily Bridge. Outils listés : ${tools}.`,
    spawnFailed: (command, cause) =>
      `${command} n’a pas exécuté le lanceur (${cause}) : redémarrez Trackily Bridge, puis reconnectez cette application.`,
    spawnAlone:
      'L’entrée démarre mais ne joint pas Trackily Bridge : redémarrez Trackily Bridge, puis reconnectez cette application.',
    spawnNoTools:
      'L’entrée joint Trackily Bridge mais n’obtient aucun outil : corrigez d’abord les pannes de ce tracker.',
  },
);
