import { shell } from 'electron';
import { questionText } from '../../common/approval-text.ts';
import { defaultEntry, readForm, type Entry } from '../../common/form.ts';
import type { PromptReply } from '../../common/ipc.ts';
import type { Language } from '../../common/language.ts';
import {
  HASTY_MS,
  type Answer,
  type FormField,
  type PromptContext,
  type QuestionPrompt,
} from '../../common/prompts.ts';
import { showDialog } from './native-dialog.ts';
import { showPromptWindow } from './prompt-window.ts';

const MAX_DRAFTS = 20;

/** What was typed in forms that closed before the person answered, oldest first. In memory only. */
const drafts = new Map<string, Entry[]>();

/** The engine cannot take back a hasty yes to a link: the browser is open by the time that it hears of it. */
async function showUntilMeant(
  prompt: QuestionPrompt,
  entries: Entry[],
  context: PromptContext,
  language: Language,
  keep?: (entries: Entry[]) => void,
): Promise<PromptReply> {
  let shownAt = Infinity;
  const shown = (): void => {
    shownAt = performance.now();
    context.shown();
  };
  const reply = await showPromptWindow(
    { kind: 'question', prompt, entries },
    language,
    { ...context, shown },
    keep,
  );
  const hasty = reply.action === 'accept' && performance.now() - shownAt < HASTY_MS;
  return hasty ? showUntilMeant(prompt, reply.entries, context, language, keep) : reply;
}

async function askForm(
  prompt: QuestionPrompt,
  fields: FormField[],
  context: PromptContext,
  language: Language,
): Promise<Answer> {
  const key = JSON.stringify([prompt.instance, prompt.domain, prompt.subject, prompt.question]);
  const entries = drafts.get(key) ?? fields.map((field) => defaultEntry(field, language));
  const reply = await showUntilMeant(prompt, entries, context, language, (typed) => drafts.set(key, typed));
  if (!context.signal.aborted) drafts.delete(key);
  for (const oldest of [...drafts.keys()].slice(0, -MAX_DRAFTS)) drafts.delete(oldest);

  if (reply.action === 'decline') return { action: 'decline' };
  const content = reply.action === 'accept' && readForm(fields, reply.entries, language);
  return content ? { action: 'accept', content } : { action: 'cancel' };
}

async function askToOpen(
  prompt: QuestionPrompt,
  url: string,
  context: PromptContext,
  language: Language,
): Promise<Answer> {
  const { action } = await showUntilMeant(prompt, [], context, language);
  if (action !== 'accept') return { action: action === 'decline' ? action : 'cancel' };
  await shell.openExternal(url);
  return { action };
}

export async function askQuestion(
  prompt: QuestionPrompt,
  context: PromptContext,
  language: Language,
): Promise<Answer> {
  const { question } = prompt;
  if (question.kind === 'url') return askToOpen(prompt, question.url, context, language);

  const text = questionText(prompt, { language, waiting: context.waiting });
  if (question.fields.length > 0 || text.cut) return askForm(prompt, question.fields, context, language);
  const action = await showDialog(text, ['decline', 'accept'], language, context);
  return action === 'accept' ? { action, content: {} } : { action };
}
