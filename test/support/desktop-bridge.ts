import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { HASTY_MS } from '../../bridge/gate/prompt-queue.ts';
import { startClient } from './bridge.ts';
import { until } from './desktop-session.ts';
import { startDesktop, type Desktop, type DesktopOptions } from './desktop.ts';
import { outcomeOf } from './raw-client.ts';
import { simulatedTrackily } from './simulator.ts';

export const APPROVAL = 'Trackily: approval needed';
export const APPROVAL_FR = 'Trackily : approbation requise';
export const QUESTION = 'Trackily: question';
/** A folder in which to save pictures of the screens. */
export const SCREENSHOTS = process.env['SCREENSHOTS'];

/** A prompt is on screen a moment before the engine hears of it, and longer before on a busy machine. */
const READING_MS = 2 * HASTY_MS;

export async function runCli(desktop: Desktop, args: string[], input = '') {
  const [command, ...first] = desktop.cli;
  const cli = desktop.spawn(command, [...first, ...args], { stdio: 'pipe' });
  cli.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(cli.stdout), text(cli.stderr), once(cli, 'exit')]);
  return { code, stdout, stderr };
}

/** Does what Claude Desktop does: spawns the entry in its config, with no environment, and speaks MCP to it. */
export async function startClaude(desktop: Desktop) {
  const config = JSON.parse(
    readFileSync(join(desktop.home, '.config/Claude/claude_desktop_config.json'), 'utf8'),
  );
  const claude = startClient(config.mcpServers.trackily);
  await claude.open({ name: 'claude-ai' });
  return claude;
}

/** Adds the instance and connects Claude Desktop from the command line, as a person would. */
export async function setUp(desktop: Desktop, trackily) {
  for (const args of [
    ['add', trackily.url],
    ['connect', 'claude-desktop'],
  ]) {
    const { code, stderr } = await runCli(desktop, args, trackily.token);
    if (code !== 0) throw new Error(stderr);
  }
  return startClaude(desktop);
}

export async function connectedDesktop(options: DesktopOptions = {}, simulator = {}) {
  const [desktop, trackily] = await Promise.all([startDesktop(options), simulatedTrackily(simulator)]);
  return { desktop, trackily, claude: await setUp(desktop, trackily) };
}

/** The same, with the app under Playwright. */
export async function connectedApp(options: DesktopOptions = {}, simulator = {}) {
  const [desktop, trackily] = await Promise.all([startDesktop(options), simulatedTrackily(simulator)]);
  const app = await desktop.launchApp('--hidden');
  return { desktop, trackily, app, claude: await setUp(desktop, trackily) };
}

/** The app's main process, which is the one that owns the tray icon. */
export function appPid(desktop: Desktop) {
  return until('the app', async () => {
    const icon = await desktop.run('xdotool', 'search', '--classname', 'trackily|electron');
    return Number(await desktop.run('xdotool', 'getwindowpid', icon.split('\n')[0]));
  });
}

export const processEnded = (pid: number) =>
  until(`process ${pid} to end`, () => !existsSync(`/proc/${pid}/fd/0`));

export async function stopApp(desktop: Desktop, signal = 'SIGTERM') {
  const pid = await appPid(desktop);
  process.kill(pid, signal);
  await processEnded(pid);
}

/** Waits for a prompt, then for long enough that an approval counts as read. */
export async function readPrompt(desktop: Desktop, title: string) {
  const window = await desktop.window(title);
  await sleep(READING_MS);
  return window;
}

export async function answer(desktop: Desktop, title: string, ...keys: string[]) {
  await desktop.keys(await readPrompt(desktop, title), ...keys);
}

/** The bridge's outcome code, `done` for a result of Trackily's own, or else the whole reply. */
export const endOf = (reply) => outcomeOf(reply) ?? (reply.result && !reply.result.isError ? 'done' : reply);

export async function accessibilityFaults(page: Page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8'));
  const { violations } = await page.evaluate('axe.run()');
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
