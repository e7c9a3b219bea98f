import { CallRecord } from '../history/call-record.ts';
import type { ToolCall } from '../gate/checked-call.ts';
import { passCall } from '../gate/gate.ts';
import { ended, type CallResult } from '../gate/endings.ts';
import type { Caller } from '../gate/deps.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { listOf, objectOf, textOf, type JsonObject } from '../wire/json.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { ERROR, errorReply, failed, textResult, type Reply } from '../wire/rpc.ts';
import { callBatch } from '../tools/batch.ts';
import { refusal, toolCallIn } from './call-params.ts';
import { forward } from './forward.ts';
import { instructionsOf } from './opening.ts';
import type { SessionDeps } from './deps.ts';
import { BRIDGE_TOOLS, nameForServer } from '../tools/tool-names.ts';

const MAX_GUIDE_RESOURCES = 200;
const MAX_GUIDE_PAGES = 10;

async function guide(deps: SessionDeps, caller: Caller): Promise<Reply> {
  const lines = async (method: string, member: string): Promise<string[]> => {
    let items: JsonObject[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < MAX_GUIDE_PAGES && items.length <= MAX_GUIDE_RESOURCES; page++) {
      const result = (await forward(deps, caller, method, { cursor }).catch(() => undefined))?.result;
      if (!result) break;
      items = items.concat(listOf(parseRaw(result[member])).map(objectOf));
      cursor = textOf(result['nextCursor']) || undefined;
      if (!cursor) break;
    }
    const cut = items.length > MAX_GUIDE_RESOURCES || cursor !== undefined;
    const described = items.slice(0, MAX_GUIDE_RESOURCES).map(({ uri, uriTemplate, name, description }) => {
      return `- ${textOf(uri ?? uriTemplate)}: ${[name, description].map(textOf).filter(Boolean).join('. ')}`;
    });
    return cut ? [...described, '- (and more)'] : described;
  };
  const resources = (
    await Promise.all([
      lines('resources/list', 'resources'),
      lines('resources/templates/list', 'resourceTemplates'),
    ])
  ).flat();
  const listed =
    resources.length > 0
      ? [`Resources, to read with ${BRIDGE_TOOLS.readResource}:`, ...resources]
      : ['No resources could be listed.'];
  return textResult([instructionsOf(deps), '', ...listed].join('\n'));
}

async function readResource(deps: SessionDeps, caller: Caller, { uri }: JsonObject): Promise<Reply> {
  if (typeof uri !== 'string') return refusal('Give the resource’s uri as a string.');
  const { result, error } = await forward(deps, caller, 'resources/read', { uri });
  if (error)
    return textResult(`${textOf(error['message'])} (${BRIDGE_TOOLS.guide} lists the resources.)`, {
      isError: true,
    });
  const content = listOf(parseRaw(result['contents'])).map((resource) => {
    const { text } = objectOf(resource);
    return typeof text === 'string' ? { type: 'text', text } : { type: 'resource', resource };
  });
  return { result: { content } };
}

/** The bridge's own reads send no `tools/call`, and are logged like any other. */
async function ownRead(deps: SessionDeps, caller: Caller, call: ToolCall): Promise<CallResult> {
  const record = new CallRecord(deps, caller, call.name, 'read', call.arguments);
  try {
    if (deps.paused()) throw ended('paused');
    const reply = await (call.name === BRIDGE_TOOLS.guide
      ? guide(deps, caller)
      : readResource(deps, caller, call.arguments));
    record.ended(failed(reply) ? 'error' : 'ok');
    return reply;
  } catch (error) {
    const cause = error instanceof UpstreamError ? error.toBridgeError(false) : error;
    if (deps.paused()) record.decision = 'blocked';
    record.ended(cause instanceof BridgeError && !caller.signal.aborted ? cause.code : 'cancelled');
    throw cause;
  }
}

export function callTool(
  deps: SessionDeps,
  caller: Caller,
  params: JsonObject,
): CallResult | Promise<CallResult> {
  const call = toolCallIn(params);
  if (!call)
    return errorReply(ERROR.invalidParams, 'A call needs a tool name, and its arguments as an object.');
  if (call.name === BRIDGE_TOOLS.batch) return callBatch(deps, caller, call);
  if (call.name === BRIDGE_TOOLS.guide || call.name === BRIDGE_TOOLS.readResource)
    return ownRead(deps, caller, call);
  return passCall(deps, caller, call, nameForServer);
}
