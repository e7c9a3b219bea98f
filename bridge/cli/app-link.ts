import type { ChildProcess } from 'node:child_process';
import { homedir } from 'node:os';
import type { OperationInput, OperationOutputs } from '../../common/operations.ts';
import { valueOf, type Attempt } from '../../common/user-error.ts';
import { linkToApp, linkWhenUp, type LinkAttempt } from '../link/client.ts';
import type { Command } from '../link/command-link.ts';
import { FRAME, writeFrame } from '../link/frames.ts';
import { joined } from '../wire/lines.ts';
import { spawnApp } from './app-process.ts';
import { cliError } from './words.ts';

const START_TIMEOUT_MS = 30_000;

function startDetached(profile: string): ChildProcess {
  const app = spawnApp(profile, true, { cwd: homedir(), detached: true, stdio: 'ignore' });
  app.unref();
  return app;
}

function onceStarted(app: ChildProcess, look: () => Promise<LinkAttempt>): Promise<LinkAttempt> {
  let giveUpAt = Date.now() + START_TIMEOUT_MS;
  app.on('error', () => (giveUpAt = 0));
  // A clean exit means that another copy holds the lock and is about to listen.
  app.on('exit', (code) => code !== 0 && (giveUpAt = 0));
  return linkWhenUp(look, () => Date.now() > giveUpAt);
}

/** Has the app run one operation, starting it if it is not running. */
export async function askApp<Name extends Command>(
  profile: string,
  name: Name,
  input: OperationInput<Name>,
  start: (profile: string) => ChildProcess = startDetached,
): Promise<OperationOutputs[Name]> {
  let onReply: ((payload: Buffer[]) => void) | undefined;
  const look = (): Promise<LinkAttempt> =>
    linkToApp(profile, undefined, (kind, _number, payload) => kind === FRAME.reply && onReply?.(payload));
  let link = await look();
  if (link.kind === 'absent') link = await onceStarted(start(profile), look);
  if (link.kind === 'absent') throw cliError('app-did-not-start', (say) => say.appDidNotStart);
  if (link.kind === 'refused') throw cliError('app-other-version', (say) => say.appOtherVersion);

  const { socket } = link;
  const reply = await new Promise<Buffer[]>((resolve, reject) => {
    onReply = resolve;
    socket.once('close', () => reject(cliError('app-went-away', (say) => say.appWentAway)));
    writeFrame(socket, FRAME.request, 1, [`${JSON.stringify({ name, input })}\n`]);
  }).finally(() => socket.destroy());
  return valueOf(JSON.parse(joined(reply).toString()) as Attempt<OperationOutputs[Name]>);
}
