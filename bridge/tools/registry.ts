import type { Mode } from '../../common/rules.ts';
import type { ToolCall } from '../gate/checked-call.ts';
import type { GateDeps } from '../gate/deps.ts';
import { refusal } from '../gate/results.ts';
import { CallRecord } from '../history/call-record.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import type { JsonObject } from '../wire/json.ts';
import { ERROR, errorReply, isErrorReply, type Reply } from '../wire/rpc.ts';
import { batch } from './batch.ts';
import type { BridgeTool, ToolContext } from './bridge-tool.ts';
import { guide } from './guide.ts';
import { history } from './history.ts';
import { readResource } from './read-resource.ts';
import { toolCallIn } from './tool-call.ts';
import { nameForServer } from './tool-names.ts';
import { undoTool } from './undo.ts';
import { watch } from './watch.ts';

const TOOLS = new Map(
  [guide, readResource, history, batch, undoTool, watch].map((tool) => [tool.name, tool]),
);

export function bridgeToolDefinitions(instance: string, mode: Mode): JsonObject[] {
  return [...TOOLS.values()]
    .filter(({ isRead }) => isRead || mode !== 'read-only')
    .map(({ name, isRead, define, annotations }) => ({
      name,
      ...(define(instance) as JsonObject),
      annotations: annotations ?? (isRead ? { readOnlyHint: true } : { destructiveHint: true }),
    }));
}

/** The bridge's own reads send no `tools/call`, and are paused and logged like any other. */
async function runRead(
  deps: GateDeps,
  tool: BridgeTool,
  context: ToolContext,
  call: ToolCall,
): Promise<Reply | BridgeError> {
  const record = new CallRecord(deps, context.caller, call.name, 'read', call.arguments);
  try {
    if (deps.paused()) throw refusal('paused');
    const reply = await tool.run({ ...context, record }, call);
    record.update(reply instanceof BridgeError ? reply.code : isErrorReply(reply) ? 'error' : 'ok');
    return reply;
  } catch (error) {
    const cause = error instanceof UpstreamError ? error.toBridgeError(false) : error;
    if (deps.paused()) record.decision = 'blocked';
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
  return own.isRead ? runRead(deps, own, context, call) : own.run(context, call);
}
