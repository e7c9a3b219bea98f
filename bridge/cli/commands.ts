import { createRequire } from 'node:module';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { toolListChoice, type ToolListChoice } from '../../common/host-limits.ts';
import { HOST_IDS } from '../../common/hosts.ts';
import { reportOf } from '../../common/user-error.ts';
import { version } from '../../package.json';
import { runLauncher } from '../launcher/stdio.ts';
import { handleNamed } from '../link/run-files.ts';
import { DEFAULT_INSTANCE_NAME } from '../store/profile.ts';
import { add } from './add.ts';
import { runApp } from './app-process.ts';
import { editHost } from './connect.ts';
import { printDoctor } from './doctor.ts';
import { cliError, language, words } from './words.ts';

type Options = NonNullable<ParseArgsConfig['options']>;
type Values<Given extends Options> = ReturnType<typeof parseArgs<{ options: Given }>>['values'];
/** Gives the exit code, or nothing if it leaves a program running that sets its own. */
type Command = (profile: string, args: string[]) => Promise<number | undefined>;

const FLAG = { type: 'boolean' } as const;
const TEXT = { type: 'string' } as const;

/** A mistake is answered with the usage alone: what was typed may be a token. */
function command<const Given extends Options>(
  usage: string,
  options: Given,
  run: (profile: string, values: Values<Given>, operand: string) => Promise<number | undefined>,
): Command {
  const operands = /^\w+ [A-Z]/.test(usage) ? 1 : 0;
  return (profile, args) => {
    try {
      const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
      if (positionals.length === operands) return run(profile, values as Values<Given>, positionals[0] ?? '');
    } catch {
      // An unknown option, or one without its value.
    }
    const holdsToken = args.some((arg) => /^(?:--token|tly_)/i.test(arg));
    throw cliError('usage', (say) => (holdsToken ? say.tokenAsArgument : say.usage(usage)));
  };
}

function chosenList(typed: string | undefined): ToolListChoice | undefined {
  const choice = toolListChoice(typed?.toLowerCase());
  if (typed !== undefined && !choice) throw cliError('usage', (say) => say.unknownToolList);
  return choice;
}

const COMMANDS = new Map<string, Command>(
  Object.entries({
    start: command('start [--hidden]', { hidden: FLAG }, (profile, { hidden = false }) =>
      runApp(profile, hidden),
    ),
    add: command(
      'add URL [--name NAME] [--header NAME]… [--allow-http] [--pin FINGERPRINT]',
      { name: TEXT, header: { ...TEXT, multiple: true }, 'allow-http': FLAG, pin: TEXT },
      async (
        profile,
        { name = DEFAULT_INSTANCE_NAME, header = [], 'allow-http': allowHttp, pin },
        address,
      ) => {
        if (header.some((each) => /[:=]\s*\S/.test(each)))
          throw cliError('usage', (say) => say.headerAsArgument);
        return add(profile, address, { name, headerNames: header, allowHttp, pin });
      },
    ),
    connect: command(
      'connect HOST [--instance NAME] [--tools auto|full|compact] [--replace]',
      { instance: TEXT, tools: TEXT, replace: FLAG },
      async (profile, options, host) =>
        editHost(profile, 'connect', host, { ...options, tools: chosenList(options.tools) }),
    ),
    disconnect: command('disconnect HOST [--instance NAME]', { instance: TEXT }, (profile, options, host) =>
      editHost(profile, 'disconnect', host, options),
    ),
    stdio: command(
      'stdio [--instance NAME] [--tools auto|full|compact]',
      { instance: TEXT, tools: TEXT },
      async (profile, { instance = DEFAULT_INSTANCE_NAME, tools }) =>
        void runLauncher(profile, handleNamed(profile, instance), chosenList(tools)),
    ),
    doctor: command('doctor [--json]', { json: FLAG }, (profile, { json = false }) =>
      printDoctor(profile, json),
    ),
    // A bundle of its own, which holds the SDK and the engine.
    demo: command('demo', {}, async () => void createRequire(import.meta.url)('./demo.cjs')),
  }),
);

async function dispatch(profile: string, args: string[]): Promise<number | undefined> {
  if (args[0] === 'help' || args.includes('--help') || args.includes('-h'))
    return void console.log(words.help(HOST_IDS.join(', ')));
  if (args.includes('--version') || args.includes('-v')) return void console.log(version);
  const [name = 'start', ...rest] = args[0]?.startsWith('-') ? ['start', ...args] : args;
  const run = COMMANDS.get(name);
  if (!run) throw cliError('usage', (say) => say.unknownCommand);
  return run(profile, rest);
}

export async function runCommand(profile: string, args: string[]): Promise<void> {
  try {
    process.exitCode = await dispatch(profile, args);
  } catch (error) {
    const { code, text } = reportOf(error);
    console.error(text[language]);
    process.exitCode = code === 'usage' ? 2 : 1;
  }
}
