import { countEn, countFr, defineMessages } from '../language.ts';

export interface Noun {
  one: string;
  many: string;
}

/** "3 campaigns are losing". */
function saying(count: typeof countEn, one: string, many: string): (number: number, noun: Noun) => string {
  return (number, noun) => count(number, `${noun.one} ${one}`, `${noun.many} ${many}`);
}

/** What notifications, the window and the dialog all say of watches. */
export const watchMessages = defineMessages(
  {
    below: (limit: string) => `below ${limit}`,
    above: (limit: string) => `above ${limit}`,
    and: ' and ',
    paused: 'paused',
    every: (noun: Noun) => `Every ${noun.one}`,
    headlines: {
      losing: saying(countEn, 'is losing', 'are losing'),
      noConversion: saying(countEn, 'is spending with no conversion', 'are spending with no conversion'),
      winner: saying(countEn, 'is worth scaling', 'are worth scaling'),
      other: saying(countEn, 'meets your conditions', 'meet your conditions'),
    },
    matching: (count: number, total: number, noun: Noun) =>
      `${count.toLocaleString('en')} of ${countEn(total, noun.one, noun.many)}`,
    now: (matching: string) => `Now: ${matching}`,
    addWatch: 'Add a watch',
    question: 'Add this watch?',
    skipsPaused: 'paused ones left out',
    promise: (minutes: number) =>
      `It is checked every ${minutes} minutes while this computer is awake. It only reads and notifies.`,

    troubleTitle: (count: number) => (count === 1 ? 'a watch cannot see' : `${count} watches cannot see`),
    partialTitle: (count: number) =>
      count === 1 ? 'a watch cannot see everything' : `${count} watches cannot see everything`,
    lastSeen: (time: string) => `Last figures: ${time}.`,
    fieldGone: (label: string) =>
      `Trackily no longer gives a number for “${label}”. The watch resumes when it does.`,
    notANumber: 'Trackily gives no number for this field right now. Choose another field.',
    unknownField: (label: string) =>
      `Trackily gives no number for “${label}” right now. Choose another field.`,
    impossible: (label: string) =>
      `“${label}” can never be both above and below these limits. Change one of them.`,
    unclear: (label: string, text: string, first: string, second: string) =>
      `Trackily gives “${text}” for ${label}, which can mean ${first} or ${second}. Check this figure yourself.`,
    emptyResource: 'Trackily returned nothing for this resource. It may have been deleted.',
    readRefused: (detail: string) => `Trackily refused to give these figures: ${detail}`,
    noList: (noun: Noun) =>
      `Trackily offers no list of ${noun.many} that a watch may read. Check the token’s scopes, and your rules in Tools.`,
    notAList: (tool: string) => `The answer of ${tool} holds no list that Trackily Bridge can read.`,
    notAllowed: (tool: string) => `A watch may not call ${tool}. Check its rule in Tools.`,
    noAnswer: 'Trackily did not answer in time.',
    bridgePaused: 'Trackily Bridge is paused. This watch resumes when you resume it.',
    overLimit: (limit: number, noun: Noun) =>
      `The list is too long: only the first ${countEn(limit, noun.one, noun.many)} are watched.`,
    cut: (read: number, total: number, noun: Noun) =>
      `Trackily lists only ${read.toLocaleString('en')} of its ${countEn(total, noun.one, noun.many)}. The others are not watched.`,
    mayBeCut: (read: number, noun: Noun) =>
      `Trackily seems to stop its list at ${countEn(read, noun.one, noun.many)}. Any others are not watched.`,
    watchGone: 'This watch was removed meanwhile. Close this window and add it again.',
  },
  {
    below: (limit) => `en dessous de ${limit}`,
    above: (limit) => `au-dessus de ${limit}`,
    and: ' et ',
    paused: 'en pause',
    every: (noun) => `Chaque ${noun.one}`,
    headlines: {
      losing: saying(countFr, 'perd de l’argent', 'perdent de l’argent'),
      noConversion: saying(countFr, 'dépense sans convertir', 'dépensent sans convertir'),
      winner: saying(countFr, 'mérite plus de budget', 'méritent plus de budget'),
      other: saying(countFr, 'remplit vos conditions', 'remplissent vos conditions'),
    },
    matching: (count, total, noun) =>
      `${countFr(count, noun.one, noun.many)} sur ${total.toLocaleString('fr')}`,
    now: (matching) => `En ce moment : ${matching}`,
    addWatch: 'Ajouter une surveillance',
    question: 'Ajouter cette surveillance ?',
    skipsPaused: 'hors éléments en pause',
    promise: (minutes) =>
      `Elle est vérifiée toutes les ${minutes} minutes, hors veille de l’ordinateur. Elle ne fait que lire et vous prévenir.`,

    troubleTitle: (count) =>
      count === 1 ? 'surveillance interrompue' : `${count} surveillances interrompues`,
    partialTitle: (count) => (count === 1 ? 'surveillance incomplète' : `${count} surveillances incomplètes`),
    lastSeen: (time) => `Derniers chiffres : ${time}.`,
    fieldGone: (label) =>
      `Trackily ne donne plus de nombre pour « ${label} ». La surveillance reprendra dès qu’il en donnera un.`,
    notANumber: 'Trackily ne donne pas de nombre pour ce champ actuellement. Choisissez-en un autre.',
    unknownField: (label) =>
      `Trackily ne donne pas de nombre pour « ${label} » actuellement. Choisissez un autre champ.`,
    impossible: (label) =>
      `« ${label} » ne peut pas être à la fois au-dessus et en dessous de ces seuils. Modifiez l’un des deux.`,
    unclear: (label, text, first, second) =>
      `Trackily indique « ${text} » pour ${label}, ce qui peut valoir ${first} ou ${second}. Vérifiez ce chiffre vous-même.`,
    emptyResource: 'Trackily n’a rien renvoyé pour cet élément. Il a peut-être été supprimé.',
    readRefused: (detail) => `Trackily a refusé de donner ces chiffres : ${detail}`,
    noList: (noun) =>
      `Trackily ne propose aucune liste des ${noun.many} qu’une surveillance puisse lire. Vérifiez les droits du jeton, et vos règles dans Outils.`,
    notAList: (tool) => `La réponse de ${tool} ne contient aucune liste que Trackily Bridge sache lire.`,
    notAllowed: (tool) =>
      `Une surveillance n’a pas le droit d’appeler ${tool}. Vérifiez sa règle dans Outils.`,
    noAnswer: 'Trackily n’a pas répondu à temps.',
    bridgePaused: 'Trackily Bridge est suspendu. Cette surveillance reprendra quand vous le réactiverez.',
    overLimit: (limit, noun) =>
      `La liste est trop longue : la surveillance s’arrête à ${countFr(limit, noun.one, noun.many)}.`,
    cut: (read, total, noun) =>
      `Trackily ne liste que ${countFr(read, noun.one, noun.many)} sur ${total.toLocaleString('fr')}. Le reste n’est pas surveillé.`,
    mayBeCut: (read, noun) =>
      `Trackily semble arrêter sa liste à ${countFr(read, noun.one, noun.many)}. S’il y en a davantage, le reste n’est pas surveillé.`,
    watchGone:
      'Cette surveillance a été supprimée entre-temps. Fermez cette fenêtre et ajoutez-la de nouveau.',
  },
);
