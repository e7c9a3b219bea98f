import type { LoggingLevel, RequestMethod } from '@modelcontextprotocol/client';
import { objectOf, type Json, type JsonObject } from './json.ts';
import { parseRaw } from './parse-json.ts';
import * as sdk from './sdk-constants.ts';

/** `legacy` opens with `initialize`; `modern` is stateless and carries an envelope in each request. */
export type Era = 'legacy' | 'modern';

export const MODERN_VERSION = '2026-07-28';
export const NEWEST_LEGACY_VERSION = sdk.LATEST_PROTOCOL_VERSION;
export const LEGACY_VERSIONS = sdk.SUPPORTED_PROTOCOL_VERSIONS;

export const META = {
  protocolVersion: sdk.PROTOCOL_VERSION_META_KEY,
  clientCapabilities: sdk.CLIENT_CAPABILITIES_META_KEY,
  clientInfo: sdk.CLIENT_INFO_META_KEY,
  logLevel: sdk.LOG_LEVEL_META_KEY,
  serverInfo: sdk.SERVER_INFO_META_KEY,
  subscriptionId: sdk.SUBSCRIPTION_ID_META_KEY,
} as const;

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';

export const LOG_LEVELS: string[] = [
  'debug',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
] satisfies LoggingLevel[];

/** Methods that change no data, and so may be sent again. `tools/call` is never one of them. */
export type ReadMethod = Extract<
  RequestMethod,
  | 'ping'
  | 'server/discover'
  | `${string}/list`
  | `resources/${string}`
  | 'prompts/get'
  | 'completion/complete'
>;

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
