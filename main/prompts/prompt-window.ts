import { screen } from 'electron';
import type { Entry } from '../../common/form.ts';
import type { PromptContent, PromptReply } from '../../common/ipc.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { PromptContext } from '../../common/prompts.ts';
import { bringForward } from '../focus.ts';
import { openPage } from '../page-window.ts';
import { whileOpen } from './open-prompt.ts';

const WINDOWS = {
  dialog: { title: 'approvalTitle', width: 680 },
  checklist: { title: 'approvalTitle', width: 1160 },
  question: { title: 'questionTitle', width: 580 },
} as const;

const MIN_HEIGHT = 240;
const SHARE_OF_SCREEN = 0.88;

/** Resolves once the window is gone. Closing it, the signal and a crash of its page all give Cancel. */
export function showPromptWindow(
  content: PromptContent,
  language: Language,
  context: PromptContext,
  keep?: (entries: Entry[]) => void,
): Promise<PromptReply> {
  let reply: PromptReply = { action: 'cancel' };
  if (context.signal.aborted) return Promise.resolve(reply);

  const { title, width } = WINDOWS[content.kind === 'approval' ? content.prompt.layout : content.kind];
  const window = openPage(
    'prompt',
    {
      title: promptMessages[language][title],
      width,
      minWidth: 420,
      minHeight: MIN_HEIGHT,
      useContentSize: true,
      alwaysOnTop: true,
      minimizable: false,
    },
    {
      load: async () => ({ ...content, language, deadline: context.deadline, waiting: context.waiting }),
      async show(height) {
        const { workArea } = screen.getDisplayMatching(window.getBounds());
        const room = workArea.height * SHARE_OF_SCREEN;
        window.setContentSize(
          Math.min(width, workArea.width),
          Math.ceil(Math.max(MIN_HEIGHT, Math.min(height, room))),
        );
        window.center();
        bringForward(window);
        context.shown();
      },
      keep: async (entries) => keep?.(entries),
      async reply(given) {
        reply = given;
        window.destroy();
      },
    },
  );
  const close = (): void => window.destroy();
  context.signal.addEventListener('abort', close);
  const closed = new Promise<PromptReply>((resolve) => {
    window.once('closed', () => {
      context.signal.removeEventListener('abort', close);
      resolve(reply);
    });
  });
  return whileOpen(closed, () => bringForward(window));
}
