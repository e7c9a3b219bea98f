import { textOf } from '../wire/json.ts';
import { ERROR } from '../wire/rpc.ts';
import type { Connection } from './handshake.ts';
import type { Posted } from './post.ts';

const MODERN_REQUEST_FAULTS: unknown[] = [
  ERROR.headerMismatch,
  ERROR.missingCapability,
  ERROR.invalidParams,
  ERROR.methodNotFound,
];
const LEGACY_COMPLAINTS: unknown[] = [
  ERROR.invalidRequest,
  ERROR.methodNotFound,
  ERROR.legacyResourceMissing,
  -32000,
];

/** Whether an answer suggests that the server has changed era, or forgotten our session. */
export function suggestsStaleConnection({ server }: Connection, { status, reply }: Posted): boolean {
  const code = reply?.error?.['code'];
  if (code === ERROR.unsupportedVersion) return true;
  const refused = status === 400 || status === 404;
  if (server.era === 'legacy') return refused;
  return refused ? !MODERN_REQUEST_FAULTS.includes(code) : LEGACY_COMPLAINTS.includes(code);
}

/** Whether a doubtful answer is about the session. */
export function lostSession({ headers }: Connection, { status, reply }: Posted): boolean {
  const saysSo = status === 404 || !reply || /session/i.test(textOf(reply.error?.['message']));
  return 'mcp-session-id' in headers && saysSo;
}
