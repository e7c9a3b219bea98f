import type { Alert } from '../../common/alerts.ts';
import type { Language, Localized } from '../../common/language.ts';
import { alertMessages } from '../../common/messages/alerts.ts';
import { shorten, visibleText } from '../../common/plain-text.ts';
import type { ToolChanges } from '../../common/rules.ts';

export type Words = (typeof alertMessages)['en'];
export type AlertText = Pick<Alert, 'title' | 'body'>;
export type ActionsKind = keyof Words['actions'];

/** Enough for a whole batch. */
const MAX_ACTIONS = 25;
const MAX_TOOL_NAMES = 4;
const MAX_MERGED = 3;

/** Every text that comes from a server, a model or a person goes through here. */
export function plain(text: string, length = 60): string {
  return shorten(visibleText(text.slice(0, length + 1)), length);
}

export function firstOf(items: string[], count: number, words: Words): string[] {
  return items.length <= count ? items : [...items.slice(0, count), words.more(items.length - count)];
}

export function alertText(write: (words: Words, language: Language) => [string, ...string[]]): AlertText {
  const [en, fr] = [write(alertMessages.en, 'en'), write(alertMessages.fr, 'fr')];
  return {
    title: { en: en[0], fr: fr[0] },
    body: { en: en.slice(1).join('\n'), fr: fr.slice(1).join('\n') },
  };
}

export function actionsText(kind: ActionsKind, instance: string, actions: Localized[]): AlertText {
  return alertText((words, language) => [
    words.labelled(plain(instance), words.actions[kind].title),
    words.actions[kind].lead,
    ...firstOf(
      actions.map((action) => `• ${action[language]}`),
      MAX_ACTIONS,
      words,
    ),
  ]);
}

export function healthText(kind: keyof Words['health'], instance: string, problem?: Localized): AlertText {
  return alertText((words, language) => [
    words.labelled(plain(instance), words.health[kind].title),
    problem ? plain(problem[language], 300) : words.health[kind].body,
  ]);
}

export function toolsText(instance: string, changes: ToolChanges): AlertText {
  const kinds = (['weakened', 'added', 'changed', 'removed'] as const).filter(
    (kind) => changes[kind].length > 0,
  );
  return alertText((words) => [
    words.labelled(plain(instance), words.toolsTitle),
    ...kinds.map((kind) => {
      const names = changes[kind].map((name) => plain(name));
      return words.labelled(words.tools[kind], firstOf(names, MAX_TOOL_NAMES, words).join(', '));
    }),
    words.toolsAdvice,
  ]);
}

/** Newest first, so that the last state is the one in sight. */
export function mergedText(alerts: Alert[]): AlertText {
  return alertText((words, language) => {
    const lines = alerts.toReversed().map(({ title, body }) => {
      return shorten(`${title[language]} — ${body[language].replaceAll('\n', ' ')}`, 160);
    });
    return [words.merged(alerts.length), ...firstOf(lines, MAX_MERGED, words)];
  });
}

export function sleepText(from: number, to: number): AlertText {
  const sameDay = new Date(from).toDateString() === new Date(to).toDateString();
  const style = { timeStyle: 'short', hourCycle: 'h23', dateStyle: sameDay ? undefined : 'medium' } as const;
  return alertText((words, language) => {
    const format = new Intl.DateTimeFormat(language, style);
    return [words.gapTitle, words.gapBody(format.format(from), format.format(to))];
  });
}
