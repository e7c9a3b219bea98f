import type { ToolCall } from '../gate/checked-call.ts';
import { isObject, objectOf, type Json } from '../wire/json.ts';

/** Undefined unless the params name a tool, and give its arguments as an object or not at all. */
export function toolCallIn(params: Json): ToolCall | undefined {
  const { name, arguments: args, ...beside } = objectOf(params);
  const wellFormed = typeof name === 'string' && name !== '' && isObject(args ?? {});
  return wellFormed ? { name, arguments: objectOf(args), beside } : undefined;
}
