import type { OldToken } from '../hosts.ts';
import { defineMessages } from '../language.ts';

export const configMessages = defineMessages(
  {
    invalid: (path: string, line: number, hint: string) =>
      `${path} is not valid JSON at line ${line}, so it was left as it is. ${hint}`,
    hints: {
      syntax: 'Look for a missing or extra comma, quote or brace there or just above, then try again.',
      space:
        'That line holds an invisible character, such as a non-breaking space. Retype its spaces, then try again.',
      fence: 'Remove the lines that start with ```, which were pasted with the text, then try again.',
      word: 'A word there has no double quotes (") around it. Add them, then try again.',
      quotes: 'Use straight double quotes (") there, then try again.',
      backslash: 'Check the commas and write each backslash twice (C:\\\\Users), then try again.',
    },
    comment: (path: string, line: number, host: string) =>
      `${path} has a comment at line ${line}, and ${host} accepts none. The file was left as it is. Remove the comment, then try again.`,
    trailingComma: (path: string, line: number, host: string) =>
      `${path} has a trailing comma at line ${line}, which ${host} does not accept. The file was left as it is. Remove that comma, then try again.`,
    duplicate: (path: string, line: number, name: string) =>
      `${path} lists “${name}” a second time at line ${line}, so it was left as it is. Remove one of the two, then try again.`,
    notUtf8: (path: string) =>
      `${path} is not saved as UTF-8, so it was left as it is. Open it in a text editor, save it with the UTF-8 encoding, then try again.`,
    notAnObject: (path: string) =>
      `${path} should start with { and end with }, so it was left as it is. Correct or empty it, then try again.`,
    badSection: (path: string, section: string) =>
      `In ${path}, “${section}” should list servers between { and }. The file was left as it is. Correct it, then try again.`,
    unreadable: (path: string, cause: string) =>
      `${path} cannot be read (${cause}). Check that it is a file that your account may open, then try again.`,
    unwritable: (path: string, cause: string) =>
      `${path} cannot be changed (${cause}). Check that neither it nor its folder is read-only and that the disk is not full, then try again.`,
    changedSincePreview: (path: string) =>
      `${path} has changed since the preview, so it was left as it is. Look at the preview again.`,
    keepsChanging: (path: string) =>
      `Another program keeps changing ${path}, so it was left as it is. Quit that program, then try again.`,
    taken: (host: string, name: string, path: string) =>
      `${host} already has another server named “${name}”, which was left as it is. Give the tracker another name, or remove that server from ${path}.`,
    takenByClearText: (host: string, name: string, url: string) =>
      `${host} already has an entry named “${name}”, which reaches ${url} with a token in clear text and no approvals. Connecting replaces it for good: only this tracker’s own token is kept.`,
    oldToken: ({ inKeychain, remainsIn }: OldToken) =>
      `${inKeychain === undefined ? 'The old entry is gone.' : inKeychain ? 'The token is now in the keychain, and the old entry is gone.' : 'The old entry is gone, and its token was not kept: revoke it in Trackily if nothing else uses it.'}${
        remainsIn.length > 0
          ? ` Its token or one of its header values can still be read in ${remainsIn.map(({ path, line }) => `${path} (line ${line})`).join(', ')}: remove it there too.`
          : ''
      }`,
    otherProfiles: (host: string) =>
      `Only the Default profile of ${host} is connected: Trackily Bridge cannot tell which of your other profiles you use. For one of those, add the settings shown under “Another app” to that profile’s MCP servers.`,
    noClearText: (path: string, name: string) =>
      `${path} has no Trackily entry named “${name}” with a token in clear text. Add the tracker with its address and token instead.`,
    nothingToUndo: (host: string) => `There is no change to undo in ${host}.`,
    launcherNotCopied: (folder: string, cause: string) =>
      `The launcher could not be copied to ${folder} (${cause}). Check that the disk is not full and that you may write there; otherwise, reinstall Trackily Bridge.`,
  },
  {
    invalid: (path, line, hint) =>
      `${path} contient une erreur de JSON à la ligne ${line} et n’a pas été modifié. ${hint}`,
    hints: {
      syntax:
        'Cherchez une virgule, un guillemet ou une accolade en trop ou en moins à cet endroit ou juste au-dessus, puis réessayez.',
      space:
        'Cette ligne contient un caractère invisible, comme une espace insécable. Retapez ses espaces, puis réessayez.',
      fence: 'Supprimez les lignes qui commencent par ```, collées avec le texte, puis réessayez.',
      word: 'Un mot n’y est pas entouré de guillemets droits ("). Ajoutez-les, puis réessayez.',
      quotes: 'Utilisez des guillemets droits (") à cet endroit, puis réessayez.',
      backslash:
        'Vérifiez les virgules et doublez chaque barre oblique inverse (C:\\\\Users), puis réessayez.',
    },
    comment: (path, line, host) =>
      `${path} contient un commentaire à la ligne ${line}, ce que ${host} n’accepte pas. Le fichier n’a pas été modifié. Supprimez le commentaire, puis réessayez.`,
    trailingComma: (path, line, host) =>
      `${path} contient une virgule en trop à la ligne ${line}, ce que ${host} n’accepte pas. Le fichier n’a pas été modifié. Supprimez cette virgule, puis réessayez.`,
    duplicate: (path, line, name) =>
      `${path} déclare « ${name} » une seconde fois à la ligne ${line} et n’a pas été modifié. Supprimez l’une des deux entrées, puis réessayez.`,
    notUtf8: (path) =>
      `${path} n’est pas enregistré en UTF-8 et n’a pas été modifié. Ouvrez-le dans un éditeur de texte, enregistrez-le avec l’encodage UTF-8, puis réessayez.`,
    notAnObject: (path) =>
      `${path} devrait commencer par { et finir par }. Il n’a pas été modifié. Corrigez-le ou videz-le, puis réessayez.`,
    badSection: (path, section) =>
      `Dans ${path}, « ${section} » devrait lister les serveurs entre { et }. Le fichier n’a pas été modifié. Corrigez-le, puis réessayez.`,
    unreadable: (path, cause) =>
      `Impossible de lire ${path} (${cause}). Vérifiez qu’il s’agit d’un fichier auquel votre compte a accès, puis réessayez.`,
    unwritable: (path, cause) =>
      `Impossible de modifier ${path} (${cause}). Vérifiez que ni le fichier ni son dossier ne sont en lecture seule et que le disque n’est pas plein, puis réessayez.`,
    changedSincePreview: (path) =>
      `${path} a changé depuis l’aperçu et n’a pas été modifié. Consultez de nouveau l’aperçu.`,
    keepsChanging: (path) =>
      `Un autre programme ne cesse de réécrire ${path}, qui n’a donc pas été modifié. Quittez ce programme, puis réessayez.`,
    taken: (host, name, path) =>
      `${host} a déjà un autre serveur nommé « ${name} », qui n’a pas été modifié. Donnez un autre nom au tracker, ou retirez ce serveur de ${path}.`,
    takenByClearText: (host, name, url) =>
      `${host} a déjà une entrée nommée « ${name} », qui accède à ${url} avec un jeton en clair et sans approbation. La connexion la remplace définitivement : seul le jeton de ce tracker est conservé.`,
    oldToken: ({ inKeychain, remainsIn }) =>
      `${inKeychain === undefined ? 'L’ancienne entrée a été retirée.' : inKeychain ? 'Le jeton est maintenant dans le trousseau, et l’ancienne entrée a été retirée.' : 'L’ancienne entrée a été retirée, et son jeton n’a pas été conservé : révoquez-le dans Trackily si rien d’autre ne l’utilise.'}${
        remainsIn.length > 0
          ? ` Son jeton ou la valeur d’un de ses en-têtes reste lisible dans ${remainsIn.map(({ path, line }) => `${path} (ligne ${line})`).join(', ')} : retirez-le aussi de là.`
          : ''
      }`,
    otherProfiles: (host) =>
      `Seul le profil par défaut de ${host} est connecté : Trackily Bridge ne peut pas savoir lequel de vos autres profils vous utilisez. Pour l’un d’eux, ajoutez à ses serveurs MCP les réglages indiqués sous « Autre application ».`,
    noClearText: (path, name) =>
      `${path} ne contient aucune entrée Trackily nommée « ${name} » avec un jeton en clair. Ajoutez plutôt le tracker avec son adresse et son jeton.`,
    nothingToUndo: (host) => `Il n’y a aucune modification à annuler dans ${host}.`,
    launcherNotCopied: (folder, cause) =>
      `Impossible de copier le lanceur dans ${folder} (${cause}). Vérifiez que le disque n’est pas plein et que vous pouvez écrire dans ce dossier ; sinon, réinstallez Trackily Bridge.`,
  },
);
