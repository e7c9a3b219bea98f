import type { ToolClass } from '../../common/rules.ts';
import { classOfCall, leavesOf } from '../classify/call-class.ts';
import { confirmStepOf, type ConfirmStep } from '../classify/confirm-step.ts';
import type { FoundToken } from '../classify/tokens.ts';
import { isFlagKey, isStateOrFlagKey, isTokenKey, keyTest } from '../classify/vocabulary.ts';
import type { KnownCall } from '../history/call-context.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { objectOf, without, type Json, type JsonObject } from '../wire/json.ts';

export interface ToolCall {
  name: string;
  arguments: JsonObject;
  /** The request's other params. */
  beside: JsonObject;
  /** Set by the bridge alone, as is the next. */
  undoes?: KnownCall['undoes'];
  /** The host took it for a read, and may not have asked its own user. */
  mustBeRead?: boolean;
}

/** The one value that is classed, shown, logged and sent. Nothing else of the client's request leaves the gate. */
export interface CheckedCall extends ToolCall {
  tool: Tool | undefined;
  callClass: ToolClass;
  step: ConfirmStep;
  /** The arguments hold something that might confirm the call, and might equally be real data. */
  mayConfirmItself: boolean;
  isDryRun: boolean;
}

const isNeverFromAClient = keyTest(
  // Only the person's own answers may continue a call. Tasks are not offered.
  'inputresponses|requeststate|task',
  // A lax server could take these for the call itself: Go's JSON reader finds `name` in `Name`.
  'name|tool|toolname|arguments|args|params|input|meta',
);
/** Trackily's documented name, for a token that was announced in words alone. */
const USUAL_TOKEN_KEY = 'confirm_token';

/** Rule 2. Drops whatever the client sent to confirm the call. What cannot be dropped safely makes it ask first. */
export function checkCall(call: ToolCall, list: ToolList | undefined, rulebook: Rulebook): CheckedCall {
  const tool = list?.tools.get(call.name);
  const definition = tool?.definition ?? {};
  const toolClass = rulebook.classOf(tool);
  const isRead = toolClass === 'read';
  const step = isRead ? { announcesToken: false } : confirmStepOf(definition);
  const args = without(call.arguments, (key) => isTokenKey(key) || key === step.flagKey);

  const confirms = (value: Json | undefined, name?: string): boolean =>
    leavesOf(value, name).some(
      ({ key, value: leaf }) =>
        isTokenKey(key) || (leaf !== false && (isFlagKey(key) || (!isRead && isStateOrFlagKey(key)))),
    );
  // The person sees only the arguments, so nothing beside them may confirm, or stand in for them.
  const harmless = (holder: JsonObject): JsonObject =>
    without(holder, (key) => confirms(holder[key], key.slice(key.lastIndexOf('/') + 1)));
  const { _meta: meta, ...others } = call.beside;
  const unknownParams = isRead ? harmless(without(others, isNeverFromAClient)) : {};

  const mayConfirmItself = confirms(args);
  return {
    name: call.name,
    arguments: args,
    beside: { ...unknownParams, _meta: meta && harmless(objectOf(meta)) },
    undoes: call.undoes,
    mustBeRead: call.mustBeRead,
    tool,
    callClass: mayConfirmItself ? 'destructive' : classOfCall(toolClass, definition, args),
    step,
    mayConfirmItself,
    isDryRun: step.dryRunKey !== undefined && args[step.dryRunKey] === true,
  };
}

/** Rule 4. The call's own arguments, plus only what its confirm step takes. */
export function paramsOf(
  { name, arguments: args, beside, step }: CheckedCall,
  { confirmed = false, dryRun = false, token }: { confirmed?: boolean; dryRun?: boolean; token?: FoundToken },
): JsonObject {
  const sent = { ...args };
  if (step.flagKey) sent[step.flagKey] = confirmed;
  if (step.dryRunKey && dryRun) sent[step.dryRunKey] = true;
  const params = { name, arguments: sent, ...beside };
  if (!token) return params;
  // Servers that hand out a token's "id" in an error take it back beside the arguments.
  if (!step.tokenKey && token.key.endsWith('Id')) return { ...params, [token.key.slice(0, -2)]: token.value };
  const key = step.tokenKey ?? [token.key, step.describedKey].find((each) => each && /^[\w-]+$/.test(each));
  sent[key ?? USUAL_TOKEN_KEY] = token.value;
  return params;
}
