import {
  BrowserWindow,
  dialog,
  type BrowserWindowConstructorOptions,
  type MessageBoxOptions,
} from 'electron';
import { withMarkedIndents, type DialogText } from '../../common/approval-text.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import type { PromptContext } from '../../common/prompts.ts';
import { appIcon, warningIcon } from '../app-files.ts';
import { bringForward } from '../focus.ts';
import { whileOpen } from './open-prompt.ts';

type Button =
  | 'cancel'
  | 'notNow'
  | 'approve'
  | 'showEverything'
  | 'decline'
  | 'accept'
  | 'install'
  | 'download';

/**
 * With no visible parent, a macOS dialog blocks the event loop and ignores its signal,
 * and a Windows one can open behind other windows.
 */
const PARENTS: Partial<Record<NodeJS.Platform, BrowserWindowConstructorOptions>> = {
  darwin: { width: 560, height: 240 },
  win32: { width: 1, height: 1, frame: false, opacity: 0 },
};

/** Wide enough for a row of the dialog's text, which a default macOS alert would wrap again. */
const MAC_TEXT_WIDTH = 440;

/** A Linux app with nothing else to do notices a dialog's answer up to 30 s late. */
export async function stayingAwake<Value>(dialogAnswer: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => undefined, 10);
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
  // Left to change the process's type, Electron would take the open window's Dock icon away.
  parent.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
  bringForward(parent);
  return parent;
}

interface DialogOptions<Offered> {
  /** The first is the default, and what Escape, closing and the signal give. */
  buttons: [Offered, ...Offered[]];
  grave?: boolean;
  checkboxLabel?: string;
}

export async function showDialog<Offered extends Button>(
  { title, message, detail }: Omit<DialogText, 'cut'>,
  { buttons, grave, checkboxLabel }: DialogOptions<Offered>,
  language: Language,
  context: Pick<PromptContext, 'signal' | 'shown'>,
): Promise<{ button: Offered; checked: boolean }> {
  const options: MessageBoxOptions = {
    title,
    message,
    detail: process.platform === 'darwin' ? withMarkedIndents(detail) : detail,
    textWidth: MAC_TEXT_WIDTH,
    type: grave ? 'warning' : 'none',
    icon: grave ? warningIcon : appIcon,
    checkboxLabel,
    buttons: buttons.map((button) => promptMessages[language][button]),
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  };
  const parent = context.signal.aborted ? undefined : openParent(title);
  try {
    while (!context.signal.aborted) {
      // A dialog with no parent has no window that we can raise, so it is closed and shown again.
      const reopen = new AbortController();
      options.signal = AbortSignal.any([context.signal, reopen.signal]);
      const answer = parent ? dialog.showMessageBox(parent, options) : dialog.showMessageBox(options);
      context.shown();
      const { response, checkboxChecked } = await whileOpen(stayingAwake(answer), () =>
        parent ? bringForward(parent) : reopen.abort(),
      );
      if (!reopen.signal.aborted)
        return { button: buttons[response] ?? buttons[0], checked: checkboxChecked };
    }
    return { button: buttons[0], checked: false };
  } finally {
    parent?.destroy();
  }
}
