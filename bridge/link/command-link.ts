import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { operationInputs, type Operations } from '../../common/operations.ts';
import { attempt } from '../../common/user-error.ts';
import { joined } from '../wire/lines.ts';
import { FRAME, writeFrame, type FrameHandler } from './frames.ts';

/** None of these reads a token, answers a prompt, replaces an instance or loosens a rule. */
const COMMANDS = [
  'state',
  'doctor',
  'instances.add',
  'hosts.list',
  'hosts.connect',
  'hosts.disconnect',
] as const;
export type Command = (typeof COMMANDS)[number];

/** The app's end of the CLI's link. */
export function commandLink(socket: Socket, operations: Operations): FrameHandler {
  const run = (payload: Buffer[]): unknown => {
    const { name, input } = JSON.parse(joined(payload).toString()) as { name: unknown; input: unknown };
    const command = COMMANDS.find((each) => each === name);
    if (!command) throw new Error('that operation is only available in the window');
    const given = operationInputs[command].parse(input);
    if (command !== 'instances.add') return operations[command](given as never);
    // A command that is interrupted stores nothing.
    const checkId = randomUUID();
    socket.once('close', () => void operations['instances.cancelCheck']({ checkId }));
    return operations[command]({ ...given, checkId } as never);
  };
  return (_kind, number, payload) => {
    void attempt(() => run(payload)).then((result) => {
      if (socket.writable) writeFrame(socket, FRAME.reply, number, [`${JSON.stringify(result)}\n`]);
    });
  };
}
