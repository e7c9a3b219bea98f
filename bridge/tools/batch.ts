import type { ToolCall } from '../gate/checked-call.ts';
import type { CallResult } from '../gate/results.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { listOf, objectOf, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { MAX_BATCH_CALLS } from '../wire/limits.ts';
import { parseRaw } from '../wire/parse-json.ts';
import type { Reply } from '../wire/rpc.ts';
import { invalidArguments, type BridgeTool } from './bridge-tool.ts';
import { decoded, wrappedCallIn } from './tool-call.ts';
import { BRIDGE_TOOLS, isBridgeTool, nameForServer } from './tool-names.ts';

/** `attached` collects the blocks that are not text, such as images. They follow the summary in the reply. */
function rowOf(
  { name, arguments: args }: ToolCall,
  { outcome, reply }: CallResult,
  attached: Json[],
): JsonObject {
  const row = { name, arguments: args, outcome };
  if (reply instanceof BridgeError) return { ...row, message: reply.text };
  if (reply.error) return { ...row, message: reply.error['message'] };
  const { content, structuredContent } = parseRaw(reply.result);
  const blocks = listOf(content).map(objectOf);
  const text = blocks
    .flatMap((block) => (block['type'] === 'text' ? [textOf(block['text'])] : []))
    .join('\n');
  const attachments = blocks.filter((block) => block['type'] !== 'text').map((block) => attached.push(block));
  return {
    ...row,
    result: text || structuredContent,
    attachments: attachments.length > 0 ? attachments : undefined,
  };
}

/** One reply for several calls, with the outcome of each. */
function batchReply(calls: ToolCall[], results: CallResult[]): Reply {
  const attached: Json[] = [];
  const rows = calls.map((call, position) => rowOf(call, results[position] as CallResult, attached));
  const count = (outcome: string): number => results.filter((result) => result.outcome === outcome).length;
  const doubt = count('outcome-unknown') > 0 ? ` ${count('outcome-unknown')} may have run.` : '';
  const text = stringify({ summary: `${count('ok')} of ${rows.length} calls ran.${doubt}`, calls: rows });
  const errors = results.map(({ reply }) => reply).filter((reply) => reply instanceof BridgeError);
  const overall =
    errors.find(({ code }) => code === 'outcome-unknown') ??
    (errors.length === rows.length ? errors[0] : undefined);
  return {
    result: {
      ...overall?.replyTo('tools/call').result,
      content: [{ type: 'text', text }, ...attached],
      isError: count('ok') + count('dry-run') === 0 || overall !== undefined,
    },
  };
}

export const batch: BridgeTool = {
  name: BRIDGE_TOOLS.batch,
  isRead: false,
  summary: `Makes up to ${MAX_BATCH_CALLS} changes under one approval.`,
  define(instance) {
    const properties = {
      name: { type: 'string', description: 'The tool’s name.' },
      arguments: { type: 'object', description: 'Its arguments.' },
    };
    const items = { type: 'object', properties, required: ['name'] };
    return {
      description: `Makes up to ${MAX_BATCH_CALLS} changes on ${instance} under one approval: the person sees one checklist on their desktop, and the calls that they tick run in order. Use it instead of several calls that each need approval, such as pausing many campaigns. Call it once; each call gets its own outcome.`,
      inputSchema: {
        type: 'object',
        properties: { calls: { type: 'array', items, minItems: 1, maxItems: MAX_BATCH_CALLS } },
        required: ['calls'],
      },
    };
  },
  async run({ instance, caller }, { arguments: args, beside }) {
    const given = listOf(decoded(args['calls']));
    if (given.length === 0 || given.length > MAX_BATCH_CALLS)
      return invalidArguments(`Give "calls" as a list of 1 to ${MAX_BATCH_CALLS} calls.`);
    const calls: ToolCall[] = [];
    for (const [position, each] of given.entries()) {
      const call = wrappedCallIn(each);
      if (!call || isBridgeTool(call.name))
        return invalidArguments(
          `Call ${position + 1} must have only a Trackily tool's "name" and an object of "arguments".`,
        );
      calls.push({ ...call, beside: { _meta: beside['_meta'] } });
    }
    return batchReply(calls, await instance.gate.batch(caller, calls, nameForServer));
  },
};
