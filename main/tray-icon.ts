import { join } from 'node:path';
import { Menu, Tray } from 'electron';
import type { ActionResult } from '../common/activity.ts';
import type { Operations } from '../common/operations.ts';
import { attempt } from '../common/user-error.ts';
import { appFolder } from './app-files.ts';
import { showNotification } from './notifications.ts';
import { raisePrompt } from './prompts/open-prompt.ts';
import { trayView, type TrayActions } from './tray-menu.ts';
import type { Updates } from './updates/updates.ts';

/** macOS tints a "Template" image to suit its menu bar. Linux trays scale down, so they get the large one. */
const ICON_SUFFIXES: Partial<Record<NodeJS.Platform, string>> = { darwin: 'Template', linux: '-large' };

export class TrayIcon {
  private tray: Tray | undefined;
  private drawn = '';
  private readonly actions: TrayActions;

  constructor(
    private readonly operations: Operations,
    private readonly updates: Updates | undefined,
    actions: Pick<TrayActions, 'open' | 'quit'>,
  ) {
    this.actions = {
      ...actions,
      pause: (paused) => void operations.pause({ paused }),
      mute: (muted) => void operations['alerts.mute']({ muted }),
      showPrompt: raisePrompt,
      showUpdate: () => void updates?.offer(),
      undo: (id) => void this.tell(() => operations['activity.undo']({ id })),
      review: (id) => void this.tell(() => operations['missed.review']({ id })),
      endGrant: (id) => void operations['grants.end']({ id }),
    };
  }

  /** The menu has closed by then, so the result comes as a notification. */
  private async tell(run: () => ActionResult | Promise<ActionResult>): Promise<void> {
    const result = await attempt(run);
    const { language } = await this.operations.state({});
    const text = result.ok ? result.value.text : result.problem.text[language];
    const notice = { title: { en: 'Trackily Bridge', fr: 'Trackily Bridge' }, body: { en: text, fr: text } };
    showNotification(notice, language, () => this.actions.open({ screen: 'activity' }));
  }

  async refresh(): Promise<void> {
    const state = await this.operations.state({});
    const view = trayView(
      { ...state, update: this.updates?.version },
      await this.operations['alerts.list']({}),
      this.actions,
    );

    // Replacing the menu closes it under the person's pointer, so that is done only when it would differ.
    const drawing = JSON.stringify(view);
    if (drawing === this.drawn) return;
    this.drawn = drawing;
    const image = join(
      appFolder,
      'assets',
      'tray',
      `${view.icon}${ICON_SUFFIXES[process.platform] ?? ''}.png`,
    );
    this.tray ??= this.create(image);
    this.tray.setImage(image);
    this.tray.setToolTip(view.tooltip);
    this.tray.setContextMenu(Menu.buildFromTemplate(view.menu));
  }

  private create(image: string): Tray {
    const tray = new Tray(image);
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') tray.on('click', () => this.actions.open());
    return tray;
  }
}
