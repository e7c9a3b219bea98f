import type { ToolCall } from '../gate/checked-call.ts';
import type { GateDeps } from '../gate/deps.ts';
import { refusal } from '../gate/results.ts';
import { CallRecord } from '../history/call-record.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { objectOf, type Json, type JsonObject } from '../wire/json.ts';
import { parseJson } from '../wire/parse-json.ts';
import { ERROR, errorReply, isErrorReply, type Reply } from '../wire/rpc.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import { change, query } from './call-by-name.ts';
import { describe } from './describe.ts';
import { batch } from './batch.ts';
import type { BridgeTool, ToolContext } from './bridge-tool.ts';
import { guide } from './guide.ts';
import { history } from './history.ts';
import { readResource } from './read-resource.ts';
import { toolCallIn } from './tool-call.ts';
import { nameForServer } from './tool-names.ts';
import { undoTool } from './undo.ts';
import { watch } from './watch.ts';

/** In both lists. The person can block them, since they reach what a blocked tool would. */
export const OWN_TOOLS = [guide, readResource, history, batch, undoTool, watch];
const COMPACT_TOOLS = [describe, query, change];
const TOOLS = new Map([...OWN_TOOLS, ...COMPACT_TOOLS].map((tool) => [tool.name, tool]));

export const OWN_GROUP = 'trackily-bridge';

function isBlocked(tool: BridgeTool, rulebook: Rulebook): boolean {
  const rules = [rulebook.ownRuleOf(tool.name), rulebook.groupRuleOf(OWN_GROUP)];
  return OWN_TOOLS.includes(tool) && rules.includes('block');
}

function definitionOf({ name, isRead, define, annotations }: BridgeTool, instance: string): JsonObject {
  return {
    name,
    ...(define(instance) as JsonObject),
    annotations: annotations ?? (isRead ? { readOnlyHint: true } : { destructiveHint: true }),
  };
}

export function isOffered(tool: (typeof OWN_TOOLS)[number], rulebook: Rulebook): boolean {
  return !isBlocked(tool, rulebook) && (tool.isRead || rulebook.mode !== 'read-only');
}

export function bridgeToolDefinitions(rulebook: Rulebook, instance: string): JsonObject[] {
  return OWN_TOOLS.filter((tool) => isOffered(tool, rulebook)).map((tool) => definitionOf(tool, instance));
}

/** A connection keeps this list to its end, so it offers changes even in Read only, which the person may lift. */
export function compactDefinitions(
  rulebook: Rulebook,
  tracker: string | undefined,
  names: string,
): JsonObject[] {
  const isDetail = /^(?:description|minItems|maxItems)$/;
  return [...COMPACT_TOOLS, ...OWN_TOOLS]
    .filter((tool) => !isBlocked(tool, rulebook))
    .map((tool) => {
      const brief = JSON.stringify(definitionOf(tool, ''), (key, value: Json) =>
        isDetail.test(key) ? undefined : value,
      );
      const parts = [tracker && `[${tracker}]`, tool.summary, tool === describe && `Tools:\n${names}`];
      return { ...objectOf(parseJson(brief)), description: parts.filter(Boolean).join(' ') };
    });
}

/** A call that never reaches the gate is paused, blocked and logged like any other. */
async function runLogged(
  deps: GateDeps,
  tool: BridgeTool,
  context: ToolContext,
  call: ToolCall,
): Promise<Reply | BridgeError> {
  const record = new CallRecord(
    deps,
    context.caller,
    call.name,
    tool.isRead ? 'read' : 'change',
    call.arguments,
  );
  try {
    if (deps.paused()) throw refusal('paused');
    if (isBlocked(tool, deps.rulebook)) throw refusal('toolBlocked');
    const reply = await tool.run({ ...context, record }, call);
    record.update(reply instanceof BridgeError ? reply.code : isErrorReply(reply) ? 'error' : 'ok');
    return reply;
  } catch (error) {
    const cause = error instanceof UpstreamError ? error.toBridgeError(false) : error;
    if (deps.paused() || isBlocked(tool, deps.rulebook)) record.decision = 'blocked';
    record.update(cause instanceof BridgeError && !context.caller.signal.aborted ? cause.code : 'cancelled');
    throw cause;
  }
}

/** A client's `tools/call`: for one of the bridge's own tools, or else for the gate. */
export async function callTool(
  deps: GateDeps,
  context: ToolContext,
  params: JsonObject,
): Promise<Reply | BridgeError> {
  const call = toolCallIn(params);
  if (!call)
    return errorReply(ERROR.invalidParams, 'A call needs a tool name, and its arguments as an object.');
  const own = TOOLS.get(call.name);
  if (!own) return (await context.instance.gate.call(context.caller, call, nameForServer)).reply;
  const isLoggedByGate = own.isWrapper || (!own.isRead && !isBlocked(own, deps.rulebook));
  return isLoggedByGate ? own.run(context, call) : runLogged(deps, own, context, call);
}
