import type { Language } from './language.ts';
import { FRENCH_LABELS, FRENCH_THINGS, FRENCH_VERBS } from './messages/tracker-words.ts';
import type { ApprovalPrompt, Line } from './prompts.ts';

const YES_NO: Record<Language, Map<string, string>> = {
  en: new Map([
    ['true', 'yes'],
    ['false', 'no'],
  ]),
  fr: new Map([
    ['true', 'oui'],
    ['false', 'non'],
  ]),
};

/** "campaign" as "la campagne", and "campaign budget" as "le budget de la campagne". */
function thingInFrench(words: string[]): string | undefined {
  const whole = FRENCH_THINGS.get(words.join(' '));
  const [owner, part] = [words.slice(0, -1), words.slice(-1)].map((some) =>
    FRENCH_THINGS.get(some.join(' ')),
  );
  return (
    whole ??
    (owner && part && `${part} ${`de ${owner}`.replace(/^de le /, 'du ').replace(/^de les /, 'des ')}`)
  );
}

function actionInFrench(action: string): string | undefined {
  const [first = '', ...rest] = action
    .toLowerCase()
    .replace(/^bulk /, '')
    .split(' ');
  const [verb, thing] = [FRENCH_VERBS.get(first), thingInFrench(rest)];
  return verb && thing && `${verb} ${thing}`;
}

function labelInFrench(label: string): string | undefined {
  const known = FRENCH_LABELS.get(label.toLowerCase());
  // "Campaign ids" are of several campaigns, which French must say.
  const thing = thingInFrench(label.toLowerCase().replace(/ ids$/, 's id').split(' '))?.replace(
    /^(?:les? |la |l’)/,
    '',
  );
  return known ?? (thing && thing.charAt(0).toUpperCase() + thing.slice(1));
}

/**
 * A prompt in the person's words. A phrase is translated only when every word of it is known, so nothing is
 * guessed. Values stay as they are, but for booleans: a text that reads "true" arrives in quotes.
 */
export function wordedPrompt(prompt: ApprovalPrompt, language: Language): ApprovalPrompt {
  const french = language === 'fr';
  const value = (text: string): string => YES_NO[language].get(text) ?? text;
  const line = (each: Line): Line => ({
    depth: each.depth,
    label: (french && labelInFrench(each.label)) || each.label,
    value: value(each.value),
    before: each.before && value(each.before),
  });
  const calls = prompt.calls.map((call) => ({
    ...call,
    action: (french && actionInFrench(call.action)) || call.action,
    arguments: call.arguments.map(line),
    preview: call.preview.map(line),
  }));
  return { ...prompt, calls };
}
