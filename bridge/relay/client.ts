import { limitsOfClient, type HostLimits } from '../../common/host-limits.ts';
import { shorten } from '../../common/plain-text.ts';
import type { Requester } from '../upstream/handshake.ts';
import { isObject, textOf, type JsonObject } from '../wire/json.ts';
import { agreedLegacyVersion, LOG_LEVELS, META, MODERN_VERSION, type Era } from '../wire/protocol.ts';
import { ERROR, errorReply, type Reply } from '../wire/rpc.ts';

/** Who makes a request: from `initialize` for a legacy client, from each request's envelope for a modern one. */
export interface Client extends Requester, HostLimits {
  era: Era;
  version: string;
  app: string;
}

function clientOf(era: Era, version: string, info: unknown, capabilities: unknown): Client {
  const clientInfo = isObject(info) ? info : undefined;
  const name = textOf(clientInfo?.['name']);
  return {
    era,
    version,
    clientInfo,
    capabilities: isObject(capabilities) ? capabilities : undefined,
    app: shorten(textOf(clientInfo?.['title']) || name || 'MCP', 60),
    ...limitsOfClient(name),
  };
}

export function legacyClient(params: JsonObject): Client {
  return clientOf(
    'legacy',
    agreedLegacyVersion(params['protocolVersion']),
    params['clientInfo'],
    params['capabilities'],
  );
}

export function logLevelFault(level: unknown): Reply | undefined {
  if (LOG_LEVELS.includes(level as string)) return undefined;
  return errorReply(ERROR.invalidParams, `The log level must be one of ${LOG_LEVELS.join(', ')}.`);
}

/** A reply is the reason why the envelope is refused. */
export function modernClient(meta: JsonObject): Client | Reply {
  const [version, capabilities, logLevel] = [
    meta[META.protocolVersion],
    meta[META.clientCapabilities],
    meta[META.logLevel],
  ];
  if (typeof version !== 'string' || !isObject(capabilities)) {
    const needs = `${META.protocolVersion} and ${META.clientCapabilities}`;
    return errorReply(ERROR.invalidParams, `Send initialize first, or give each request's _meta ${needs}.`);
  }
  if (version !== MODERN_VERSION) {
    return errorReply(ERROR.unsupportedVersion, 'Unsupported protocol version.', {
      supported: [MODERN_VERSION],
      requested: version,
    });
  }
  const fault = logLevel === undefined ? undefined : logLevelFault(logLevel);
  return (
    fault ?? {
      ...clientOf('modern', version, meta[META.clientInfo], capabilities),
      logLevel: textOf(logLevel) || undefined,
    }
  );
}

/** A modern client gets logs only on request; a legacy one gets them all until it sets a level. */
export function wantsLog({ era, logLevel }: Client, params: JsonObject): boolean {
  if (logLevel === undefined) return era === 'legacy';
  return LOG_LEVELS.indexOf(textOf(params['level'])) >= LOG_LEVELS.indexOf(logLevel);
}
