import { defineMessages } from '../language.ts';

export const keychainMessages = defineMessages(
  {
    'keychain-missing':
      'This computer has no keychain to keep the token in: install GNOME Keyring (packages gnome-keyring and libsecret) or KWallet, then log in again.',
    'keychain-blocked':
      'The part of Trackily Bridge that reads the keychain could not be loaded. Security software may have blocked it: allow it, or install the app again.',
    'keychain-locked': 'The keychain is locked or refused access: unlock it, then try again.',
  },
  {
    'keychain-missing':
      'Cet ordinateur n’a pas de trousseau où conserver le jeton : installez GNOME Keyring (paquets gnome-keyring et libsecret) ou KWallet, puis rouvrez votre session.',
    'keychain-blocked':
      'Le composant de Trackily Bridge qui lit le trousseau n’a pas pu être chargé. Un logiciel de sécurité l’a peut-être bloqué : autorisez-le, ou réinstallez l’application.',
    'keychain-locked': 'Le trousseau est verrouillé ou a refusé l’accès : déverrouillez-le, puis réessayez.',
  },
);
