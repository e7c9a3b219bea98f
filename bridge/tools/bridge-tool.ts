import type { Tool } from '@modelcontextprotocol/client';
import type { Decision } from '../../common/activity.ts';
import type { ProposeWatch } from '../../common/watches.ts';
import type { ToolCall } from '../gate/checked-call.ts';
import type { Caller, GateDeps } from '../gate/deps.ts';
import type { Gate } from '../gate/gate.ts';
import type { ActivityLog } from '../history/activity-log.ts';
import type { MissedRequests } from '../history/missed-requests.ts';
import type { UndoDeps } from '../history/undo.ts';
import type { BridgeError } from '../wire/bridge-error.ts';
import type { JsonObject } from '../wire/json.ts';
import type { ReadMethod } from '../wire/protocol.ts';
import { textResult, type Reply } from '../wire/rpc.ts';

/** The instance, as the bridge's own tools see it. */
export interface ToolInstance
  extends UndoDeps, Pick<GateDeps, 'name' | 'prompts' | 'origin' | 'language' | 'catalogue' | 'rulebook'> {
  readonly gate: Gate;
  readonly log: ActivityLog;
  readonly missed: MissedRequests;
  readonly watchSource: { propose?: ProposeWatch };
}

/** What a session lends to the bridge's own tools. */
export interface ToolContext {
  instance: ToolInstance;
  caller: Caller;
  /** A read on the caller's behalf, through the cache. */
  read(method: ReadMethod, params: JsonObject): Promise<Reply>;
  instructions(): string;
  ownDefinitions(): JsonObject[];
  /** The line in the log of a tool that has its own. */
  record?: { decision: Decision };
}

export interface BridgeTool {
  name: string;
  /** It sends no change, so it is offered in Read only, and has a line of its own in the log. */
  isRead: boolean;
  /** It only carries a call to one of the tracker's tools, which is logged in its place. */
  isWrapper?: true;
  /** Its description in the compact list. */
  summary: string;
  /** Where `isRead` alone would mislead a host. */
  annotations?: JsonObject;
  /** `instance` names the tracker for the model. */
  define(instance: string): Pick<Tool, 'description' | 'inputSchema'>;
  run(context: ToolContext, call: ToolCall): Promise<Reply | BridgeError>;
}

export function invalidArguments(advice: string): Reply {
  return textResult(`${advice} Nothing ran.`, { isError: true });
}
