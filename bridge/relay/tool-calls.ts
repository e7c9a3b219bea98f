import { CallRecord } from '../gate/call-record.ts';
import type { ToolCall } from '../gate/checked-call.ts';
import { passBatch, passCall } from '../gate/gate.ts';
import type { Ending } from '../gate/passage.ts';
import type { Caller } from '../gate/setting.ts';
import { Failure } from '../upstream/failure.ts';
import { isObject, listOf, objectOf, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { MAX_BATCH_CALLS } from '../wire/limits.ts';
import { Ended } from '../wire/outcome.ts';
import { opened } from '../wire/parse-json.ts';
import { ERROR, errorReply, failed, textResult, type Reply } from '../wire/rpc.ts';
import { forward } from './forward.ts';
import { instructionsOf } from './opening.ts';
import type { Served } from './served.ts';
import { BRIDGE_TOOLS, nameForServer } from './tool-names.ts';

const MAX_GUIDE_RESOURCES = 200;

function toolCallIn(params: Json): ToolCall | undefined {
  const { name, arguments: args, ...beside } = objectOf(params);
  const wellFormed = typeof name === 'string' && name !== '' && isObject(args ?? {});
  return wellFormed ? { name, arguments: objectOf(args), beside } : undefined;
}

function refusal(text: string): Reply {
  return textResult(`${text} Nothing ran.`, { isError: true });
}

async function guide(served: Served, caller: Caller): Promise<Reply> {
  const lines = async (method: string, member: string): Promise<string[]> => {
    const reply = await forward(served, caller, method, {}).catch(() => undefined);
    const items = listOf(opened(reply?.result?.[member])).map(objectOf);
    const cut = items.length > MAX_GUIDE_RESOURCES || reply?.result?.['nextCursor'] !== undefined;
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
  return textResult([instructionsOf(served), '', ...listed].join('\n'));
}

async function readResource(served: Served, caller: Caller, { uri }: JsonObject): Promise<Reply> {
  if (typeof uri !== 'string') return refusal('Give the resource’s uri as a string.');
  const { result, error } = await forward(served, caller, 'resources/read', { uri });
  if (error)
    return textResult(`${textOf(error['message'])} (${BRIDGE_TOOLS.guide} lists the resources.)`, {
      isError: true,
    });
  const content = listOf(opened(result['contents'])).map((resource) => {
    const { text } = objectOf(resource);
    return typeof text === 'string' ? { type: 'text', text } : { type: 'resource', resource };
  });
  return { result: { content } };
}

/** The bridge's own reads send no `tools/call`, and are logged like any other. */
async function ownRead(served: Served, caller: Caller, call: ToolCall): Promise<Ending> {
  const record = new CallRecord(served, caller, call.name, 'read', call.arguments);
  try {
    if (served.paused()) throw new Ended('blocked', 'The person has paused Trackily Bridge.');
    const reply = await (call.name === BRIDGE_TOOLS.guide
      ? guide(served, caller)
      : readResource(served, caller, call.arguments));
    record.ended(failed(reply) ? 'error' : 'ok');
    return reply;
  } catch (error) {
    const ended = error instanceof Failure ? error.ending(false) : error;
    if (served.paused()) record.decision = 'blocked';
    record.ended(ended instanceof Ended && !caller.signal.aborted ? ended.code : 'cancelled');
    throw ended;
  }
}

function batchRow({ name, arguments: args }: ToolCall, ending: Ending): JsonObject {
  const call = { name, arguments: args };
  if (ending instanceof Ended) return { ...call, outcome: ending.code, message: ending.text };
  if (ending.error) return { ...call, outcome: 'error', message: ending.error['message'] };
  const { content, structuredContent } = opened(ending.result);
  const text = listOf(content)
    .map((block) => textOf(objectOf(block)['text']))
    .join('\n');
  return { ...call, outcome: failed(ending) ? 'error' : 'ok', result: text || structuredContent };
}

async function batch(served: Served, caller: Caller, { arguments: args, beside }: ToolCall): Promise<Ending> {
  const given = listOf(args['calls']);
  if (given.length === 0 || given.length > MAX_BATCH_CALLS)
    return refusal(`Give "calls" as a list of 1 to ${MAX_BATCH_CALLS} calls.`);
  const calls: ToolCall[] = [];
  for (const [position, row] of given.entries()) {
    const call = toolCallIn(row);
    if (
      !call ||
      Object.keys(call.beside).length > 0 ||
      Object.values<string>(BRIDGE_TOOLS).includes(call.name)
    ) {
      return refusal(
        `Call ${position + 1} must have only a Trackily tool's "name" and an object of "arguments".`,
      );
    }
    calls.push({ ...call, beside: { _meta: beside['_meta'] } });
  }
  const endings = await passBatch(served, caller, calls, nameForServer);
  const rows = calls.map((call, position) => batchRow(call, endings[position] as Ending));
  const ran = rows.filter((row) => row['outcome'] === 'ok').length;
  const text = stringify({ summary: `${ran} of ${rows.length} calls ran.`, calls: rows });
  const ends = endings.filter((ending) => ending instanceof Ended);
  const overall =
    ends.find(({ code }) => code === 'outcome-unknown') ??
    (ends.length === rows.length ? ends[0] : undefined);
  return {
    result: {
      ...overall?.replyTo('tools/call').result,
      content: [{ type: 'text', text }],
      isError: ran === 0 || overall !== undefined,
    },
  };
}

export function callTool(served: Served, caller: Caller, params: JsonObject): Ending | Promise<Ending> {
  const call = toolCallIn(params);
  if (!call)
    return errorReply(ERROR.invalidParams, 'A call needs a tool name, and its arguments as an object.');
  if (call.name === BRIDGE_TOOLS.batch) return batch(served, caller, call);
  if (call.name === BRIDGE_TOOLS.guide || call.name === BRIDGE_TOOLS.readResource)
    return ownRead(served, caller, call);
  return passCall(served, caller, call, nameForServer);
}
