import {
  BrowserWindow,
  dialog,
  type BrowserWindowConstructorOptions,
  type MessageBoxOptions,
} from 'electron';
import type { DialogText } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { PromptContext } from '../../common/prompts.ts';
import { appIcon } from '../app-files.ts';
import { bringForward } from '../page-window.ts';

type Button = 'approve' | 'showEverything' | 'decline' | 'accept';

/**
 * With no visible parent, a macOS dialog blocks the event loop and ignores its signal,
 * and a Windows one can open behind other windows.
 */
const PARENTS: Partial<Record<NodeJS.Platform, BrowserWindowConstructorOptions>> = {
  darwin: { width: 480, height: 240 },
  win32: { width: 1, height: 1, frame: false, opacity: 0 },
};

/** A Linux app with nothing else to do notices a dialog's answer up to 30 s late. */
export async function stayingAwake<Value>(dialogAnswer: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => undefined, 50);
  return dialogAnswer.finally(() => clearInterval(timer));
}

function openParent(title: string): BrowserWindow | undefined {
  const shape = PARENTS[process.platform];
  if (!shape) return undefined;
  const parent = new BrowserWindow({
    ...shape,
    title,
    alwaysOnTop: true,
    closable: false,
    minimizable: false,
    resizable: false,
  });
  parent.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true });
  bringForward(parent);
  return parent;
}

/** Cancel comes before `buttons`. It is the default, and what Escape, closing and the signal give. */
export async function showDialog<Offered extends Button>(
  { title, message, detail }: DialogText,
  buttons: Offered[],
  language: Language,
  context: PromptContext,
): Promise<Offered | 'cancel'> {
  if (context.signal.aborted) return 'cancel';
  const offered = ['cancel' as const, ...buttons];
  const options: MessageBoxOptions = {
    title,
    message,
    detail,
    icon: appIcon,
    buttons: offered.map((button) => promptMessages[language][button]),
    defaultId: 0,
    cancelId: 0,
    noLink: true,
    signal: context.signal,
  };
  const parent = openParent(title);
  try {
    const answer = parent ? dialog.showMessageBox(parent, options) : dialog.showMessageBox(options);
    context.shown();
    return offered[(await stayingAwake(answer)).response] ?? 'cancel';
  } finally {
    parent?.destroy();
  }
}
