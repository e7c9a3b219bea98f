import { defineMessages } from '../language.ts';

/** What can go wrong between the bridge and a tracker. Each sentence names the cause, and the fix if there is one. */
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
    localNetworkRefused: (host: string, cause: string) =>
      `Could not reach ${host} (${cause}). If it is on your network, allow Trackily Bridge in System Settings, Privacy & Security, Local Network.`,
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
    proxyNotHttp: (proxy: string, host: string) =>
      `The system proxy ${proxy} does not answer as an HTTP proxy, and is most likely a SOCKS proxy, which Trackily Bridge cannot use: in your proxy settings, choose an HTTP proxy or add ${host} to the exceptions.`,
    redirected: (host: string, target: string) =>
      `${host} redirects to ${target}, and the token is never sent on: if that is your tracker, enter that address instead.`,
    signInPage: (host: string, target: string) =>
      `${host} redirects to a sign-in page (${target}): add the extra headers that it expects. Cloudflare Access expects CF-Access-Client-Id and CF-Access-Client-Secret, from a service token.`,
    cloudflareAccess: (host: string) =>
      `Cloudflare Access refused the request to ${host}: add or correct the extra headers CF-Access-Client-Id and CF-Access-Client-Secret, from a service token that its policy allows.`,
    passwordRequired: (host: string) =>
      `${host} asks for a user name and password (Basic auth) in front of Trackily, and they cannot be sent beside the token: in your web server, exempt the MCP address from that password.`,
    clientCertificate: (host: string) =>
      `${host} demands a client certificate, which Trackily Bridge cannot present: in your web server, exempt the MCP address, or protect it with an extra header instead.`,
    clientCertificateLikely: (host: string) =>
      `${host} refused the encrypted connection, most likely because it demands a client certificate, which Trackily Bridge cannot present: check your web server’s TLS settings.`,
    headerNameInvalid:
      'A header’s name has only letters, digits and hyphens, as in CF-Access-Client-Id. Its value is entered separately.',
    headerReserved: (name: string) => `Trackily Bridge sets the header ${name} itself: remove it.`,
    headerTwice: (name: string) => `The header ${name} is given twice: remove one.`,
    headerValueMissing: (name: string) => `The header ${name} has no value: enter one, or remove the header.`,
    headerValueInvalid: (name: string) =>
      `The value of the header ${name} holds a line break or an unusual character: copy it again.`,
    forbidden: (host: string, detail: string) =>
      `${host} refused this request (${detail}): check the token's scopes, and whether a firewall in front of Trackily expects an extra header.`,
    serverError: (host: string, detail: string) => `${host} answered with a server error (${detail}).`,
    versionUnknown: (host: string, version: string) =>
      `${host} speaks a version of MCP that Trackily Bridge does not know (${version}): check that Trackily and Trackily Bridge are up to date.`,
    tokenRejected: (host: string) =>
      `${host} rejected the token: create one on the Autopilot page of your Trackily admin and enter it in Trackily Bridge.`,
    rateLimited: (host: string, seconds: number) =>
      `${host} is receiving too many requests: wait ${seconds > 1 ? `${seconds} seconds` : 'a moment'}.`,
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
    localNetworkRefused: (host, cause) =>
      `${host} est injoignable (${cause}). S’il est sur votre réseau, autorisez Trackily Bridge dans Réglages Système, Confidentialité et sécurité, Réseau local.`,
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
    proxyNotHttp: (proxy, host) =>
      `Le proxy du système ${proxy} ne répond pas comme un proxy HTTP ; c’est sans doute un proxy SOCKS, que Trackily Bridge ne sait pas utiliser : dans vos réglages de proxy, choisissez un proxy HTTP ou ajoutez ${host} aux exceptions.`,
    redirected: (host, target) =>
      `${host} redirige vers ${target}, et le jeton n’est jamais transmis ailleurs : si c’est bien votre tracker, saisissez plutôt cette adresse.`,
    signInPage: (host, target) =>
      `${host} redirige vers une page de connexion (${target}) : ajoutez les en-têtes supplémentaires qu’elle attend. Cloudflare Access attend CF-Access-Client-Id et CF-Access-Client-Secret, issus d’un jeton de service.`,
    cloudflareAccess: (host) =>
      `Cloudflare Access a refusé la requête vers ${host} : ajoutez ou corrigez les en-têtes supplémentaires CF-Access-Client-Id et CF-Access-Client-Secret, issus d’un jeton de service que sa règle autorise.`,
    passwordRequired: (host) =>
      `${host} demande un identifiant et un mot de passe (authentification Basic) devant Trackily, et ils ne peuvent pas accompagner le jeton : dans votre serveur web, dispensez l’adresse MCP de ce mot de passe.`,
    clientCertificate: (host) =>
      `${host} exige un certificat client, que Trackily Bridge ne peut pas présenter : dans votre serveur web, dispensez-en l’adresse MCP, ou protégez-la plutôt par un en-tête supplémentaire.`,
    clientCertificateLikely: (host) =>
      `${host} a refusé la connexion chiffrée, sans doute parce qu’il exige un certificat client, que Trackily Bridge ne peut pas présenter : vérifiez les réglages TLS de votre serveur web.`,
    headerNameInvalid:
      'Le nom d’un en-tête ne contient que des lettres, des chiffres et des tirets, comme CF-Access-Client-Id. Sa valeur se saisit à part.',
    headerReserved: (name) => `Trackily Bridge remplit lui-même l’en-tête ${name} : retirez-le.`,
    headerTwice: (name) => `L’en-tête ${name} figure deux fois : retirez-en un.`,
    headerValueMissing: (name) => `L’en-tête ${name} n’a pas de valeur : saisissez-la, ou retirez l’en-tête.`,
    headerValueInvalid: (name) =>
      `La valeur de l’en-tête ${name} contient un saut de ligne ou un caractère inhabituel : recopiez-la.`,
    forbidden: (host, detail) =>
      `${host} a refusé cette requête (${detail}) : vérifiez les droits du jeton, et si un pare-feu placé devant Trackily attend un en-tête supplémentaire.`,
    serverError: (host, detail) => `${host} a répondu par une erreur de serveur (${detail}).`,
    versionUnknown: (host, version) =>
      `${host} parle une version de MCP que Trackily Bridge ne connaît pas (${version}) : vérifiez que Trackily et Trackily Bridge sont à jour.`,
    tokenRejected: (host) =>
      `${host} a refusé le jeton : créez-en un sur la page Autopilot de votre administration Trackily et saisissez-le dans Trackily Bridge.`,
    rateLimited: (host, seconds) =>
      `${host} reçoit trop de requêtes : patientez ${seconds > 1 ? `${seconds} secondes` : 'un instant'}.`,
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
