import { defineMessages } from '../language.ts';

export const cliMessages = defineMessages(
  {
    help: (hosts: string) => `Usage: trackily-bridge [COMMAND]

  start [--hidden]         Run the tray app. This is the default.
  add URL                  Check and store a tracker. The token is asked for, or read from stdin.
      --name NAME            Its name (default: trackily).
      --header NAME          An extra header, repeatable. Its value is asked for, or read after the token.
      --allow-http           Accept plain HTTP on a private network.
      --pin FINGERPRINT      Trust the certificate that has this SHA-256 fingerprint.
  connect HOST             Add one entry per tracker to an AI app.
      --tools LIST           auto, full or compact. The compact list takes a tenth of the context.
      --replace              Replace an entry of the same name that holds a token in clear text.
  disconnect HOST          Take those entries out.
      --instance NAME        Only this tracker.
  doctor [--json]          Check each link of the chain. Exits with 1 on a fault.
  stdio [--instance NAME]  Speak MCP on stdin and stdout, for any other AI app. Also takes --tools.
  demo                     Try it on a simulated Trackily, with no account.
  --help, --version

HOST is one of: ${hosts}.
TRACKILY_BRIDGE_HOME sets the profile folder (default: ~/.trackily-bridge).`,
    unknownToolList: '--tools takes auto, full or compact.',
    unknownCommand: 'That is not a command: run "trackily-bridge --help" to see them.',
    usage: (usage: string) => `Usage: trackily-bridge ${usage}`,
    tokenAsArgument:
      'The token is never an argument, since the shell keeps a history: give the address alone, and paste the token when asked.',
    downloading: 'Downloading Electron, which runs the app…',
    electronMissing: (folder: string) =>
      `Electron, which runs the app, is not installed: run "npm run setup:desktop" in ${folder}.`,
    displayMissing:
      'Trackily Bridge asks for approvals on a desktop, and this terminal has no display: run it from a desktop session ("npm run setup:desktop" installs one for tests).',
    sandboxBlocked: (helper: string) =>
      `This system does not let Trackily Bridge start its sandbox. Install the deb package, or run: sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
    appDidNotStart: 'Trackily Bridge did not start: run "trackily-bridge start" to see why.',
    appOtherVersion:
      'Another version of Trackily Bridge is running: quit it from its tray menu, then try again.',
    appWentAway:
      'Trackily Bridge stopped before it answered: run "trackily-bridge doctor" to see where things stand.',
    tokenPrompt: 'Token, from the Autopilot page of your Trackily admin (it stays hidden): ',
    headerPrompt: (name: string) => `Value of the header ${name} (it stays hidden): `,
    headerAsArgument:
      'A header’s value is never an argument, since the shell keeps a history: give --header its name alone, and paste the value when asked.',
    tooManyLines: (given: number, wanted: number) =>
      `Standard input has ${given} lines instead of ${wanted}: give the token, unless it is in the address, then one value for each --header.`,
    addingTwin: 'Adding it a second time, since you gave it a name of its own.',
    nameTwin: 'To add it a second time, with rules of its own, give it a name with --name.',
    askReplace: 'Replace that entry?',
    tokenInHistory:
      'Your shell’s history now holds this token: delete that line, or replace the token with a new one.',
    yesOrNo: '[y/N]',
    askHttp: 'Accept plain HTTP for this tracker?',
    askPin: (fingerprint: string) =>
      `SHA-256 fingerprint: ${fingerprint}\nIs this your server’s certificate?`,
    agreeWith: (option: string) => `To agree, run the command again with ${option}`,
    added: (name: string, url: string, tools: string) =>
      `Added ${name} (${url}). ${tools}. The token is in the keychain.\nNext: trackily-bridge connect claude-desktop`,
    unknownHost: (hosts: string) => `That AI app is not known: choose one of ${hosts}.`,
    noInstance: 'No tracker has been added yet: run "trackily-bridge add URL" first.',
    noSuchInstance: (name: string, names: string) => `No tracker is named ${name}: choose one of ${names}.`,
    connected: (name: string, host: string, path: string) => `Connected ${name} to ${host} (${path}).`,
    alreadyConnected: (name: string, host: string) => `${name} is already connected to ${host}.`,
    disconnected: (name: string, host: string, path: string) => `Removed ${name} from ${host} (${path}).`,
    notConnected: (name: string, host: string) => `${name} was not connected to ${host}.`,
    restartHost: (host: string) =>
      `${host} is running and reads this only when it starts: quit it from its menu (closing the window is not enough), then open it again.`,
    startsAtLogin:
      'Trackily Bridge now starts at login, so that it is always ready. You can turn that off in its settings.',
    clearText: (entry: string, host: string) =>
      `The entry "${entry}" in ${host} holds a Trackily token in clear text, and its calls need no approval: open Trackily Bridge to move the token to the keychain.`,
  },
  {
    help: (hosts) => `Utilisation : trackily-bridge [COMMANDE]

  start [--hidden]         Lance l’application. C’est la commande par défaut.
  add URL                  Vérifie et enregistre un tracker. Le jeton est demandé, ou lu sur stdin.
      --name NOM             Son nom (par défaut : trackily).
      --header NOM           Un en-tête supplémentaire, répétable. Sa valeur est demandée, ou lue après le jeton.
      --allow-http           Accepte le HTTP simple sur un réseau privé.
      --pin EMPREINTE        Fait confiance au certificat qui a cette empreinte SHA-256.
  connect APPLI            Ajoute une entrée par tracker à une application d’IA.
      --tools LISTE          auto, full ou compact. La liste compacte prend dix fois moins de contexte.
      --replace              Remplace une entrée du même nom qui contient un jeton en clair.
  disconnect APPLI         Retire ces entrées.
      --instance NOM         Seulement ce tracker.
  doctor [--json]          Vérifie chaque maillon de la chaîne. Code de sortie 1 en cas de panne.
  stdio [--instance NOM]   Parle MCP sur stdin et stdout, pour toute autre application d’IA. Accepte --tools.
  demo                     Fait un essai sur un Trackily simulé, sans compte.
  --help, --version

APPLI vaut au choix : ${hosts}.
TRACKILY_BRIDGE_HOME désigne le dossier du profil (par défaut : ~/.trackily-bridge).`,
    unknownToolList: '--tools attend auto, full ou compact.',
    unknownCommand: 'Cette commande n’existe pas : lancez « trackily-bridge --help » pour voir la liste.',
    usage: (usage) => `Utilisation : trackily-bridge ${usage}`,
    tokenAsArgument:
      'Le jeton ne se passe jamais en argument, car le terminal garde un historique : donnez l’adresse seule, puis collez le jeton quand il est demandé.',
    downloading: 'Téléchargement d’Electron, qui fait tourner l’application…',
    electronMissing: (folder) =>
      `Electron, qui fait tourner l’application, n’est pas installé : lancez « npm run setup:desktop » dans ${folder}.`,
    displayMissing:
      'Trackily Bridge demande les approbations sur un bureau, et ce terminal n’a pas d’écran : lancez-le depuis une session graphique (« npm run setup:desktop » en installe une pour les tests).',
    sandboxBlocked: (helper) =>
      `Ce système empêche Trackily Bridge de lancer son bac à sable. Installez le paquet deb, ou lancez : sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
    appDidNotStart:
      'Trackily Bridge n’a pas démarré : lancez « trackily-bridge start » pour savoir pourquoi.',
    appOtherVersion:
      'Une autre version de Trackily Bridge est ouverte : quittez-la depuis le menu de son icône, puis réessayez.',
    appWentAway:
      'Trackily Bridge s’est arrêté avant de répondre : lancez « trackily-bridge doctor » pour faire le point.',
    tokenPrompt:
      'Jeton, copié depuis la page Autopilot de votre administration Trackily (il reste masqué) : ',
    headerPrompt: (name) => `Valeur de l’en-tête ${name} (elle reste masquée) : `,
    headerAsArgument:
      'La valeur d’un en-tête ne se passe jamais en argument, car le terminal garde un historique : donnez son nom seul à --header, puis collez la valeur quand elle est demandée.',
    tooManyLines: (given, wanted) =>
      `L’entrée standard compte ${given} lignes au lieu de ${wanted} : donnez le jeton, sauf s’il est dans l’adresse, puis une valeur par --header.`,
    addingTwin: 'Il est ajouté une seconde fois, puisque vous lui avez donné son propre nom.',
    nameTwin: 'Pour l’ajouter une seconde fois, avec ses propres règles, donnez-lui un nom avec --name.',
    askReplace: 'Remplacer cette entrée ?',
    tokenInHistory:
      'L’historique de votre terminal contient maintenant ce jeton : effacez cette ligne, ou remplacez le jeton par un nouveau.',
    yesOrNo: '[o/N]',
    askHttp: 'Accepter le HTTP simple pour ce tracker ?',
    askPin: (fingerprint) =>
      `Empreinte SHA-256 : ${fingerprint}\nEst-ce bien le certificat de votre serveur ?`,
    agreeWith: (option) => `Pour accepter, relancez la commande avec ${option}`,
    added: (name, url, tools) =>
      `Tracker ${name} ajouté (${url}). ${tools}. Le jeton est dans le trousseau.\nÉtape suivante : trackily-bridge connect claude-desktop`,
    unknownHost: (hosts) => `Cette application d’IA est inconnue : choisissez parmi ${hosts}.`,
    noInstance: 'Aucun tracker n’a encore été ajouté : lancez d’abord « trackily-bridge add URL ».',
    noSuchInstance: (name, names) => `Aucun tracker ne s’appelle ${name} : choisissez parmi ${names}.`,
    connected: (name, host, path) => `Tracker ${name} connecté à ${host} (${path}).`,
    alreadyConnected: (name, host) => `Le tracker ${name} est déjà connecté à ${host}.`,
    disconnected: (name, host, path) => `Tracker ${name} retiré de ${host} (${path}).`,
    notConnected: (name, host) => `Le tracker ${name} n’était pas connecté à ${host}.`,
    restartHost: (host) =>
      `${host} est ouvert et ne lit ce réglage qu’au démarrage : quittez-le depuis son menu (fermer la fenêtre ne suffit pas), puis rouvrez-le.`,
    startsAtLogin:
      'Trackily Bridge démarre désormais à l’ouverture de session, pour être toujours prêt. Vous pouvez le désactiver dans ses réglages.',
    clearText: (entry, host) =>
      `L’entrée « ${entry} » de ${host} contient un jeton Trackily en clair, et ses appels se passent d’approbation : ouvrez Trackily Bridge pour déplacer le jeton dans le trousseau.`,
  },
);
