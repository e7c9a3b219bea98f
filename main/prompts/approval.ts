import { approvalText } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import type { ApprovalPrompt, PromptContext } from '../../common/prompts.ts';
import { wordedPrompt } from '../../common/worded-prompt.ts';
import { showDialog } from './native-dialog.ts';
import { showPromptWindow } from './prompt-window.ts';

/** One call gets the native dialog. A checklist, and a call that the person wants to see whole, get a window. */
export async function askApproval(
  asked: ApprovalPrompt,
  context: PromptContext,
  language: Language,
): Promise<number[]> {
  const prompt = wordedPrompt(asked, language);
  const [call] = prompt.calls;
  if (prompt.layout === 'dialog' && call) {
    const text = approvalText(prompt, call, { language, waiting: context.waiting });
    const button = await showDialog(
      text,
      text.cut ? ['approve', 'showEverything'] : ['approve'],
      language,
      context,
    );
    if (button !== 'showEverything') return button === 'approve' ? [0] : [];
  }
  const reply = await showPromptWindow({ kind: 'approval', prompt }, language, context);
  if (reply.action !== 'approve') return [];
  return [...prompt.calls.keys()].filter((position) => reply.positions.includes(position));
}
