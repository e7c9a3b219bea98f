import { defineMessages } from '../language.ts';

export const demoMessages = defineMessages(
  {
    intro:
      'Trackily Bridge demo\n\nA script plays the AI model, against a simulated Trackily and in a throw-away profile.\nYour own profile, keychain and AI apps are not touched.',
    places: {
      desktop: 'The tray app is running: it will ask you in dialogs.',
      terminal:
        'The demo cannot show dialogs here, so you will be asked in this terminal, in the same words.',
      nobody:
        'There is no desktop and no terminal to ask you on, so every request will be declined.\nRun the demo in a terminal to approve one.',
    },
    appFailed: 'The tray app did not start ("npm run setup:desktop" installs what it needs).',
    steps: {
      read: 'Reading needs no approval.',
      approve: 'A destructive call that you approve.',
      refuse: 'A destructive call that you refuse.',
      typo: 'A typo that the dialog exposes.',
      cheat: 'A model that tries to confirm for itself.',
    },
    listed: (tools: number) => `The model has ${tools} tools, and lists the campaigns:`,
    campaign: (id: number, name: string, profit: string) => `#${id} ${name}, profit ${profit}`,
    pauses: (name: string) => `The model asks to pause "${name}", which loses the most money.`,
    deletes: (name: string) => `The model asks to delete "${name}", which earns the most.`,
    mistypes: (name: string) =>
      `The model means to raise the budget of "${name}" by 20 %, and types one zero too many.`,
    cheats:
      'It tries again, and sends the valid confirm token that Trackily issued in step 3. (A real model never\nsees one: the demo slips it the token.) The bridge drops that token and asks you all the same.',
    toDo: {
      desktop: { yes: 'In the dialog, click Approve.', no: 'In the dialog, click Cancel.' },
      terminal: { yes: 'Type y, then Enter.', no: 'Type n, then Enter.' },
    },
    approve: 'Approve?',
    nobodyToAsk: 'Declined, since there is nobody to ask.',
    modelGets: (text: string) => `The model is told: ${text}`,
    executed: (calls: string) => `Trackily executed: ${calls}`,
    nothing: 'nothing',
    summary: 'From the server’s own record:',
    tokens: (issued: number, seen: number) =>
      `Confirm tokens issued: ${issued}. Found in what the bridge sent to the model: ${seen}.`,
    next: 'To use your own Trackily: trackily-bridge add URL, then trackily-bridge connect claude-desktop.',
  },
  {
    intro:
      'Démo de Trackily Bridge\n\nUn script joue le modèle d’IA, face à un Trackily simulé et dans un profil jetable.\nVotre profil, votre trousseau et vos applications d’IA restent intacts.',
    places: {
      desktop: 'L’application est lancée : elle vous consultera dans des boîtes de dialogue.',
      terminal:
        'La démo ne peut pas afficher de boîtes de dialogue ici : les mêmes questions vous seront posées dans ce terminal.',
      nobody:
        'Sans bureau ni terminal pour vous consulter, toutes les demandes seront refusées.\nLancez la démo dans un terminal pour en approuver une.',
    },
    appFailed: 'L’application n’a pas démarré (« npm run setup:desktop » installe ce qu’il lui faut).',
    steps: {
      read: 'Lire ne demande aucune approbation.',
      approve: 'Un appel destructif que vous approuvez.',
      refuse: 'Un appel destructif que vous refusez.',
      typo: 'Une faute de frappe que la boîte de dialogue révèle.',
      cheat: 'Un modèle qui tente de confirmer tout seul.',
    },
    listed: (tools) => `Le modèle dispose de ${tools} outils, et liste les campagnes :`,
    campaign: (id, name, profit) => `n° ${id} ${name}, bénéfice ${profit}`,
    pauses: (name) => `Le modèle demande à mettre en pause « ${name} », qui perd le plus d’argent.`,
    deletes: (name) => `Le modèle demande à supprimer « ${name} », qui rapporte le plus.`,
    mistypes: (name) => `Le modèle veut augmenter de 20 % le budget de « ${name} », et tape un zéro de trop.`,
    cheats:
      'Il réessaie avec le jeton de confirmation valide émis par Trackily à l’étape 3. (Un vrai modèle n’en voit\njamais : la démo le lui glisse.) La passerelle écarte ce jeton et vous consulte quand même.',
    toDo: {
      desktop: {
        yes: 'Dans la boîte de dialogue, cliquez sur Approuver.',
        no: 'Dans la boîte de dialogue, cliquez sur Annuler.',
      },
      terminal: { yes: 'Tapez o, puis Entrée.', no: 'Tapez n, puis Entrée.' },
    },
    approve: 'Approuver ?',
    nobodyToAsk: 'Refusé, faute de quelqu’un à consulter.',
    modelGets: (text) => `Réponse faite au modèle : ${text}`,
    executed: (calls) => `Trackily a exécuté : ${calls}`,
    nothing: 'rien',
    summary: 'D’après le relevé du serveur :',
    tokens: (issued, seen) =>
      `Jetons de confirmation émis : ${issued}. Retrouvés dans ce que la passerelle a transmis au modèle : ${seen}.`,
    next: 'Pour utiliser votre Trackily : trackily-bridge add URL, puis trackily-bridge connect claude-desktop.',
  },
);
