import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUp } from '../support/desktop-bridge.ts';
import { startDesktop } from '../support/desktop.ts';
import { simulatedTrackily } from '../support/simulator.ts';

test('the window and a checklist open under Wayland, with no X display', async () => {
  const desktop = await startDesktop();
  delete desktop.env['DISPLAY'];
  desktop.env['WAYLAND_DISPLAY'] = 'wayland-test';
  desktop.spawn('weston', ['--backend=headless-backend.so', '--socket=wayland-test', '--idle-time=0']);
  await expect.poll(() => existsSync(join(desktop.env['XDG_RUNTIME_DIR'], 'wayland-test'))).toBe(true);
  const app = await desktop.launchApp('--ozone-platform=wayland');
  await (await app.firstWindow()).getByLabel('Autopilot token').waitFor();
  const visible = () =>
    app.evaluate(
      ({ BrowserWindow }) => BrowserWindow.getAllWindows().filter((each) => each.isVisible()).length,
    );
  await expect.poll(visible).toBe(1);

  const claude = await setUp(desktop, await simulatedTrackily());
  void claude.call('trackily_batch', { calls: [{ name: 'pause_campaign', arguments: { campaign_id: 1 } }] });
  await expect.poll(visible).toBe(2);
});
