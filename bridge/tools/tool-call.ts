import type { ToolCall } from '../gate/checked-call.ts';
import { isObject, objectOf, type Json } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';

/** Undefined unless the params name a tool, and give its arguments as an object or not at all. */
export function toolCallIn(params: Json): ToolCall | undefined {
  const { name, arguments: args, ...beside } = objectOf(params);
  const wellFormed = typeof name === 'string' && name !== '' && isObject(args ?? {});
  return wellFormed ? { name, arguments: objectOf(args), beside } : undefined;
}

/** Some hosts send a list or an object as JSON text. */
export function decoded(value: Json = null): Json {
  return decodeJsonText(value, { refuseDuplicates: true });
}

/** A call given inside another's arguments. Anything beside its name and arguments would be lost, so it is refused. */
export function wrappedCallIn(value: Json): ToolCall | undefined {
  const given = objectOf(decoded(value));
  const call = toolCallIn({ ...given, arguments: decoded(given['arguments']) });
  return call && Object.keys(call.beside).length === 0 ? call : undefined;
}
