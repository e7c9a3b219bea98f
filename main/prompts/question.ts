import { questionText } from '../../common/approval-text.ts';
import { defaultEntry, readForm, type Entry } from '../../common/form.ts';

import type { Language } from '../../common/language.ts';
import type { Answer, FormField, PromptContext, QuestionPrompt } from '../../common/prompts.ts';
import { showDialog } from './native-dialog.ts';
import { showPromptWindow } from './prompt-window.ts';

const MAX_DRAFTS = 20;

/** What was typed in forms that closed before the person answered, oldest first. In memory only. */
const drafts = new Map<string, Entry[]>();

/** What was last sent, in case the engine finds that it came too soon and shows the form again. */
let lastSent: Entry[] | undefined;

async function askForm(
  prompt: QuestionPrompt,
  fields: FormField[],
  context: PromptContext,
  language: Language,
): Promise<Answer> {
  const key = JSON.stringify([prompt.instance, prompt.domain, prompt.subject, prompt.question]);
  const entries =
    (context.again ? lastSent : drafts.get(key)) ?? fields.map((field) => defaultEntry(field, language));
  const reply = await showPromptWindow({ kind: 'question', prompt, entries }, language, context, (typed) =>
    drafts.set(key, typed),
  );
  lastSent = reply.action === 'accept' ? reply.entries : undefined;
  if (!context.signal.aborted) drafts.delete(key);
  for (const oldest of [...drafts.keys()].slice(0, -MAX_DRAFTS)) drafts.delete(oldest);

  if (reply.action === 'decline') return { action: 'decline' };
  const content = reply.action === 'accept' && readForm(fields, reply.entries, language);
  return content ? { action: 'accept', content } : { action: 'cancel' };
}

export async function askQuestion(
  prompt: QuestionPrompt,
  context: PromptContext,
  language: Language,
): Promise<Answer> {
  const { question } = prompt;
  if (question.kind === 'url') return askForm(prompt, [], context, language);

  const text = questionText(prompt, { language, waiting: context.waiting });
  if (question.fields.length > 0 || text.cut) return askForm(prompt, question.fields, context, language);
  const { button } = await showDialog(text, { buttons: ['notNow', 'decline', 'accept'] }, language, context);
  if (button === 'accept') return { action: button, content: {} };
  return { action: button === 'decline' ? button : 'cancel' };
}
