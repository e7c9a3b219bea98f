import type { LostList } from '../app-state.ts';
import { defineMessages } from '../language.ts';

export const instanceMessages = defineMessages(
  {
    nameInvalid: (longest: number) => `A name has 1 to ${longest} characters, on one line.`,
    nameTaken: (name: string) =>
      `A tracker is already named ${name}: choose another name, or replace its token in Trackily Bridge.`,
    exists: (name: string) => `This tracker is already here, with the same token, as “${name}”.`,
    unknown: 'That tracker no longer exists.',
    demoHasNoToken: 'The demo has no address or token to change.',
    cancelled: 'The check was cancelled, and nothing was stored.',
    tokenUnreadable:
      'The token could not be read: unlock your keychain, or replace the token in Trackily Bridge.',
    headerUnreadable: (name: string) =>
      `The value of the header ${name} could not be read: unlock your keychain, or enter it again with “Edit the address” in Trackily Bridge.`,
    profileCopied: (original: string, hasHeaders: boolean) =>
      `This profile is a copy of ${original}, and the token in the keychain belongs to that one: use that folder, or enter the token again here with ${hasHeaders ? 'its headers, in “Edit the address”' : '“Replace the token”'}.`,
    listLost: ({ path, keptAt, savedNames }: LostList) =>
      `Your list of trackers is damaged or cannot be read, and is kept at ${keptAt}. Tokens, rules and history are untouched. ${
        savedNames.length > 0
          ? `Trackily Bridge’s window can restore its last good copy, which holds: ${savedNames.join(', ')}.`
          : `Quit Trackily Bridge, correct that file and save it as ${path}; or add your trackers again.`
      }`,
    nothingToRestore: 'There is no good copy of the list of trackers to restore.',
  },
  {
    nameInvalid: (longest) => `Un nom compte de 1 à ${longest} caractères, sur une seule ligne.`,
    nameTaken: (name) =>
      `Un tracker s’appelle déjà ${name} : choisissez un autre nom, ou remplacez son jeton dans Trackily Bridge.`,
    exists: (name) => `Ce tracker est déjà enregistré, avec le même jeton, sous le nom « ${name} ».`,
    unknown: 'Ce tracker n’existe plus.',
    demoHasNoToken: 'La démo n’a ni adresse ni jeton à modifier.',
    cancelled: 'La vérification a été annulée, et rien n’a été enregistré.',
    tokenUnreadable:
      'Le jeton n’a pas pu être lu : déverrouillez votre trousseau, ou remplacez le jeton dans Trackily Bridge.',
    headerUnreadable: (name) =>
      `La valeur de l’en-tête ${name} n’a pas pu être lue : déverrouillez votre trousseau, ou saisissez-la de nouveau avec « Modifier l’adresse » dans Trackily Bridge.`,
    profileCopied: (original, hasHeaders) =>
      `Ce profil est une copie de ${original}, auquel appartient le jeton du trousseau : utilisez ce dossier-là, ou saisissez de nouveau le jeton ici avec ${hasHeaders ? 'ses en-têtes, dans « Modifier l’adresse »' : '« Remplacer le jeton »'}.`,
    listLost: ({ path, keptAt, savedNames }) =>
      `Votre liste de trackers est endommagée ou illisible ; elle est conservée dans ${keptAt}. Les jetons, les règles et l’historique sont intacts. ${
        savedNames.length > 0
          ? `La fenêtre de Trackily Bridge peut restaurer sa dernière copie saine, qui contient : ${savedNames.join(', ')}.`
          : `Quittez Trackily Bridge, corrigez ce fichier et enregistrez-le sous ${path} ; ou ajoutez de nouveau vos trackers.`
      }`,
    nothingToRestore: 'Il n’y a aucune copie saine de la liste des trackers à restaurer.',
  },
);
