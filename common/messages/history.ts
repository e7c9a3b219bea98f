import type { CallOutcome, Decision } from '../activity.ts';
import { countEn, countFr, defineMessages } from '../language.ts';

export type UndoStatus = 'restored' | 'already' | 'different' | 'unverified' | 'notDone' | 'impossible';

/** How a change, an undo and a reviewed request are told. */
export const historyMessages = defineMessages(
  {
    decisions: {
      unasked: 'not asked',
      approved: 'approved',
      declined: 'declined',
      expired: 'no answer',
      blocked: 'blocked',
      cancelled: 'cancelled',
    } satisfies Record<Decision, string>,
    outcomes: {
      ok: 'Done',
      error: 'Failed',
      running: 'Running',
      waiting: 'Waiting for you',
      'dry-run': 'Dry run',
      cancelled: 'Cancelled',
      declined: 'Declined',
      expired: 'Expired',
      blocked: 'Blocked',
      unreachable: 'Unreachable',
      'token-rejected': 'Token rejected',
      forbidden: 'Not permitted',
      'rate-limited': 'Too many calls',
      'app-not-running': 'Bridge stopped',
      'keychain-locked': 'Keychain locked',
      'outcome-unknown': 'May have run',
    } satisfies Record<CallOutcome, string>,
    undone: 'Undone',
    undo: {
      restored: (record: string, count: number) =>
        `${record} ${count === 1 ? 'is back as it was' : 'are back as they were'}.`,
      already: (record: string) => `The earlier values are already in place for ${record}.`,
      different: (record: string) => `The undo ran, but ${record} is not back as it was.`,
      unverified: (record: string) => `The undo was sent, but ${record} could not be read to check it.`,
      notDone: (record: string) => `Nothing was undone for ${record}.`,
      impossible: (record: string) => `No tool of this tracker can put ${record} back.`,
    } as Record<UndoStatus, (record: string, count: number) => string>,
    earlier: (values: string) => `Earlier values: ${values}`,
    nothingToUndo: 'This change has no earlier values to put back.',
    deleted: 'A deletion cannot be undone. Activity keeps the record as it was.',
    notKept: 'The rest was not undone, since its earlier values are not known. Check it in Trackily.',
    unknownChange: 'No change has this id on this tracker.',
    reviewed: (done: number, total: number) =>
      total === 1
        ? done === 1
          ? 'Done.'
          : 'Nothing was done.'
        : `${done} of ${countEn(total, 'action', 'actions')} done.`,
    reviewUnknown: 'It may have run. Check in Trackily before you try again.',
  },
  {
    decisions: {
      unasked: 'sans demande',
      approved: 'approuvé',
      declined: 'refusé',
      expired: 'sans réponse',
      blocked: 'bloqué',
      cancelled: 'abandonné',
    },
    outcomes: {
      ok: 'Effectué',
      error: 'Échec',
      running: 'En cours',
      waiting: 'En attente',
      'dry-run': 'Simulation',
      cancelled: 'Abandonné',
      declined: 'Refusé',
      expired: 'Expiré',
      blocked: 'Bloqué',
      unreachable: 'Injoignable',
      'token-rejected': 'Jeton refusé',
      forbidden: 'Non autorisé',
      'rate-limited': 'Trop d’appels',
      'app-not-running': 'Bridge arrêté',
      'keychain-locked': 'Trousseau verrouillé',
      'outcome-unknown': 'Peut-être exécuté',
    },
    undone: 'Rétabli',
    undo: {
      restored: (record) => `Valeurs d’avant rétablies pour ${record}.`,
      already: (record) => `Les valeurs d’avant sont déjà en place pour ${record}.`,
      different: (record) =>
        `Le retour en arrière a été exécuté, mais les valeurs d’avant ne sont pas revenues pour ${record}.`,
      unverified: (record) =>
        `Le retour en arrière a été envoyé, mais il est impossible de relire ${record} pour le vérifier.`,
      notDone: (record) => `Rien n’a été rétabli pour ${record}.`,
      impossible: (record) => `Aucun outil de ce tracker ne peut rétablir ${record}.`,
    },
    earlier: (values) => `Valeurs d’avant\u00a0: ${values}`,
    nothingToUndo: 'Cette modification n’a pas de valeurs d’avant à rétablir.',
    deleted: 'Une suppression est définitive. Activité conserve la fiche telle qu’elle était.',
    notKept: 'Le reste n’a pas été rétabli, car ses valeurs d’avant sont inconnues. Vérifiez dans Trackily.',
    unknownChange: 'Aucune modification ne porte cet identifiant sur ce tracker.',
    reviewed: (done, total) =>
      total === 1
        ? done === 1
          ? 'C’est fait.'
          : 'Rien n’a été fait.'
        : `${countFr(done, 'action effectuée', 'actions effectuées')} sur ${total}.`,
    reviewUnknown: 'Peut-être exécuté. Vérifiez dans Trackily avant de réessayer.',
  },
);
