import { screen, type BrowserWindow } from 'electron';
import type { Entry } from '../../common/form.ts';
import type { PromptContent, PromptReply, PromptWindowApi } from '../../common/ipc.ts';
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

const KEPT_AHEAD_MS = 10_000;

/** A hidden window whose page has started, and waits to be told what to show. */
interface BlankPrompt {
  window: BrowserWindow;
  serve(handlers: PromptWindowApi): void;
}

let checklistAhead: BlankPrompt | undefined;

function openBlank(kind: keyof typeof WINDOWS): BlankPrompt {
  let serve: BlankPrompt['serve'] = () => undefined;
  const handlers = new Promise<PromptWindowApi>((resolve) => (serve = resolve));
  const window = openPage(
    'prompt',
    {
      width: WINDOWS[kind].width,
      minWidth: 420,
      minHeight: MIN_HEIGHT,
      useContentSize: true,
      alwaysOnTop: true,
      minimizable: false,
    },
    {
      load: async () => (await handlers).load(),
      show: async (height) => (await handlers).show(height),
      keep: async (entries) => (await handlers).keep(entries),
      reply: async (reply) => (await handlers).reply(reply),
    },
  );
  return { window, serve };
}

/** A window takes as long to start as the previews take to arrive, so the two go together. */
export function openChecklistAhead(): void {
  if (checklistAhead) return;
  const blank = (checklistAhead = openBlank('checklist'));
  blank.window.once('closed', () => checklistAhead === blank && (checklistAhead = undefined));
  setTimeout(() => checklistAhead === blank && blank.window.destroy(), KEPT_AHEAD_MS);
}

function takeBlank(kind: keyof typeof WINDOWS): BlankPrompt {
  const ahead = kind === 'checklist' ? checklistAhead : undefined;
  if (ahead) checklistAhead = undefined;
  return ahead ?? openBlank(kind);
}

/** Resolves once the window is gone. Closing it, the signal and a crash of its page all give Cancel. */
export function showPromptWindow(
  content: PromptContent,
  language: Language,
  context: PromptContext,
  keep?: (entries: Entry[]) => void,
): Promise<PromptReply> {
  let reply: PromptReply = { action: 'cancel' };
  if (context.signal.aborted) return Promise.resolve(reply);

  const kind = content.kind === 'approval' ? content.prompt.layout : content.kind;
  const { title, width } = WINDOWS[kind];
  const { window, serve } = takeBlank(kind);
  window.setTitle(promptMessages[language][title]);
  serve({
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
  });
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
