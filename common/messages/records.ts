import { defineMessages } from '../language.ts';

/** What a dialog says of the records that a call names. `record` is "campaign “FR Nutra”" or "campaign 99". */
export const recordMessages = defineMessages(
  {
    now: 'Now',
    lost: 'Lost with it',
    paused: 'paused',
    unchanged: 'unchanged',
    deletes: 'This deletes data. Trackily Bridge cannot bring it back.',
    missing: (record: string) => `${record} was not found on the tracker.`,
    multiplied: (label: string, factor: string) => `${label} is multiplied by ${factor}.`,
    zero: (label: string) => `${label} falls to zero.`,
    otherHost: (label: string, before: string, after: string) => `${label} moves from ${before} to ${after}.`,
    lostMacros: (label: string, macros: string) => `${label} loses ${macros}: tracking may break.`,
    losing: (record: string, figure: string) => `${record} is losing money (${figure}).`,
    losingAlone: (figure: string) => `Losing money (${figure}).`,
    changedMeanwhile: 'A value changed after you were asked. Nothing was done: check the new one.',
    changedSince: (label: string) => `${label} was changed again since. Undoing overwrites that too.`,
    undoUnchecked: 'The record could not be read: undoing may overwrite a later change.',
    notLookedUp: (record: string, reason: string) => `Could not look up ${record}: ${reason}.`,
    reasons: {
      notOffered: 'the tracker does not offer it',
      forbidden: 'the token may not read it',
      slow: 'the tracker did not answer in time',
      tooLarge: 'the answer was too large',
      tooMany: 'there are too many',
      failed: 'the tracker gave no usable answer',
    },
  },
  {
    now: 'Actuellement',
    lost: 'Ce qui sera perdu',
    paused: 'en pause',
    unchanged: 'inchangé',
    deletes: 'Des données seront effacées. Trackily Bridge ne pourra pas les rétablir.',
    missing: (record) => `${record} est introuvable sur le tracker.`,
    multiplied: (label, factor) => `${label}\u00a0: valeur multipliée par ${factor}.`,
    zero: (label) => `${label}\u00a0: tombe à zéro.`,
    otherHost: (label, before, after) => `${label}\u00a0: passe de ${before} à ${after}.`,
    lostMacros: (label, macros) => `${label}\u00a0: perd ${macros}, le suivi risque de casser.`,
    losing: (record, figure) => `${record} perd de l’argent (${figure}).`,
    losingAlone: (figure) => `En perte (${figure}).`,
    changedMeanwhile: 'Une valeur a changé entre-temps. Rien n’a été fait\u00a0: vérifiez la nouvelle.',
    changedSince: (label) =>
      `${label}\u00a0: la valeur a encore changé depuis. Revenir en arrière l’écrasera.`,
    undoUnchecked:
      'La fiche est illisible\u00a0: revenir en arrière peut écraser une modification plus récente.',
    notLookedUp: (record, reason) => `Impossible de consulter ${record}\u00a0: ${reason}.`,
    reasons: {
      notOffered: 'le tracker ne le propose pas',
      forbidden: 'le jeton n’a pas ce droit de lecture',
      slow: 'le tracker n’a pas répondu à temps',
      tooLarge: 'la réponse est trop volumineuse',
      tooMany: 'il y en a trop',
      failed: 'le tracker n’a pas donné de réponse lisible',
    },
  },
);
