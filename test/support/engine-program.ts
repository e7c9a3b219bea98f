import { appendFileSync, watch } from 'node:fs';
import { connect } from 'node:net';
import { format } from 'node:util';
import { startEngine } from '../../bridge/engine.ts';
import { controlLine } from './control-line.ts';

// The program that engine-process.ts runs. Its person, keychain and notifier are in the test, and outlive it.
const { control, faults, startable, ...places } = JSON.parse(process.argv[2]);
const args = [...process.execArgv, ...process.argv.slice(1)];
if (startable) places.installation.startCommand = { command: process.execPath, args };
console.error = (...parts) => appendFileSync(faults, `${format(...parts)}\n`);
process.on('uncaughtExceptionMonitor', (error) => console.error(error));
// Under `ulimit -f`, a write must fail as on a full disk, with no signal.
process.removeAllListeners('SIGXFSZ').on('SIGXFSZ', () => undefined);

let engine;
let prompts = 0;
const socket = connect(control).on('close', () => process.exit(0));
const ask = controlLine(socket, {
  run: (name, input) => engine.operations[name](input),
  stop: (options) => engine.stop(options).then(() => process.exit(0)),
  memory() {
    globalThis.gc();
    return process.memoryUsage();
  },
  dieOnWrite: (folder, prefix) =>
    void watch(folder, (_event, name) => name?.startsWith(prefix) && process.kill(process.pid, 'SIGKILL')),
});
const tell = (name, ...args) => void ask(name, ...args).catch(() => undefined);

const prompt =
  (kind) =>
  (shown, { signal }) => {
    const number = ++prompts;
    signal.addEventListener('abort', () => tell('closePrompt', number));
    return ask('prompt', kind, number, shown);
  };

async function main() {
  // As with Electron's single-instance lock, a second copy leaves quietly.
  if (!(await ask('lock', process.pid, process.env))) process.exit(0);
  engine = await startEngine({
    ...places,
    person: { approve: prompt('approve'), ask: prompt('ask'), openLink: async () => {} },
    keychain: {
      get: (account) => ask('getSecret', account),
      set: (account, secret) => ask('setSecret', account, secret),
      delete: (account) => ask('deleteSecret', account),
      accounts: () => ask('secretAccounts'),
    },
    notifier: { notify: (alert) => tell('notify', alert) },
    network: { certificateAuthorities: async () => undefined, proxyFor: async () => undefined },
    shell: {
      locales: () => ['en'],
      setStartAtLogin: async () => {},
      chooseFileToSave: async () => null,
      quitAndRemoveProfile() {},
    },
  });
  tell('ready');
}
void main();
