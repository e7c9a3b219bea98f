import { defineMessages } from '../language.ts';

/** What can go wrong between the bridge and an instance. Each sentence names the cause, and the fix if there is one. */
export const connectionMessages = defineMessages(
  {
    addressInvalid:
      'That is not a web address: type the one you open Trackily at, such as tracker.example.com.',
    addressHasLogin:
      'Remove the user name and password from the address: the bridge signs in with the token alone.',
    tokenMissing: 'The token is missing: copy it from the Autopilot page of your Trackily admin.',
    tokenInvalid:
      'The token holds a space or an unusual character: copy it again, whole, from the Autopilot page of your Trackily admin.',
    addressNotFound: (host: string) =>
      `No server is named ${host}: check the address and your internet connection.`,
    connectionFailed: (host: string, cause: string) =>
      `Could not connect to ${host} (${cause}): check the address and that Trackily is running.`,
    notHttps: (host: string) =>
      `${host} does not speak HTTPS: use its HTTPS address, or type http:// if it is on your private network.`,
    certificateUntrusted: (host: string, cause: string) =>
      `The certificate of ${host} is not trusted (${cause}): install a valid one, or pin this one after checking its fingerprint.`,
    certificateUnsigned: (host: string) =>
      `The certificate of ${host} is not trusted, because no authority that this computer knows has signed it: install a valid one, or pin this one after checking its fingerprint.`,
    certificateMisnamed: (host: string) =>
      `The certificate of ${host} was made for another name: use the address that it names, or pin it after checking its fingerprint.`,
    certificateExpired: (host: string) =>
      `The certificate of ${host} has expired: renew it, or check this computer's date.`,
    certificateChanged: (host: string) =>
      `The certificate of ${host} is not the one you pinned: if you changed it, replace the token in Trackily Bridge to pin the new one.`,
    httpPublic: (host: string) =>
      `Plain HTTP would show your token to the internet on its way to ${host}: use an https:// address.`,
    httpNeedsConsent: (host: string) =>
      `${host} is on a private network and plain HTTP shows your token to that network: confirm that you accept this, or use https://.`,
    proxyFailed: (proxy: string, cause: string) =>
      `The system proxy ${proxy} did not let the connection through (${cause}): check your proxy settings.`,
    proxyIsSocks: (proxy: string, host: string) =>
      `The system proxy ${proxy} is a SOCKS proxy, which Trackily Bridge cannot use: in your proxy settings, choose an HTTP proxy or add ${host} to the exceptions.`,
    redirected: (host: string, target: string) =>
      `${host} redirects to ${target}, and the token is never sent on: add the instance with its final address.`,
    tokenRejected: (host: string) =>
      `${host} rejected the token: create one on the Autopilot page of your Trackily admin and enter it in Trackily Bridge.`,
    tokenUnreadable:
      'The token could not be read: unlock your keychain, or replace the token in Trackily Bridge.',
    forbidden: (host: string, detail: string) =>
      `${host} refused this request (${detail}): check the token's scopes and any firewall in front of Trackily.`,
    rateLimited: (host: string, seconds: number) =>
      `${host} is receiving too many requests: wait ${seconds > 1 ? `${seconds} seconds` : 'a moment'}.`,
    serverError: (host: string, status: number) => `${host} answered with a server error (HTTP ${status}).`,
    notTrackily: (host: string, status: number) =>
      `${host} answered (HTTP ${status}), but not as an MCP server: check that this is your Trackily's address.`,
    requestTooLarge: (host: string) => `${host} refused the request as too large (HTTP 413).`,
    handshakeRefused: (host: string, detail: string) =>
      `${host} refused to open an MCP connection (${detail}): check that Trackily and Trackily Bridge are up to date.`,
    listRefused: (host: string, detail: string) => `${host} did not give what was asked for (${detail}).`,
    noAnswer: (host: string) => `${host} took the request but gave no answer that could be read.`,
    answerTooLarge: (host: string, mebibytes: number, millions: number, levels: number) =>
      `The answer from ${host} is too large to read: the limits are ${mebibytes} MiB, ${millions} million values and ${levels} levels of nesting.`,
    connectionLost: (host: string) => `The connection to ${host} broke before the answer came.`,
    demoFailed: 'The demo could not be started: reinstall Trackily Bridge.',
    silent: (host: string) => `${host} did not answer in time.`,
  },
  {
    addressInvalid:
      'Ce n’est pas une adresse web : saisissez celle où vous ouvrez Trackily, par exemple tracker.example.com.',
    addressHasLogin:
      'Retirez l’identifiant et le mot de passe de l’adresse : la passerelle se connecte avec le jeton seul.',
    tokenMissing: 'Il manque le jeton : copiez-le depuis la page Autopilot de votre administration Trackily.',
    tokenInvalid:
      'Le jeton contient un espace ou un caractère inhabituel : recopiez-le en entier depuis la page Autopilot de votre administration Trackily.',
    addressNotFound: (host) =>
      `Aucun serveur ne s’appelle ${host} : vérifiez l’adresse et votre connexion internet.`,
    connectionFailed: (host, cause) =>
      `Connexion à ${host} impossible (${cause}) : vérifiez l’adresse et que Trackily est démarré.`,
    notHttps: (host) =>
      `${host} ne parle pas HTTPS : utilisez son adresse HTTPS, ou saisissez http:// s’il est sur votre réseau privé.`,
    certificateUntrusted: (host, cause) =>
      `Le certificat de ${host} n’est pas reconnu (${cause}) : installez-en un valide, ou épinglez celui-ci après avoir vérifié son empreinte.`,
    certificateUnsigned: (host) =>
      `Le certificat de ${host} n’est pas reconnu, car aucune autorité connue de cet ordinateur ne l’a signé : installez-en un valide, ou épinglez celui-ci après avoir vérifié son empreinte.`,
    certificateMisnamed: (host) =>
      `Le certificat de ${host} a été émis pour un autre nom : utilisez l’adresse qu’il indique, ou épinglez-le après avoir vérifié son empreinte.`,
    certificateExpired: (host) =>
      `Le certificat de ${host} a expiré : renouvelez-le, ou vérifiez la date de cet ordinateur.`,
    certificateChanged: (host) =>
      `Le certificat de ${host} n’est pas celui que vous avez épinglé : si vous l’avez changé, remplacez le jeton dans Trackily Bridge pour épingler le nouveau.`,
    httpPublic: (host) =>
      `En HTTP simple, votre jeton serait visible sur internet jusqu’à ${host} : utilisez une adresse en https://.`,
    httpNeedsConsent: (host) =>
      `${host} est sur un réseau privé et le HTTP simple y rend votre jeton visible : confirmez que vous l’acceptez, ou utilisez https://.`,
    proxyFailed: (proxy, cause) =>
      `Le proxy du système ${proxy} n’a pas laissé passer la connexion (${cause}) : vérifiez vos réglages de proxy.`,
    proxyIsSocks: (proxy, host) =>
      `Le proxy du système ${proxy} est un proxy SOCKS, que Trackily Bridge ne sait pas utiliser : dans vos réglages de proxy, choisissez un proxy HTTP ou ajoutez ${host} aux exceptions.`,
    redirected: (host, target) =>
      `${host} redirige vers ${target}, et le jeton n’est jamais transmis ailleurs : ajoutez l’instance avec son adresse finale.`,
    tokenRejected: (host) =>
      `${host} a refusé le jeton : créez-en un sur la page Autopilot de votre administration Trackily et saisissez-le dans Trackily Bridge.`,
    tokenUnreadable:
      'Le jeton n’a pas pu être lu : déverrouillez votre trousseau, ou remplacez le jeton dans Trackily Bridge.',
    forbidden: (host, detail) =>
      `${host} a refusé cette requête (${detail}) : vérifiez les droits du jeton et tout pare-feu placé devant Trackily.`,
    rateLimited: (host, seconds) =>
      `${host} reçoit trop de requêtes : patientez ${seconds > 1 ? `${seconds} secondes` : 'un instant'}.`,
    serverError: (host, status) => `${host} a répondu par une erreur de serveur (HTTP ${status}).`,
    notTrackily: (host, status) =>
      `${host} a répondu (HTTP ${status}), mais pas comme un serveur MCP : vérifiez que c’est bien l’adresse de votre Trackily.`,
    requestTooLarge: (host) => `${host} a refusé la requête, trop volumineuse (HTTP 413).`,
    handshakeRefused: (host, detail) =>
      `${host} a refusé d’ouvrir une connexion MCP (${detail}) : vérifiez que Trackily et Trackily Bridge sont à jour.`,
    listRefused: (host, detail) => `${host} n’a pas fourni ce qui était demandé (${detail}).`,
    noAnswer: (host) => `${host} a reçu la requête mais n’a donné aucune réponse lisible.`,
    answerTooLarge: (host, mebibytes, millions, levels) =>
      `La réponse de ${host} est trop volumineuse : les limites sont de ${mebibytes} Mio, ${millions} millions de valeurs et ${levels} niveaux d’imbrication.`,
    connectionLost: (host) => `La connexion à ${host} a été coupée avant la réponse.`,
    demoFailed: 'La démo n’a pas pu démarrer : réinstallez Trackily Bridge.',
    silent: (host) => `${host} n’a pas répondu à temps.`,
  },
);
