import { isObject, stringify, textOf, type Json } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';
import { HIDDEN } from '../wire/redactor.ts';
import { keyTest, wordsOf } from './vocabulary.ts';

/** Tested on a name's words, joined by spaces. */
const SECRET_NAME = new RegExp(
  [
    'pass ?(?:word|wd|phrase)|mot ?de ?passe|secret|authorization|credential',
    '(?:api|private|access|signing|encryption|licen[sc]e|master) ?key',
    String.raw`\bclef? (?:d )?(?:api|privee|acces)\b|\b(?:pwd|mdp)\b`,
    String.raw`(?:token|jeton|cookies?|\bpass|\bauth|\bpin)$|^jeton\b`,
  ].join('|'),
);
const SECRET_IN_ADDRESS =
  /([?&][\w.-]{0,40}(?:token|secret|pass(?:word)?|pwd|key)=)(?![{[])[^&#\s]+|(:\/\/[^/:@\s]{1,200}:)[^/@\s]{1,200}(?=@)/gi;
/** A bearer value, or a key with a well-known prefix. */
const SECRET_IN_TEXT = /\b(Bearer )[\w.~+/=-]{8,}|\b(?:[sr]k_(?:live|test)|tly_ap|whsec)_\w+/g;
const HEADER_LINE = /^([\w-]{1,60})([:=] ?)\S.*$/gm;
const isNameKey = keyTest('key|name|field|setting|header|option|cle|nom|champ');
const isValueKey = keyTest('(?:new|old)?value|valeur|from|to|before|after');

/** A figure about a secret is not one: `password_max_age`, `authorization_rate`, `duree_cookie`. */
const MEASURE_NAME =
  /\b(?:days|hours|minutes|seconds|jours|count|total|rate|percent|length|age|ttl|lifetime)$|^(?:duree|nombre|nb|taux)\b/;

export function isSecretName(name: string, value?: Json): boolean {
  const words = wordsOf(name.slice(0, 200)).join(' ');
  if (!SECRET_NAME.test(words)) return false;
  const isFigure = value !== undefined && !isObject(value) && /^[\d.,\s%]{1,12}$/.test(String(value));
  return !(isFigure && MEASURE_NAME.test(words));
}

function maskText(text: string): string {
  const decoded = decodeJsonText(text);
  if (decoded !== text) {
    const masked = stringify(maskSecrets(decoded));
    return masked === stringify(decoded) ? text : masked;
  }
  return text
    .replace(HEADER_LINE, (line, name: string, sign: string) =>
      isSecretName(name) ? name + sign + HIDDEN : line,
    )
    .replace(SECRET_IN_ADDRESS, `$1$2${HIDDEN}`)
    .replace(SECRET_IN_TEXT, `$1${HIDDEN}`);
}

/** For what is stored: masks whatever its name, its neighbour or its form shows to be a secret. `{macros}` stay. */
export function maskSecrets(value: Json): Json {
  if (typeof value === 'string') return maskText(value);
  if (Array.isArray(value)) {
    const isPair = value.length === 2 && /^[\w-]+$/.test(textOf(value[0])) && isSecretName(textOf(value[0]));
    return isPair ? value.with(1, HIDDEN) : value.map(maskSecrets);
  }
  if (!isObject(value)) return value;
  const members = Object.entries(value);
  const namesSecret = members.some(([key, member]) => isNameKey(key) && isSecretName(textOf(member)));
  return Object.fromEntries(
    members.map(([key, member = null]) => [
      key,
      isSecretName(key, member) || (namesSecret && isValueKey(key)) ? HIDDEN : maskSecrets(member),
    ]),
  );
}
