import { connect, type Socket } from 'node:net';
import type { ToolListChoice } from '../../common/host-limits.ts';
import { joined } from '../wire/lines.ts';
import { objectOf, textOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { FRAME, LINK_VERSION, readFrames, writeFrame, type FrameHandler } from './frames.ts';
import { readRunFile } from './run-files.ts';

export type LinkAttempt =
  | { kind: 'linked'; socket: Socket; instanceId: string }
  | { kind: 'absent' }
  /** The app is running and will not serve this caller. */
  | { kind: 'refused'; reason: string };

/** An app started with stale desktop variables may accept a connection and never answer. */
const HELLO_TIMEOUT_MS = 3000;

/** With an instance's name or id the link relays MCP; without one it takes commands. */
export function linkToApp(
  profile: string,
  instance: string | undefined,
  handle: FrameHandler,
  tools?: ToolListChoice,
): Promise<LinkAttempt> {
  const link = readRunFile(profile, 'link');
  if (typeof link?.address !== 'string' || link.address === '') return Promise.resolve({ kind: 'absent' });
  return new Promise((resolve) => {
    const socket = connect({ path: link.address });
    const timer = setTimeout(() => socket.destroy(), HELLO_TIMEOUT_MS);
    let greeted = false;
    socket.on('error', () => socket.destroy());
    socket.once('close', () => {
      clearTimeout(timer);
      resolve({ kind: 'absent' });
    });
    // No limit: a batch's reply joins several answers, and dropping it would hide what ran.
    readFrames(socket, Infinity, (kind, number, payload) => {
      if (greeted) return handle(kind, number, payload);
      const hello = objectOf(tryParseJson(joined(payload)));
      const genuine = kind === FRAME.hello && hello['key'] === link.appKey;
      const reason = textOf(hello['refusal']);
      greeted = genuine && !reason;
      clearTimeout(timer);
      if (genuine)
        resolve(
          reason
            ? { kind: 'refused', reason }
            : { kind: 'linked', socket, instanceId: textOf(hello['instanceId']) },
        );
      if (!greeted) socket.destroy();
    });
    const hello = { version: LINK_VERSION, key: link.clientKey, instance, tools };
    writeFrame(socket, FRAME.hello, 0, [`${JSON.stringify(hello)}\n`], true);
  });
}

const POLL_MS = 15;

/** Tries until a starting app answers, or `givenUp` says that it will not. */
export async function linkWhenUp(
  attempt: () => Promise<LinkAttempt>,
  givenUp: () => boolean,
): Promise<LinkAttempt> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const result = await attempt();
    if (result.kind !== 'absent' || givenUp()) return result;
  }
}
