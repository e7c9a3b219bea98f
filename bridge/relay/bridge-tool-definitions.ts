import type { Mode } from '../../common/rules.ts';
import type { JsonObject } from '../wire/json.ts';
import { MAX_BATCH_CALLS } from '../wire/limits.ts';
import { BRIDGE_TOOLS } from '../tools/tool-names.ts';

/** Claude Desktop's model sees neither a server's instructions nor its resources, so two of these bring them to it. */
export function bridgeToolDefinitions(instance: string, mode: Mode): JsonObject[] {
  const guide = {
    name: BRIDGE_TOOLS.guide,
    description: `Call this first. Returns the instructions for ${instance} (which language to reply in, and which tool or resource answers which request, such as "mes stats") and the list of its resources.`,
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true },
  };
  const readResource = {
    name: BRIDGE_TOOLS.readResource,
    description: `Reads one resource of ${instance}, such as trackily://stats/dashboard for the current figures. ${BRIDGE_TOOLS.guide} lists them.`,
    inputSchema: {
      type: 'object',
      properties: { uri: { type: 'string', description: 'The resource’s URI.' } },
      required: ['uri'],
    },
    annotations: { readOnlyHint: true },
  };
  const call = {
    type: 'object',
    properties: {
      name: { type: 'string', description: 'The tool’s name.' },
      arguments: { type: 'object', description: 'Its arguments.' },
    },
    required: ['name'],
  };
  const batch = {
    name: BRIDGE_TOOLS.batch,
    description: `Makes up to ${MAX_BATCH_CALLS} changes on ${instance} under one approval: the person sees one checklist on their desktop, and the calls that they tick run in order. Use it instead of several calls that each need approval, such as pausing many campaigns. Call it once; each call gets its own outcome.`,
    inputSchema: {
      type: 'object',
      properties: { calls: { type: 'array', items: call, minItems: 1, maxItems: MAX_BATCH_CALLS } },
      required: ['calls'],
    },
    annotations: { destructiveHint: true },
  };
  return mode === 'read-only' ? [guide, readResource] : [guide, readResource, batch];
}
