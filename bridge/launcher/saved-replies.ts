import { listStyleFor, type HostLimits, type ToolListChoice } from '../../common/host-limits.ts';
import { readRunFile } from '../link/run-files.ts';
import { objectOf, type JsonObject } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { agreedLegacyVersion, MODERN_VERSION, type Era } from '../wire/protocol.ts';
import { savedListKey } from '../wire/saved-replies.ts';
import type { ClientRequest } from './client-messages.ts';

const capabilities = { tools: { listChanged: true } };

/** Hosts never retry a failed handshake, so these hold even if the app has saved nothing. */
const FALLBACKS: Record<Era, Record<string, JsonObject>> = {
  legacy: {
    initialize: { capabilities, serverInfo: { name: 'Trackily Bridge', version: '0' } },
    ping: {},
    'logging/setLevel': {},
    'resources/unsubscribe': {},
  },
  modern: {
    'server/discover': { supportedVersions: [MODERN_VERSION], capabilities, ttlMs: 0, cacheScope: 'private' },
  },
};

/** The result to give while the app cannot be had, if the request has one that needs no app. */
export function savedResult(
  profile: string,
  instance: string,
  request: ClientRequest,
  { era, tools, host }: { era: Era; tools: ToolListChoice; host: HostLimits },
): JsonObject | undefined {
  const { method, params } = request;
  if (method === 'tools/call' || params['cursor'] !== undefined) return undefined;
  const file = readRunFile(profile, `replies-${instance}`);
  const key =
    method === 'tools/list' ? savedListKey(listStyleFor(tools, host, file?.toolCount ?? 0)) : method;
  const saved = file?.[era]?.[key] ?? file?.[era]?.[method];
  const fallback = Object.hasOwn(FALLBACKS[era], method) ? FALLBACKS[era][method] : undefined;
  const result = typeof saved === 'string' ? objectOf(tryParseJson(saved, { levels: 1 })) : fallback;
  if (method !== 'initialize') return result;
  return { ...result, protocolVersion: agreedLegacyVersion(params['protocolVersion']) };
}
