import { once } from 'node:events';
import { clipboard, type BrowserWindow } from 'electron';
import type { Destination } from '../common/ipc.ts';
import { operationInputs, type OperationName, type Operations, type Topic } from '../common/operations.ts';
import { attempt } from '../common/user-error.ts';
import { bringForward, showInDockWhileOpen } from './focus.ts';
import { askToNotify } from './notifications.ts';
import { tellPage } from './page-ipc.ts';
import { openPage } from './page-window.ts';
import { raisePrompt } from './prompts/open-prompt.ts';

/** The one app window. It exists only while it is open. */
export class AppWindow {
  private window: BrowserWindow | undefined;
  private destination: Destination = { screen: 'overview' };

  /** The checks of a token that its page has begun. They end with the window. */
  private readonly checks = new Set<string>();

  constructor(private readonly operations: Operations) {}

  /** With no destination, a window that is already open stays on its screen. */
  open(destination?: Destination): void {
    this.destination = destination ?? { screen: 'overview' };
    if (this.window) {
      if (destination) tellPage(this.window, 'navigate', destination);
      bringForward(this.window);
      return;
    }
    const window = openPage(
      'app',
      { title: 'Trackily Bridge', width: 960, height: 660, minWidth: 720, minHeight: 480 },
      {
        run: ({ name, input }) => attempt(() => this.run(name, input)),
        copy: async (text) => clipboard.writeText(text),
        showPrompt: async () => void raisePrompt(),
        destination: async () => this.destination,
      },
    );
    // On Wayland a hidden window may never be painted, and so never be ready to show.
    void Promise.race([once(window, 'ready-to-show'), once(window.webContents, 'did-finish-load')]).then(
      () => window.isDestroyed() || bringForward(window),
    );
    showInDockWhileOpen(window);
    window.once('closed', () => {
      this.window = undefined;
      for (const checkId of this.checks) void this.operations['instances.cancelCheck']({ checkId });
      this.checks.clear();
    });
    askToNotify();
    this.window = window;
  }

  changed(topic: Topic): void {
    if (this.window) tellPage(this.window, 'change', topic);
  }

  private run(name: OperationName, input: unknown): unknown {
    const given = operationInputs[name].parse(input);
    if ('checkId' in given && given.checkId) this.checks.add(given.checkId);
    return (this.operations[name] as (input: unknown) => unknown)(given);
  }
}
