import type { Socket } from 'node:net';
import { FRAME, writeFrame } from '../link/frames.ts';

const CHECK_MS = 5000;
const UNANSWERED_CHECKS = 3;

/**
 * Cuts the link to an app that is running but frozen, so that open requests are settled as after a kill.
 * Checks are counted rather than timed, which keeps the computer's sleep from looking like a freeze.
 */
export function startHeartbeat(link: Socket, awaitsApp: () => boolean): void {
  let heard = link.bytesRead;
  let unanswered = 0;
  const timer = setInterval(() => {
    // While the client is not reading, neither are we.
    if (link.bytesRead !== heard || link.isPaused() || !awaitsApp())
      [heard, unanswered] = [link.bytesRead, 0];
    else if (unanswered++ < UNANSWERED_CHECKS) writeFrame(link, FRAME.heartbeat, 0);
    else link.destroy();
  }, CHECK_MS);
  link.once('close', () => clearInterval(timer));
}
