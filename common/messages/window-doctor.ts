import { defineMessages } from '../language.ts';

export const doctorScreenMessages = defineMessages(
  {
    intro: 'Checks each link between your AI apps and Trackily. The report holds no secret.',
    running: 'Checking…',
    again: 'Check again',
    copy: 'Copy the report',
    code: 'Code:',
    statuses: { ok: 'OK', fault: 'To fix', skipped: 'Skipped' },
  },
  {
    intro:
      'Vérifie chaque maillon entre vos applications d’IA et Trackily. Le rapport ne contient aucun secret.',
    running: 'Vérification…',
    again: 'Revérifier',
    copy: 'Copier le rapport',
    code: 'Code :',
    statuses: { ok: 'OK', fault: 'À corriger', skipped: 'Non vérifié' },
  },
);
