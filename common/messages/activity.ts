import { defineMessages } from '../language.ts';

export const activityMessages = defineMessages(
  {
    exportFailed: (path: string, cause: string) =>
      `${path} could not be written (${cause}). Close it if it is open in another program, or choose another folder.`,
  },
  {
    exportFailed: (path, cause) =>
      `Impossible d’écrire ${path} (${cause}). Fermez ce fichier s’il est ouvert dans un autre programme, ou choisissez un autre dossier.`,
  },
);
