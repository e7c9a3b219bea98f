import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import { isolated, shorten, visibleText } from '../../common/plain-text.ts';
import { isIdKey, oneOf, wordsOf } from '../classify/vocabulary.ts';
import { ExactNumber, stringify, type Json } from '../wire/json.ts';

/** Numbers that name something rather than count it, and so keep their digits ungrouped. */
const NOT_A_QUANTITY = oneOf('year|annee|port|code|zip|version|at|timestamp|date|phone');
const QUANTITY = /^-?\d{1,12}(?:\.\d{1,20})?$/;
const NAME_LENGTH = 60;

const formats = new Map<string, Intl.NumberFormat>();

/** Every digit is kept, unless `decimals` says otherwise. */
export function numberText(value: number | string, language: Language, decimals = 20): string {
  const key = `${language} ${decimals}`;
  const format = formats.get(key) ?? new Intl.NumberFormat(language, { maximumFractionDigits: decimals });
  formats.set(key, format);
  return format.format(String(value) as Intl.StringNumericLiteral).replace(/^-/, '−');
}

/** Only the bridge's own lines carry its warning sign and its arrow, and no run of spaces can push text onto a row of its own. */
export function serverText(text: string): string {
  return visibleText(text)
    .replaceAll('⚠', '(!)')
    .replaceAll('→', '⟨→⟩')
    .replace(/[\s\u2800\u3164]{3,}/g, '␣…␣');
}

/** A record's name in quotes, which it cannot close, and without the signs that our own lines are made of. */
export function quotedName(name: string, language: Language): string {
  const tame = visibleText(name.slice(0, 4 * NAME_LENGTH))
    .replace(/[\s\u2800\u3164]+/g, ' ')
    .replaceAll('⚠', '(!)')
    .replace(/["“”„‟«»″＂]/g, '’')
    .replace(/[\u2190-\u21ff\u2794-\u27ff]/g, '›')
    .replaceAll('×', 'x');
  return promptMessages[language].quoted(isolated(shorten(tame.trim(), NAME_LENGTH)));
}

/** A value as it is sent. Quotes whatever could be mistaken for nothing, for a number, or for several values. */
export function valueText(key: string, value: Json | undefined, language: Language, inList = false): string {
  if (value === undefined) return '—';
  if (Array.isArray(value) && value.length > 0)
    return value.map((element) => valueText(key, element, language, true)).join(', ');
  if (typeof value === 'boolean') return promptMessages[language][value ? 'yes' : 'no'];
  if (typeof value !== 'string') {
    const text = stringify(value);
    const isNumber = typeof value === 'number' || value instanceof ExactNumber;
    const isQuantity =
      isNumber &&
      !inList &&
      QUANTITY.test(text) &&
      !isIdKey(key) &&
      !wordsOf(key.slice(0, 100))
        .slice(-1)
        .some((word) => NOT_A_QUANTITY.test(word));
    return isQuantity ? numberText(text, language) : serverText(text);
  }
  const unclear =
    value === '' ||
    value.trim() !== value ||
    /^(?:null|yes|no|oui|non|—|\[\]|\{\})$|→|:\s/.test(value) ||
    (inList && value.includes(','));
  return serverText(unclear ? `“${value}”` : value);
}
