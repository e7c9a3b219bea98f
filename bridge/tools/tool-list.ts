import { createHash } from 'node:crypto';
import { treatmentOf } from '../gate/policy.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import { hasKey, isFlagKey, isTokenKey } from '../classify/vocabulary.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import {
  isObject,
  objectOf,
  prewritten,
  textOf,
  without,
  type JsonObject,
  type RawJson,
} from '../wire/json.ts';
import type { Era } from '../wire/protocol.ts';
import { bridgeToolDefinitions } from './registry.ts';
import { nameForClient } from './tool-names.ts';

const ASKS = '(The person approves this on their desktop: call it once, with no confirm token.)';

/** Hides the token, and the flag that goes with it, since only the gate may send them. */
function inputSchemaFor(schema: JsonObject): JsonObject {
  const { properties, required } = schema;
  const rooted = { ...schema, type: 'object' };
  if (!isObject(properties) || !Object.keys(properties).some(isTokenKey)) return rooted;
  const hidden = (key: unknown): boolean => typeof key === 'string' && (isTokenKey(key) || isFlagKey(key));
  return {
    ...rooted,
    properties: without(properties, hidden),
    required: Array.isArray(required) ? required.filter((key) => !hidden(key)) : undefined,
  };
}

function outputSchemaFor(schema: JsonObject, era: Era): JsonObject | undefined {
  // A legacy client takes objects only, and gets other results as text.
  if (era === 'legacy' && schema['type'] !== 'object') return undefined;
  if (!/draft-0[467]/.test(textOf(schema['$schema']))) return schema;
  // Claude Desktop fails every call to a tool that names an old draft. Most such schemas read the same in 2020-12.
  const readsDifferently = hasKey(schema, (key, value) =>
    key === 'items' ? Array.isArray(value) : key.startsWith('exclusiveM') && typeof value === 'boolean',
  );
  return readsDifferently ? undefined : without(schema, (key) => key === '$schema');
}

/** A tool as the model sees it, or undefined if the rules hide it or it can only run as a task. */
function advertised(tool: Tool, list: ToolList, rulebook: Rulebook, era: Era): JsonObject | undefined {
  const treatment = treatmentOf(tool, rulebook);
  // Most changes ask, and saying so of each would only fill the model's context.
  const saysItAsks = treatment === 'asks' && rulebook.classOf(tool) !== 'change';
  const { description, inputSchema, outputSchema, execution } = tool.definition;
  if (treatment === 'blocked' || objectOf(execution)['taskSupport'] === 'required') return undefined;
  return {
    ...tool.definition,
    name: nameForClient(list, tool.name),
    description: saysItAsks ? `${textOf(description)} ${ASKS}`.trimStart() : (description ?? undefined),
    inputSchema: inputSchemaFor(objectOf(inputSchema)),
    outputSchema: isObject(outputSchema) ? outputSchemaFor(outputSchema, era) : undefined,
    // It is about tasks, which the bridge does not offer.
    execution: undefined,
  };
}

export interface Listing {
  tools: RawJson;
  /** Differs when, and only when, the tools do. */
  digest: string;
}

/** The tool list for clients, written once for each state of the catalogue and the rules. */
export class HostToolList {
  private kept: { list: ToolList; state: string; listings: Partial<Record<Era, Listing>> } | undefined;

  constructor(
    private readonly rulebook: Rulebook,
    private readonly instanceInWords: () => string,
  ) {}

  listing(list: ToolList, era: Era): Listing {
    const state = `${this.rulebook.revision} ${this.instanceInWords()}`;
    if (this.kept?.list !== list || this.kept.state !== state) this.kept = { list, state, listings: {} };
    return (this.kept.listings[era] ??= this.write(list, era));
  }

  private write(list: ToolList, era: Era): Listing {
    const own = [...list.tools.values()]
      .map((tool) => advertised(tool, list, this.rulebook, era))
      .filter((tool) => tool !== undefined);
    const tools = prewritten([...own, ...bridgeToolDefinitions(this.instanceInWords(), this.rulebook.mode)]);
    return { tools, digest: createHash('sha1').update(tools.bytes).digest('hex') };
  }
}
