import type { ToolCall } from '../gate/checked-call.ts';
import { isObject, objectOf, type Json } from '../wire/json.ts';
import { textResult, type Reply } from '../wire/rpc.ts';

export function toolCallIn(params: Json): ToolCall | undefined {
  const { name, arguments: args, ...beside } = objectOf(params);
  const wellFormed = typeof name === 'string' && name !== '' && isObject(args ?? {});
  return wellFormed ? { name, arguments: objectOf(args), beside } : undefined;
}

export function refusal(text: string): Reply {
  return textResult(`${text} Nothing ran.`, { isError: true });
}
