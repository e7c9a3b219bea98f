import { Validator, type Schema } from '@cfworker/json-schema';
import { checkCall, type ToolCall } from '../gate/checked-call.ts';
import { treatmentOf } from '../gate/policy.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { ToolList } from '../upstream/catalogue.ts';
import { stringify, type Json } from '../wire/json.ts';
import { invalidArguments, type BridgeTool } from './bridge-tool.ts';
import { describedTool, similarNames } from './describe.ts';
import { wrappedCallIn } from './tool-call.ts';
import { BRIDGE_TOOLS, isBridgeTool, nameForServer } from './tool-names.ts';

const MAX_FAULTS = 5;
const JUST_LISTED_MS = 1000;

/** The server may read these more loosely: as a `uri`, it takes an address that holds `{subid}`. They can also be slow. */
const LEFT_TO_SERVER = new Set(['format', 'pattern', 'uniqueItems']);

/** A schema that cannot be applied is left to the server too. */
function faultsAgainst(schema: Json, value: Json): string[] {
  const checked = JSON.parse(stringify(schema), (key, each: unknown) =>
    LEFT_TO_SERVER.has(key) && typeof each !== 'object' ? undefined : each,
  ) as Schema;
  try {
    const { errors } = new Validator(checked, '2020-12', false).validate(JSON.parse(stringify(value)));
    return errors
      .filter(({ keyword }) => !/^(?:properties|items|\$ref|false)$/.test(keyword))
      .slice(0, MAX_FAULTS)
      .map(({ instanceLocation, error }) => `${instanceLocation.replace('#', 'arguments')}: ${error}`);
  } catch {
    return [];
  }
}

/** What the model must do differently, if anything. A call that the rules block is the gate's to refuse and log. */
function adviceOn(call: ToolCall, list: ToolList, rulebook: Rulebook): string | undefined {
  const checked = checkCall({ ...call, name: nameForServer(list, call.name) }, list, rulebook);
  const { tool } = checked;
  if (!tool)
    return `No tool has that name. Similar ones: ${similarNames(list, rulebook, call.name).join(', ') || 'none'}.`;
  if (treatmentOf(tool, rulebook) === 'blocked') return undefined;
  if (call.mustBeRead && checked.callClass !== 'read')
    return `This call is not a read: make it with ${BRIDGE_TOOLS.change}.`;
  const definition = describedTool(tool, list, rulebook);
  const faults = faultsAgainst(definition['inputSchema'] ?? {}, checked.arguments);
  return faults.length > 0 ? `${faults.join('\n')}\nThe tool: ${stringify(definition)}\n` : undefined;
}

/** Unwraps a call and hands it to the gate, which then knows it by its real name alone. */
function callByName(name: string, isRead: boolean, summary: string): BridgeTool {
  return {
    name,
    isRead,
    isWrapper: true,
    summary,
    define: () => ({
      inputSchema: {
        type: 'object',
        properties: { name: { type: 'string' }, arguments: { type: 'object' } },
        required: ['name'],
      },
    }),
    async run({ instance, caller }, { arguments: args, beside }) {
      const given = wrappedCallIn(args);
      if (!given) return invalidArguments('Give only a tool’s "name", and its "arguments" as an object.');
      if (isBridgeTool(given.name)) return invalidArguments(`Call ${given.name} directly.`);
      const call = { ...given, beside: { _meta: beside['_meta'] }, mustBeRead: isRead };
      const { catalogue, rulebook, gate } = instance;
      // Only a call that looks wrong pays for a fresh list.
      const looksWrong = !catalogue.known || adviceOn(call, catalogue.known, rulebook) !== undefined;
      if (looksWrong && !instance.paused()) {
        const advice = adviceOn(
          call,
          catalogue.within(JUST_LISTED_MS) ?? (await catalogue.refresh()),
          rulebook,
        );
        if (advice) return invalidArguments(advice);
      }
      return (await gate.call(caller, call, nameForServer)).reply;
    },
  };
}

export const query = callByName(BRIDGE_TOOLS.query, true, 'Calls a tool that only reads.');

export const change = callByName(
  BRIDGE_TOOLS.change,
  false,
  'Calls any other tool. The person approves on their desktop: call once, with no confirm token.',
);
