import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, shell } from 'electron';
import type { Platform } from '../bridge/platform.ts';
import type { Destination } from '../common/ipc.ts';
import type { Language } from '../common/language.ts';
import { exit } from './exit.ts';
import { installationOf, type RunningApp } from './installation.ts';
import { keychain } from './keychain.ts';
import { notificationFailure, showNotification } from './notifications.ts';
import { askApproval } from './prompts/approval.ts';
import { stayingAwake } from './prompts/native-dialog.ts';
import { raisePrompt } from './prompts/open-prompt.ts';
import { openChecklistAhead } from './prompts/prompt-window.ts';
import { askQuestion } from './prompts/question.ts';
import { removeProfileLater } from './remove-profile-later.ts';
import { setStartAtLogin } from './start-at-login.ts';
import { proxyFound, systemNetwork } from './system-network.ts';
import { destinationOf } from './tray-menu.ts';

/** A notification holds this thread for a moment, and the dialog that it announces must not wait for that. */
const AFTER_DIALOG_MS = 100;

interface Display {
  /** Resolves once Electron can show things, which is later than the engine starts. */
  language(): Promise<Language>;
  open(destination: Destination): void;
}

async function chooseFileToSave(suggestedName: string): Promise<string | null> {
  const defaultPath = join(app.getPath('downloads'), suggestedName);
  const { canceled, filePath } = await stayingAwake(
    dialog.showSaveDialog({ defaultPath, properties: ['showOverwriteConfirmation'] }),
  );
  return canceled ? null : filePath;
}

export function desktopPlatform(running: RunningApp, display: Display): Platform {
  const installation = installationOf(running);
  return {
    profile: running.profile,
    keychain,
    person: {
      approve: async (prompt, context) => askApproval(prompt, context, await display.language()),
      ask: async (prompt, context) => askQuestion(prompt, context, await display.language()),
      expectChecklist: () => void proxyFound().then(openChecklistAhead),
      openLink: (url) => shell.openExternal(url),
    },
    notifier: {
      async notify(alert) {
        await sleep(AFTER_DIALOG_MS);
        showNotification(alert, await display.language(), () => {
          if (alert.kind !== 'approval-waiting' || !raisePrompt()) display.open(destinationOf(alert));
        });
      },
    },
    network: systemNetwork,
    installation,
    shell: {
      locales: () => app.getPreferredSystemLanguages(),
      setStartAtLogin: (enabled) => setStartAtLogin(running, enabled),
      chooseFileToSave,
      notificationFailure: async () => notificationFailure(),
      quitAndRemoveProfile() {
        removeProfileLater(installation.node.path, running.profile, app.getPath('userData'));
        // Later, so that whoever asked still gets the answer.
        setTimeout(exit, 100);
      },
    },
  };
}
