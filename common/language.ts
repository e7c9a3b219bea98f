export type Language = 'en' | 'fr';

/** A finished text in both languages, so that it can be stored or sent before anyone knows who will read it. */
export type Localized = Record<Language, string>;

/** English sets the shape: a French message that is missing, extra or takes other values does not compile. */
export function defineMessages<Messages>(en: Messages, fr: NoInfer<Messages>): Record<Language, Messages> {
  return { en, fr };
}

export function localize<Messages>(
  table: Record<Language, Messages>,
  pick: (messages: Messages, language: Language) => string,
): Localized {
  return { en: pick(table.en, 'en'), fr: pick(table.fr, 'fr') };
}

/** The first of the system's locales (`fr-CA`, `fr_FR.UTF-8`) that we speak. */
export function languageOf(locales: readonly (string | undefined)[]): Language {
  const known = locales.find((locale) => /^(en|fr)(?![a-z])/i.test(locale ?? ''));
  return known?.toLowerCase().startsWith('fr') ? 'fr' : 'en';
}

function counter(language: Language): (count: number, one: string, many: string) => string {
  // Made on first use, because loading a locale's rules would slow every start of the command line.
  let rules: Intl.PluralRules | undefined;
  return (count, one, many) => {
    rules ??= new Intl.PluralRules(language);
    return `${count.toLocaleString(language)} ${rules.select(count) === 'one' ? one : many}`;
  };
}

/** A number and the words that agree with it: "0 tools", but "0 outil". */
export const countEn = counter('en');
export const countFr = counter('fr');
