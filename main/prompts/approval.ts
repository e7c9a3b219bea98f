import { approvalText } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { Approval, ApprovalPrompt, PromptContext } from '../../common/prompts.ts';
import { showDialog } from './native-dialog.ts';
import { showPromptWindow } from './prompt-window.ts';

/** One call gets the native dialog. A checklist, and a call that the person wants to see whole, get a window. */
export async function askApproval(
  prompt: ApprovalPrompt,
  context: PromptContext,
  language: Language,
): Promise<Approval> {
  const [call] = prompt.calls;
  let grant = false;
  if (prompt.layout === 'dialog' && call) {
    const text = approvalText(prompt, call, { language, waiting: context.waiting });
    const { button, checked } = await showDialog(
      text,
      {
        buttons: text.cut ? ['cancel', 'approve', 'showEverything'] : ['cancel', 'approve'],
        grave: call.deletes,
        checkboxLabel: prompt.grantOffer && promptMessages[language].grant(prompt.grantOffer.limit),
      },
      language,
      context,
    );
    grant = checked;
    if (button !== 'showEverything') return { positions: button === 'approve' ? [0] : [], grant };
  }
  const reply = await showPromptWindow({ kind: 'approval', prompt, grant }, language, context);
  return reply.action === 'approve' ? { positions: reply.positions, grant: reply.grant } : { positions: [] };
}
