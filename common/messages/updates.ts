import { defineMessages } from '../language.ts';

export const updateMessages = defineMessages(
  {
    title: 'Trackily Bridge update',
    available: (version: string) => `Version ${version} is available`,
    downloading: 'Downloading. Trackily Bridge restarts once no request is open.',
    failed: (cause: string) => `The update was not installed (${cause}). This version keeps running.`,
  },
  {
    title: 'Mise à jour de Trackily Bridge',
    available: (version) => `La version ${version} est disponible`,
    downloading: 'Téléchargement. Trackily Bridge redémarrera dès qu’aucune demande ne sera en cours.',
    failed: (cause) =>
      `La mise à jour n’a pas été installée (${cause}). Cette version continue de fonctionner.`,
  },
);
