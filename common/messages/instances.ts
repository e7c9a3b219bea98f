import { defineMessages } from '../language.ts';

export const instanceMessages = defineMessages(
  {
    nameInvalid:
      'A name has 1 to 40 letters without accents, digits, hyphens or underscores, because AI apps put it in tool names.',
    nameTaken: (name: string) =>
      `An instance is already named ${name}: choose another name, or replace its token in Trackily Bridge.`,
    unknown: 'That instance no longer exists.',
    demoHasNoToken: 'The demo has no token to replace.',
  },
  {
    nameInvalid:
      'Un nom compte de 1 à 40 lettres sans accent, chiffres, tirets ou tirets bas, car les applications d’IA l’insèrent dans le nom des outils.',
    nameTaken: (name) =>
      `Une instance s’appelle déjà ${name} : choisissez un autre nom, ou remplacez son jeton dans Trackily Bridge.`,
    unknown: 'Cette instance n’existe plus.',
    demoHasNoToken: 'La démo n’a pas de jeton à remplacer.',
  },
);
