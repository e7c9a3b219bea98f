import { defineMessages } from '../language.ts';
import { countEn, countFr } from './window.ts';

export const setupMessages = defineMessages(
  {
    welcome: 'Welcome to Trackily Bridge',
    addAnother: 'Add an instance',
    promise: 'Let Claude work on your tracker. Nothing destructive runs until you approve it.',
    stepDone: 'Done',
    stepInstance: 'Your Trackily',
    address: 'Address',
    addressExample: 'tracker.example.com',
    token: 'Autopilot token',
    tokenHint:
      'Your token is in Trackily’s admin, under Autopilot. It will be kept in this computer’s keychain.',
    tokenInAddress: 'Already in the address',
    name: 'Name (optional)',
    check: 'Check and save',
    checking: 'Checking…',
    noAccount: 'No Trackily at hand?',
    tryDemo: 'Try the demo',
    startingDemo: 'Starting the demo…',
    demoNote: 'This is a simulated tracker: its campaigns and figures are made up.',
    toolSummary: (tools: number, approvals: number) =>
      `${countEn(tools, 'tool', 'tools')}, ${countEn(approvals, 'needs', 'need')} your approval`,
    costly: (count: number) =>
      `${countEn(count, 'more asks first because it touches', 'more ask first because they touch')} money.`,
    seeUnasked: (count: number) =>
      `See the ${countEn(count, 'change that runs', 'changes that run')} without asking`,
    unaskedTitle: 'Changes that run without asking',
    unaskedHint:
      'They still ask when a call touches a budget, a bid or a payout. You can make any of them ask every time, in Tools.',
    stepConnect: 'Your AI app',
    connect: 'Connect Claude Desktop',
    connectHint: 'Adds Trackily to Claude Desktop. There is no file to edit.',
    notDetected:
      'Claude Desktop was not found on this computer. You can connect it now and install it later.',
    anotherApp: 'Use another app',
    added: (host: string) => `Trackily was added to ${host}.`,
    startsAtLogin: 'Trackily Bridge now starts at login; you can change that in Settings.',
    stepTry: 'Your first question',
    tryLater: 'This turns green when Claude connects.',
    open: (host: string) => `Now open ${host}.`,
    connected: (app: string) => `${app} is connected.`,
    tryAsking: 'Try asking: “Show me my stats”.',
    finish: 'Finish',
    finishLater: 'Finish later',
  },
  {
    welcome: 'Bienvenue dans Trackily Bridge',
    addAnother: 'Ajouter une instance',
    promise: 'Confiez votre tracker à Claude. Rien de destructif ne s’exécute sans votre accord.',
    stepDone: 'Terminé',
    stepInstance: 'Votre Trackily',
    address: 'Adresse',
    addressExample: 'tracker.example.com',
    token: 'Jeton Autopilot',
    tokenHint:
      'Votre jeton est dans l’admin de Trackily, rubrique Autopilot. Il sera gardé dans le trousseau de cet ordinateur.',
    tokenInAddress: 'Déjà dans l’adresse',
    name: 'Nom (facultatif)',
    check: 'Vérifier et enregistrer',
    checking: 'Vérification…',
    noAccount: 'Pas de Trackily sous la main ?',
    tryDemo: 'Essayer la démo',
    startingDemo: 'Lancement de la démo…',
    demoNote: 'Ce tracker est simulé : ses campagnes et ses chiffres sont fictifs.',
    toolSummary: (tools, approvals) =>
      `${countFr(tools, 'outil', 'outils')}, dont ${countFr(approvals, 'demande', 'demandent')} votre accord`,
    costly: (count) =>
      `${countFr(count, 'autre le demande aussi, car il touche', 'autres le demandent aussi, car ils touchent')} à l’argent.`,
    seeUnasked: (count) =>
      `Voir ce qui s’exécute sans demander (${countFr(count, 'modification', 'modifications')})`,
    unaskedTitle: 'Modifications qui s’exécutent sans demander',
    unaskedHint:
      'Votre accord reste demandé dès qu’un appel touche à un budget, une enchère ou un payout. Dans Outils, vous pouvez l’exiger à chaque fois.',
    stepConnect: 'Votre application d’IA',
    connect: 'Connecter Claude Desktop',
    connectHint: 'Ajoute Trackily à Claude Desktop, sans aucun fichier à modifier.',
    notDetected:
      'Claude Desktop est introuvable sur cet ordinateur. Vous pouvez le connecter maintenant et l’installer ensuite.',
    anotherApp: 'Utiliser une autre application',
    added: (host) => `Trackily a été ajouté à ${host}.`,
    startsAtLogin: 'Trackily Bridge se lance désormais à l’ouverture de session (modifiable dans Réglages).',
    stepTry: 'Votre première question',
    tryLater: 'Cette étape passe au vert dès que Claude se connecte.',
    open: (host) => `Ouvrez maintenant ${host}.`,
    connected: (app) => `${app} est connecté.`,
    tryAsking: 'Essayez de lui écrire : « mes stats ».',
    finish: 'Terminer',
    finishLater: 'Terminer plus tard',
  },
);
