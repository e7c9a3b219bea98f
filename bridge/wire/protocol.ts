import { objectOf, type Json, type JsonObject } from './json.ts';
import { parseRaw } from './parse-json.ts';

/** `legacy` opens with `initialize`; `modern` is stateless and carries an envelope in each request. */
export type Era = 'legacy' | 'modern';

export const MODERN_VERSION = '2026-07-28';
export const NEWEST_LEGACY_VERSION = '2025-11-25';
export const LEGACY_VERSIONS = [NEWEST_LEGACY_VERSION, '2025-06-18', '2025-03-26', '2024-11-05'];

export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
} as const;

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

/** The lists that a server can announce changes to, by the capability that covers each. */
export const LISTS = {
  tools: { filter: 'toolsListChanged', changed: 'notifications/tools/list_changed' },
  prompts: { filter: 'promptsListChanged', changed: 'notifications/prompts/list_changed' },
  resources: { filter: 'resourcesListChanged', changed: 'notifications/resources/list_changed' },
} as const;
export type ListName = keyof typeof LISTS;
export const LIST_NAMES = Object.keys(LISTS) as ListName[];

/** Methods that list something: the member that holds the items, and the list whose changes outdate them. */
export const LIST_METHODS = new Map<string, { member: string; list: ListName }>([
  ['tools/list', { member: 'tools', list: 'tools' }],
  ['prompts/list', { member: 'prompts', list: 'prompts' }],
  ['resources/list', { member: 'resources', list: 'resources' }],
  ['resources/templates/list', { member: 'resourceTemplates', list: 'resources' }],
]);

export function metaOf(holder: JsonObject): JsonObject {
  return objectOf(parseRaw(holder['_meta']));
}

/** Servers from before 2026-07-28 give none. */
export function resultTypeOf(result: JsonObject): Json {
  return result['resultType'] ?? 'complete';
}

/** The era that a request claims for itself; undefined if it relies on an earlier `initialize`. */
export function claimedEra(method: string, params: JsonObject): Era | undefined {
  const meta = metaOf(params);
  if (method === 'initialize' && 'protocolVersion' in params) return 'legacy';
  if (META.protocolVersion in meta || META.clientCapabilities in meta || method === 'server/discover')
    return 'modern';
  return method === 'initialize' ? 'legacy' : undefined;
}

export function agreedLegacyVersion(requested: Json | undefined): string {
  return LEGACY_VERSIONS.find((version) => version === requested) ?? NEWEST_LEGACY_VERSION;
}
