// The engine's end. It runs on its own thread, and so cannot reach Electron.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { startEngine } from '../../bridge/engine.ts';
import type { PromptContext } from '../../common/prompts.ts';
import { joinThreads } from './calls.ts';
import type { EngineFunctions, Facts, MainFunctions, Showing } from './contract.ts';

const { locales, ...facts } = workerData as Facts;
const prompts = new Map<number, PromptContext>();
let lastPrompt = 0;

async function show<Value>(
  context: PromptContext,
  open: (showing: Showing) => Promise<Value>,
): Promise<Value> {
  const { signal, deadline, waiting, again } = context;
  const id = ++lastPrompt;
  const close = (): void => void main('closePrompt', id);
  prompts.set(id, context);
  signal.addEventListener('abort', close);
  try {
    return await open({ id, deadline, waiting, again });
  } finally {
    signal.removeEventListener('abort', close);
    prompts.delete(id);
  }
}

const main = joinThreads<MainFunctions>(parentPort as MessagePort, {
  started: async () => void (await engine).onChange((topic) => void main('changed', topic)),
  run: async (name, input) => (await engine).operations[name](input as never),
  shown: (id) => prompts.get(id)?.shown(),
  suspend: async () => (await engine).suspend(),
  resume: async () => (await engine).resume(),
  whenIdle: async (options) => (await engine).whenIdle(options),
  stop: async (options) => (await engine).stop(options),
  async stopAndSignal(stopped) {
    await (await engine).stop({ deliberate: false });
    Atomics.store(stopped, 0, 1);
    Atomics.notify(stopped, 0);
  },
} satisfies EngineFunctions);

const engine = startEngine({
  ...facts,
  keychain: {
    get: (account) => main('get', account),
    set: (account, secret) => main('set', account, secret),
    delete: (account) => main('delete', account),
    accounts: () => main('accounts'),
  },
  person: {
    approve: (prompt, context) => show(context, (showing) => main('approve', prompt, showing)),
    ask: (prompt, context) => show(context, (showing) => main('ask', prompt, showing)),
    expectChecklist: () => void main('expectChecklist'),
    openLink: (url) => main('openLink', url),
  },
  notifier: { notify: (alert) => void main('notify', alert).catch(console.error) },
  network: {
    certificateAuthorities: () => main('certificateAuthorities'),
    proxyFor: (url) => main('proxyFor', url),
  },
  shell: {
    locales: () => locales,
    setStartAtLogin: (enabled) => main('setStartAtLogin', enabled),
    chooseFileToSave: (name) => main('chooseFileToSave', name),
    notificationFailure: () => main('notificationFailure'),
    quitAndRemoveProfile: () => void main('quitAndRemoveProfile'),
  },
});
// `started` reports it.
engine.catch(() => undefined);
// As on Electron's main thread: one forgotten promise must not end every conversation.
process.on('unhandledRejection', (error) => console.error(error));
