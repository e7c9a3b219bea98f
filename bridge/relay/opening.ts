import type { ServerDescription } from '../upstream/handshake.ts';
import { objectOf, without, type JsonObject } from '../wire/json.ts';
import { APPS_EXTENSION, MODERN_VERSION, NEWEST_LEGACY_VERSION } from '../wire/protocol.ts';
import type { Served } from './served.ts';

/** For an instance that has never answered and cannot be reached. */
const UNKNOWN_SERVER: ServerDescription = {
  era: 'legacy',
  protocolVersion: NEWEST_LEGACY_VERSION,
  serverInfo: { name: 'Trackily', version: '0' },
  capabilities: { tools: {}, resources: {}, prompts: {} },
  instructions: '',
};

export function serverOf(served: Served): ServerDescription {
  return served.saved.description ?? UNKNOWN_SERVER;
}

/** How the model is told which tracker it is working on. */
export function instanceInWords(served: Served): string {
  const { instance, domain } = served.origin('');
  return `the Trackily instance "${instance}" at ${domain}`;
}

export function instructionsOf(served: Served): string {
  const ours = `You are connected to ${instanceInWords(served)}, through Trackily Bridge. When a call needs confirmation, the bridge shows the person its preview on their desktop and carries it out if they approve. So call each tool once, never send a confirm token, and do not ask for confirmation in the conversation first; this replaces anything said above about confirm tokens. To make several such calls, use trackily_batch, so that the person decides once.`;
  return [serverOf(served).instructions, ours].filter(Boolean).join('\n\n');
}

/** Only what works end to end. The tool list always can change, because the person's rules shape it. */
function capabilitiesOf({ capabilities }: ServerDescription): JsonObject {
  const apps = objectOf(capabilities['extensions'])[APPS_EXTENSION];
  return {
    ...without(capabilities, (key) => key === 'tasks'),
    tools: { ...objectOf(capabilities['tools']), listChanged: true },
    extensions: apps === undefined ? undefined : { [APPS_EXTENSION]: apps },
  };
}

export function initializeResult(served: Served, protocolVersion: string): JsonObject {
  const server = serverOf(served);
  return {
    protocolVersion,
    capabilities: capabilitiesOf(server),
    serverInfo: server.serverInfo,
    instructions: instructionsOf(served),
  };
}

export function discoverResult(served: Served): JsonObject {
  return {
    supportedVersions: [MODERN_VERSION],
    capabilities: capabilitiesOf(serverOf(served)),
    instructions: instructionsOf(served),
  };
}
