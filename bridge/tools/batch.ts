import type { ToolCall } from '../gate/checked-call.ts';
import { passBatch } from '../gate/gate.ts';
import type { CallResult } from '../gate/endings.ts';
import type { Caller } from '../gate/deps.ts';
import { listOf, objectOf, stringify, textOf, type JsonObject } from '../wire/json.ts';
import { MAX_BATCH_CALLS } from '../wire/limits.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { failed } from '../wire/rpc.ts';
import { refusal, toolCallIn } from '../relay/call-params.ts';
import type { SessionDeps } from '../relay/deps.ts';
import { BRIDGE_TOOLS, nameForServer } from './tool-names.ts';

function batchRow({ name, arguments: args }: ToolCall, ending: CallResult): JsonObject {
  const call = { name, arguments: args };
  if (ending instanceof BridgeError) return { ...call, outcome: ending.code, message: ending.text };
  if (ending.error) return { ...call, outcome: 'error', message: ending.error['message'] };
  const { content, structuredContent } = parseRaw(ending.result);
  const text = listOf(content)
    .map((block) => textOf(objectOf(block)['text']))
    .join('\n');
  return { ...call, outcome: failed(ending) ? 'error' : 'ok', result: text || structuredContent };
}

export async function callBatch(
  deps: SessionDeps,
  caller: Caller,
  { arguments: args, beside }: ToolCall,
): Promise<CallResult> {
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
  const endings = await passBatch(deps, caller, calls, nameForServer);
  const rows = calls.map((call, position) => batchRow(call, endings[position] as CallResult));
  const ran = rows.filter((row) => row['outcome'] === 'ok').length;
  const text = stringify({ summary: `${ran} of ${rows.length} calls ran.`, calls: rows });
  const ends = endings.filter((ending) => ending instanceof BridgeError);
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
