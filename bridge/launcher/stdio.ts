import type { ToolListChoice } from '../../common/host-limits.ts';
import { MAX_MESSAGE_BYTES } from '../wire/limits.ts';
import { joined, splitLines } from '../wire/lines.ts';
import { overlongMessage, readClientLine } from './client-messages.ts';
import { Launcher } from './launcher.ts';

/** For requests piped in just before the end. Hosts send a signal two seconds after they close stdin. */
const LAST_REPLIES_MS = 1000;

/** Hosts never restart a dead server, so this exits only when stdin ends, stdout breaks or a signal comes. */
export function runLauncher(profile: string, instance: string, tools: ToolListChoice = 'auto'): void {
  const launcher = new Launcher(profile, instance, tools);
  const feed = splitLines(MAX_MESSAGE_BYTES, {
    line: (pieces) => launcher.fromClient(readClientLine(joined(pieces))),
    overlong: (head, tail) => launcher.fromClient(overlongMessage(head, tail)),
  });
  const exit = (): never => process.exit(0);
  const leave = async (): Promise<void> => {
    setTimeout(exit, LAST_REPLIES_MS);
    // The last line may lack its newline.
    feed(Buffer.from('\n'));
    await launcher.clientLeft();
    process.stdout.write('', exit);
  };
  process.stdin.on('data', feed).on('end', leave).on('error', exit);
  process.stdout.on('error', exit);
}
