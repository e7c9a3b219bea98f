import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesHolding } from '../operations/setting.ts';
import {
  answer,
  APPROVAL,
  appPid,
  connectedApp,
  connectedDesktop,
  endOf,
  processEnded,
  readPrompt,
  stopApp,
} from '../support/desktop-bridge.ts';
import { textOf } from '../support/raw-client.ts';

const deletion = { tool: 'delete_campaign', arguments: { campaign_id: 3 } };

test.each(['legacy', 'modern'])(
  'a destructive call runs once after Approve, and no token leaks (%s)',
  async (era) => {
    const { desktop, trackily, claude } = await connectedDesktop({}, { era });
    expect(await desktop.keychainItems()).toContain(`secret = ${trackily.token}`);
    expect(textOf(await claude.call('list_campaigns'))).toContain(trackily.data.campaigns[0].name);

    const result = claude.call(deletion.tool, deletion.arguments);
    const dialog = await readPrompt(desktop, APPROVAL);
    expect(trackily.executions).toEqual([]);
    await desktop.keys(dialog, 'Tab', 'Return');
    expect(endOf(await result)).toBe('done');
    expect(trackily.executions).toEqual([deletion]);

    expect(trackily.issuedTokens).toHaveLength(1);
    expect(claude.lines.join()).not.toContain(trackily.issuedTokens[0]);
    expect(filesHolding(desktop.home, trackily.token)).toEqual([]);
    const pids = [claude.child.pid, ...(await desktop.pids())];
    expect(pids).toContain(await appPid(desktop));
    const processes = pids.flatMap((pid) => [`/proc/${pid}/cmdline`, `/proc/${pid}/environ`]);
    expect(processes.filter((path) => readFileSync(path).includes(trackily.token))).toEqual([]);
  },
);

test('Cancel, Escape, closing the dialog and a cancelled call each run nothing', async () => {
  const { desktop, trackily, claude } = await connectedDesktop();
  for (const key of ['Return', 'space', 'Escape', 'alt+F4']) {
    const result = claude.call(deletion.tool, deletion.arguments);
    await answer(desktop, APPROVAL, key);
    expect(endOf(await result), key).toBe('declined');
    await desktop.windowGone(APPROVAL);
  }
  const { id } = claude.call(deletion.tool, deletion.arguments);
  await desktop.window(APPROVAL);
  claude.cancel(id);
  await desktop.windowGone(APPROVAL);

  expect(endOf(await claude.call('list_campaigns'))).toBe('done');
  expect(trackily.executions).toEqual([]);
  expect(trackily.issuedTokens.filter((token) => claude.lines.join().includes(token))).toEqual([]);
});

test('the deadline closes the dialog and runs nothing', async () => {
  const { desktop, trackily, claude } = await connectedDesktop({}, { tokenLifeSeconds: 5 });
  const result = claude.call(deletion.tool, deletion.arguments);
  await desktop.window(APPROVAL);
  expect(endOf(await result)).toBe('expired');
  await desktop.windowGone(APPROVAL);
  expect(trackily.executions).toEqual([]);
});

test('an otherwise idle app acts on each answer without waiting for something else to wake it', async () => {
  const { desktop, trackily, claude } = await connectedDesktop();
  for (const campaign_id of [1, 2, 3]) {
    const result = claude.call('pause_campaign', { campaign_id });
    await answer(desktop, APPROVAL, 'Tab', 'Return');
    await expect.poll(() => trackily.executions, { timeout: 3000 }).toHaveLength(campaign_id);
    await result;
  }
});

test('the launcher outlives a killed app, and the next call works', async () => {
  const { desktop, trackily, claude } = await connectedDesktop();
  const interrupted = claude.call(deletion.tool, deletion.arguments);
  await desktop.window(APPROVAL);
  await stopApp(desktop, 'SIGKILL');
  expect(endOf(await interrupted)).toBe('app-not-running');
  await desktop.windowGone(APPROVAL);
  expect(trackily.executions).toEqual([]);

  const result = claude.call(deletion.tool, deletion.arguments);
  await answer(desktop, APPROVAL, 'Tab', 'Return');
  expect(endOf(await result)).toBe('done');
  expect(trackily.executions).toEqual([deletion]);
});

test('an engine that crashes under an open dialog ends the app, and the launcher starts it again', async () => {
  const { desktop, trackily, app, claude } = await connectedApp();
  const interrupted = claude.call(deletion.tool, deletion.arguments);
  await desktop.window(APPROVAL);
  const pid = await appPid(desktop);
  // The app has no way to fail on request, so the debugger throws on the engine's thread.
  await app.evaluate(() => {
    const session = new (process.getBuiltinModule('node:inspector').Session)();
    const expression = 'setTimeout(() => { throw new Error("A bug in the engine"); }, 200)';
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } });
    session.connect();
    session.on('NodeWorker.attachedToWorker', ({ params: { sessionId } }) =>
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message }),
    );
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  });
  await processEnded(pid);
  expect(endOf(await interrupted)).toBe('app-not-running');
  expect(endOf(await claude.call('list_campaigns'))).toBe('done');
  expect(trackily.executions).toEqual([]);
});
