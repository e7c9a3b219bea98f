import type { ServerDescription } from '../upstream/handshake.ts';
import { objectOf, stringify, textOf, without, type Json, type JsonObject } from '../wire/json.ts';
import { APPS_EXTENSION, MODERN_VERSION, NEWEST_LEGACY_VERSION } from '../wire/protocol.ts';
import type { SessionDeps } from './deps.ts';

/** For an instance that has never answered and cannot be reached. */
const UNKNOWN_SERVER: ServerDescription = {
  era: 'legacy',
  protocolVersion: NEWEST_LEGACY_VERSION,
  serverInfo: {},
  capabilities: { tools: {}, resources: {}, prompts: {} },
  instructions: '',
};

export function serverOf(deps: SessionDeps): ServerDescription {
  const server = deps.saved.description ?? UNKNOWN_SERVER;
  const { name, version } = server.serverInfo;
  const given = without(server.serverInfo, (key) => server.serverInfo[key] === null);
  if (textOf(name) && textOf(version) && given === server.serverInfo) return server;
  // Clients insist on both. The gate must not see this name, since it trusts a server that gives it.
  return {
    ...server,
    serverInfo: { ...given, name: textOf(name) || 'Trackily', version: textOf(version) || '0' },
  };
}

/** How the model is told which tracker it is working on. */
export function instanceInWords(deps: SessionDeps): string {
  const { instance, domain } = deps.origin('');
  return `the Trackily instance ${JSON.stringify(instance)} at ${domain}`;
}

/** Ours come first, since a host may keep only the start. */
export function instructionsOf(deps: SessionDeps): string {
  const ours = `You are connected to ${instanceInWords(deps)}, through Trackily Bridge. When a call needs confirmation, the bridge shows the person its preview on their desktop and carries it out if they approve. So call each tool once, never send a confirm token, and do not ask for confirmation in the conversation first; this replaces anything said below about confirm tokens. To make several such calls, use trackily_batch, so that the person decides once. If the tracker's own instructions below are cut short, trackily_guide returns them whole.`;
  return [ours, serverOf(deps).instructions].filter(Boolean).join('\n\n');
}

/** PHP writes `[]` for an empty object, and null for a flag that is not set. Clients refuse both. */
function capabilityIn(value: Json | undefined): JsonObject {
  const members = Object.entries(objectOf(value)).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([key, member]) => [key, stringify(member ?? null) === '[]' ? {} : member]),
  );
}

/** Only what works end to end. The tool list always can change, because the person's rules shape it. */
function capabilitiesOf({ capabilities }: ServerDescription): JsonObject {
  const apps = objectOf(capabilities['extensions'])[APPS_EXTENSION];
  const offered = Object.entries(capabilities).flatMap(([name, value]) =>
    value && name !== 'tasks' ? [[name, capabilityIn(value)]] : [],
  );
  return {
    ...Object.fromEntries(offered),
    tools: { ...capabilityIn(capabilities['tools']), listChanged: true },
    extensions: apps === undefined ? undefined : { [APPS_EXTENSION]: objectOf(apps) },
  };
}

export function initializeResult(deps: SessionDeps, protocolVersion: string): JsonObject {
  const server = serverOf(deps);
  return {
    protocolVersion,
    capabilities: capabilitiesOf(server),
    serverInfo: server.serverInfo,
    instructions: instructionsOf(deps),
  };
}

export function discoverResult(deps: SessionDeps): JsonObject {
  return {
    supportedVersions: [MODERN_VERSION],
    capabilities: capabilitiesOf(serverOf(deps)),
    instructions: instructionsOf(deps),
  };
}
