import { defineMessages } from '../language.ts';

export const fileMessages = defineMessages(
  {
    notSaved: (path: string, cause: string) =>
      `The change was not saved, because ${path} could not be written (${cause}). Check the disk’s free space and the file’s permissions.`,
    notOverwritten: (path: string, cause: string) =>
      `The change was not saved, because ${path} could not be read (${cause}) and must not be overwritten. Check its permissions, then restart Trackily Bridge.`,
    exportFailed: (path: string, cause: string) =>
      `${path} could not be written (${cause}). Close it if it is open in another program, or choose another folder.`,
  },
  {
    notSaved: (path, cause) =>
      `La modification n’a pas été enregistrée : impossible d’écrire ${path} (${cause}). Vérifiez l’espace disque et les droits du fichier.`,
    notOverwritten: (path, cause) =>
      `La modification n’a pas été enregistrée : ${path} est illisible (${cause}) et ne doit pas être écrasé. Vérifiez ses droits, puis relancez Trackily Bridge.`,
    exportFailed: (path, cause) =>
      `Impossible d’écrire ${path} (${cause}). Fermez ce fichier s’il est ouvert dans un autre programme, ou choisissez un autre dossier.`,
  },
);
