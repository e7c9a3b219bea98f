import { defineMessages } from '../language.ts';

export const homeMessages = defineMessages(
  {
    waiting: 'Waiting for you',
    show: 'Show the request',
    missed: 'Missed requests',
    review: 'Review',
    dismiss: 'Dismiss',
    grants: 'Allowed for now',
    grant: (app: string, until: string, limit?: number) =>
      `${app}, until ${until}${limit === undefined ? '' : `, changes of up to ${limit}\u00a0%`}`,
    end: 'End',
    today: 'Today’s changes',
    noChange: 'Nothing was changed today.',
    seeAll: 'See all',
    alerts: 'Recent alerts',
    trackers: 'Trackers',
    seeTracker: 'See why',
  },
  {
    waiting: 'En attente de votre réponse',
    show: 'Afficher la demande',
    missed: 'Demandes manquées',
    review: 'Examiner',
    dismiss: 'Ignorer',
    grants: 'Autorisations en cours',
    grant: (app, until, limit) =>
      `${app}, jusqu’à ${until}${limit === undefined ? '' : `, écarts de ${limit}\u00a0% au plus`}`,
    end: 'Mettre fin',
    today: 'Modifications du jour',
    noChange: 'Rien n’a été modifié aujourd’hui.',
    seeAll: 'Tout voir',
    alerts: 'Alertes récentes',
    trackers: 'Trackers',
    seeTracker: 'Voir pourquoi',
  },
);
