import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDesktop } from '../support/desktop.ts';

test('the window opens under Wayland, with no X display', async () => {
  const desktop = await startDesktop();
  delete desktop.env['DISPLAY'];
  desktop.env['WAYLAND_DISPLAY'] = 'wayland-test';
  desktop.spawn('weston', ['--backend=headless-backend.so', '--socket=wayland-test', '--idle-time=0']);
  await expect.poll(() => existsSync(join(desktop.env['XDG_RUNTIME_DIR'], 'wayland-test'))).toBe(true);
  const app = await desktop.launchApp('--ozone-platform=wayland');
  await (await app.firstWindow()).getByLabel('Autopilot token').waitFor();
  await expect
    .poll(() => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible()))
    .toBe(true);
});
