import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Engine, Platform } from '../../bridge/platform.ts';
import { operationInputs, type OperationName, type Operations, type Topic } from '../../common/operations.ts';
import type { PromptContext } from '../../common/prompts.ts';
import { appFolder } from '../app-files.ts';
import { joinThreads } from './calls.ts';
import type { EngineFunctions, Facts, MainFunctions, Showing } from './contract.ts';

/** With the default, watching a few thousand campaigns takes 70 MB more. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

export interface EngineThread extends Engine {
  /** Holds this thread until the engine has stopped, or the time is up. */
  stopSync(waitMs: number): void;
}

/**
 * Runs the engine on a thread of its own. On Electron's main thread each socket event goes through a second
 * thread and Chromium's loop, which doubles what a call costs, and a large result would hold up the dialogs.
 */
export async function startEngineThread(
  platform: Platform,
  crashed: (error: Error) => void,
): Promise<EngineThread> {
  const { profile, installation, system, hasUpdateFeed, keychain, person, notifier, network, shell } =
    platform;
  const workerData: Facts = { profile, installation, system, hasUpdateFeed, locales: shell.locales() };
  const worker = new Worker(join(appFolder, 'dist', 'engine.cjs'), { workerData, resourceLimits }).on(
    'error',
    crashed,
  );
  const listeners = new Set<(topic: Topic) => void>();
  const prompts = new Map<number, AbortController>();

  function show<Value>(
    { id, ...rest }: Showing,
    open: (context: PromptContext) => Promise<Value>,
  ): Promise<Value> {
    const closing = new AbortController();
    prompts.set(id, closing);
    return open({ ...rest, signal: closing.signal, shown: () => void engine('shown', id) }).finally(() =>
      prompts.delete(id),
    );
  }

  const engine = joinThreads<EngineFunctions>(worker, {
    ...network,
    ...shell,
    notificationFailure: async () => shell.notificationFailure?.(),
    get: (account) => keychain.get(account),
    set: (account, secret) => keychain.set(account, secret),
    delete: (account) => keychain.delete(account),
    accounts: () => keychain.accounts(),
    notify: (alert) => notifier.notify(alert),
    approve: (prompt, showing) => show(showing, (context) => person.approve(prompt, context)),
    ask: (prompt, showing) => show(showing, (context) => person.ask(prompt, context)),
    expectChecklist: () => person.expectChecklist?.(),
    openLink: (url) => person.openLink(url),
    closePrompt: (id) => prompts.get(id)?.abort(),
    changed: (topic) => listeners.forEach((listener) => listener(topic)),
  } satisfies MainFunctions);
  await engine('started');

  const names = Object.keys(operationInputs) as OperationName[];
  return {
    operations: Object.fromEntries(
      names.map((name) => [name, (input: unknown) => engine('run', name, input)]),
    ) as Operations,
    onChange(listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    suspend: () => void engine('suspend'),
    resume: () => void engine('resume'),
    whenIdle: (options) => engine('whenIdle', options),
    stop: (options) => engine('stop', options),
    stopSync(waitMs): void {
      const stopped = new Int32Array(new SharedArrayBuffer(4));
      void engine('stopAndSignal', stopped);
      Atomics.wait(stopped, 0, 0, waitMs);
    },
  };
}
