import { version } from '../../package.json';
import { listOf, objectOf, stringify, textOf, type JsonObject } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import {
  APPS_EXTENSION,
  LEGACY_VERSIONS,
  META,
  metaOf,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
  type Era,
} from '../wire/protocol.ts';
import { ERROR, notification } from '../wire/rpc.ts';
import { upstreamError, UpstreamError } from './upstream-error.ts';
import type { HttpClient } from './http.ts';
import { mirroredHeaders } from './mirrored-headers.ts';
import { detailOf, post, postOneWay, type Posted } from './post.ts';

/** What a server says of itself, in either era. */
export interface ServerDescription {
  era: Era;
  protocolVersion: string;
  serverInfo: JsonObject;
  capabilities: JsonObject;
  instructions: string;
}

export interface Connection {
  readonly http: HttpClient;
  readonly server: ServerDescription;
  /** For every request: the version, and the session if the server gave one. */
  readonly headers: Record<string, string>;
}

/** What a request says about the app behind it. A legacy server hears none of it. */
export interface Requester {
  clientInfo?: JsonObject;
  capabilities?: JsonObject;
  logLevel?: string;
}

const BRIDGE_INFO = { name: 'trackily-bridge', title: 'Trackily Bridge', version };
/** The person answers questions through us. Sampling and roots are deprecated and never declared. */
const QUESTIONS = { elicitation: { form: {}, url: {} } };
/** One tool list and one legacy session serve every client, so they declare Apps for those that can show them. */
export const SHARED_CAPABILITIES = {
  ...QUESTIONS,
  extensions: { [APPS_EXTENSION]: { mimeTypes: ['text/html;profile=mcp-app'] } },
};
const MODERN_HEADERS = { 'mcp-protocol-version': MODERN_VERSION };
const SILENCE_MS = 10_000;

export function envelope({ clientInfo, capabilities, logLevel }: Requester): JsonObject {
  const apps = objectOf(capabilities?.['extensions'])[APPS_EXTENSION];
  return {
    [META.protocolVersion]: MODERN_VERSION,
    [META.clientCapabilities]: apps ? { ...QUESTIONS, extensions: { [APPS_EXTENSION]: apps } } : QUESTIONS,
    [META.clientInfo]: clientInfo ?? BRIDGE_INFO,
    [META.logLevel]: logLevel,
  };
}

function describe(era: Era, protocolVersion: string, result: JsonObject): ServerDescription {
  const serverInfo = objectOf(metaOf(result)[META.serverInfo] ?? result['serverInfo']);
  return {
    era,
    protocolVersion,
    serverInfo,
    capabilities: objectOf(result['capabilities']),
    instructions: textOf(result['instructions']),
  };
}

function refusal(http: HttpClient, posted: Posted): UpstreamError {
  if (!posted.reply) return upstreamError('not-trackily', (say) => say.notTrackily(http.host, posted.status));
  const detail = detailOf(http, posted);
  // Some servers report a bad token as a JSON-RPC error under HTTP 200.
  if (
    /unauthori[sz]ed|(?:invalid|missing|expired|revoked).{0,20}token|token.{0,20}(?:invalid|expir|revoked)|jeton/i.test(
      detail,
    )
  ) {
    return upstreamError('token-rejected', (say) => say.tokenRejected(http.host), {
      outcome: 'token-rejected',
    });
  }
  return upstreamError('protocol-refused', (say) => say.handshakeRefused(http.host, detail));
}

async function ask(
  http: HttpClient,
  id: number,
  method: string,
  params: JsonObject,
  headers: Record<string, string>,
): Promise<Posted> {
  try {
    return await post(http, { jsonrpc: '2.0', id, method, params }, { headers, silenceMs: SILENCE_MS });
  } catch (error) {
    // A page or an empty body in place of a reply.
    if (error instanceof UpstreamError && error.report.code === 'no-answer' && error.facts.retryable)
      return { status: 200 };
    throw error;
  }
}

/**
 * Asks with `server/discover`, which a lax legacy server cannot mistake for an action. Returns the modern
 * connection, or else the legacy version to ask for.
 */
async function probe(http: HttpClient, nextId: () => number, retried = false): Promise<Connection | string> {
  const headers = { ...MODERN_HEADERS, ...mirroredHeaders('server/discover', {}) };
  const posted = await ask(http, nextId(), 'server/discover', { _meta: envelope({}) }, headers);
  const result = parseRaw(posted.reply?.result ?? {});
  const code = posted.reply?.error?.['code'];
  const offered = listOf(
    code === ERROR.unsupportedVersion
      ? objectOf(posted.reply?.error?.['data'])['supported']
      : result['supportedVersions'],
  );
  if (offered.includes(MODERN_VERSION)) {
    if (code === undefined)
      return { http, server: describe('modern', MODERN_VERSION, result), headers: MODERN_HEADERS };
    if (!retried) return probe(http, nextId, true);
  }
  const legacyVersion = LEGACY_VERSIONS.find((each) => offered.includes(each));
  const modernOnly = offered.length > 0 || code === ERROR.headerMismatch || code === ERROR.missingCapability;
  if (!legacyVersion && modernOnly) throw refusal(http, posted);
  return legacyVersion ?? NEWEST_LEGACY_VERSION;
}

async function initialize(http: HttpClient, id: number, wanted: string): Promise<Connection> {
  const params = { protocolVersion: wanted, capabilities: SHARED_CAPABILITIES, clientInfo: BRIDGE_INFO };
  const posted = await ask(http, id, 'initialize', params, {});
  const result = parseRaw(posted.reply?.result ?? {});
  const agreed = textOf(result['protocolVersion']);
  if (!/^[\w.-]{1,20}$/.test(agreed)) throw refusal(http, posted);
  if (![...LEGACY_VERSIONS, MODERN_VERSION].includes(agreed))
    throw upstreamError('protocol-refused', (say) => say.versionUnknown(http.host, http.quote(agreed)));
  const headers = {
    'mcp-protocol-version': agreed,
    ...(posted.sessionId && { 'mcp-session-id': posted.sessionId }),
  };
  await postOneWay(http, notification('notifications/initialized'), headers);
  return { http, server: describe('legacy', agreed, result), headers };
}

async function connect(http: HttpClient, nextId: () => number, keep?: Connection): Promise<Connection> {
  let fault: UpstreamError | undefined;
  const probed = await probe(http, nextId).catch((error: unknown) => {
    // A legacy server may crash on, or forbid, a method that it has never heard of. Only `initialize` can tell.
    if (!(error instanceof UpstreamError && ['server-error', 'forbidden'].includes(error.report.code)))
      throw error;
    fault = error;
    return NEWEST_LEGACY_VERSION;
  });
  if (typeof probed !== 'string') return probed;
  if (keep?.headers['mcp-session-id']) {
    // A server that is down fails the probe in the same way, and must not pass for one that is as it was.
    if (fault) await ask(http, nextId(), 'ping', {}, keep.headers);
    return keep;
  }
  return initialize(http, nextId(), probed).catch((error: unknown) => {
    // A modern server that stumbled on the probe refuses `initialize` too, but that is not what is wrong with it.
    throw fault && error instanceof UpstreamError && error.report.code === 'protocol-refused' ? fault : error;
  });
}

/** Finds the server's era and opens a connection in it. Returns `keep` itself if nothing about it has changed. */
export async function handshake(
  http: HttpClient,
  nextId: () => number,
  keep?: Connection,
): Promise<Connection> {
  const connection = await connect(http, nextId, keep);
  const summary = ({ server, headers }: Connection): string => stringify({ ...server, headers });
  return keep && summary(keep) === summary(connection) ? keep : connection;
}
