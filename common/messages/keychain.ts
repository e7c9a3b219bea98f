import { defineMessages } from '../language.ts';

export const keychainMessages = defineMessages(
  {
    'keychain-missing':
      'This computer has no keychain to keep the token in: install GNOME Keyring (packages gnome-keyring and libsecret) or KWallet, then log in again.',
    'keychain-locked': 'The keychain is locked or refused access: unlock it, then try again.',
  },
  {
    'keychain-missing':
      'Cet ordinateur n’a pas de trousseau où conserver le jeton : installez GNOME Keyring (paquets gnome-keyring et libsecret) ou KWallet, puis rouvrez votre session.',
    'keychain-locked': 'Le trousseau est verrouillé ou a refusé l’accès : déverrouillez-le, puis réessayez.',
  },
);
