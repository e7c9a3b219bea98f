import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { launcherEntry, startClient } from '../support/bridge.ts';
import { startDesktop, type DesktopOptions } from '../support/desktop.ts';

/** The real app on a desktop of its own, with its window open and Claude Desktop's config in place. */
export async function openWindow({
  claudeConfig = {},
  ...options
}: DesktopOptions & { claudeConfig?: object } = {}) {
  const desktop = await startDesktop(options);
  const configPath = join(desktop.home, '.config', 'Claude', 'claude_desktop_config.json');
  mkdirSync(dirname(configPath), { recursive: true });
  writeFileSync(configPath, JSON.stringify(claudeConfig, null, 2));
  const app = await desktop.launchApp();
  const page = await app.firstWindow();
  page.setDefaultTimeout(20_000);
  await page.getByRole('heading', { level: 1 }).waitFor();

  /** Asks the engine as the page does, to prepare a test or to read what a click did. */
  async function run(name: string, input = {}) {
    const result = await page.evaluate(([name, input]) => window.bridge.run(name, input), [name, input]);
    if (!result.ok) throw new Error(result.problem.text.en);
    return result.value;
  }
  const button = (name: string | RegExp, within = page) => within.getByRole('button', { name, exact: true });

  return {
    desktop,
    app,
    page,
    configPath,
    run,
    button,
    dialog: page.getByRole('dialog'),
    see: (text: string | RegExp, within = page) => within.getByText(text).first().waitFor(),
    goTo: (screen: string) => button(screen, page.getByRole('navigation')).click(),
    entries: () => JSON.parse(readFileSync(configPath, 'utf8')).mcpServers ?? {},
    clipboard: () => app.evaluate(({ clipboard }) => clipboard.readText()),
    /** Fills the set-up form, in English, and submits it. */
    async submit({ url, token }, name?: string) {
      await page.getByLabel('Address').fill(url);
      await page.getByLabel('Autopilot token').fill(token);
      if (name) await page.getByLabel('Name').fill(name);
      await button('Check and save').click();
    },
    /** Stores an instance and leaves set-up. */
    async add({ url, token }, more = {}) {
      const instance = await run('instances.add', { address: url, token, ...more });
      await button(/^(Finish later|Terminer plus tard)$/).click();
      return instance;
    },
    /** Does what Claude Desktop does when it starts. */
    async startClaude(entry = launcherEntry(desktop.profile), name = 'claude-ai') {
      const client = startClient(entry);
      await client.open({ name });
      await client.request('tools/list');
      return client;
    },
  };
}
