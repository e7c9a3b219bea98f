import { CallRecord } from '../history/call-record.ts';
import { CheckedCall } from '../gate/checked-call.ts';
import { toolCallIn } from '../relay/call-params.ts';
import { modernClient } from '../relay/client.ts';
import type { SessionDeps } from '../relay/deps.ts';
import { nameForServer } from '../tools/tool-names.ts';
import { objectOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { metaOf } from '../wire/protocol.ts';

/**
 * A change that needs no approval is not written down before it leaves, so if the app dies meanwhile only its
 * launcher knows. Recorded now, it reaches the person, and the same call asks first.
 */
export function recordLostCall(deps: SessionDeps, legacyApp: string | undefined, line: Buffer): void {
  const params = objectOf(objectOf(tryParseJson(line))['params']);
  const [given, list] = [toolCallIn(params), deps.catalogue.known];
  if (!given || !list) return;
  const call = new CheckedCall({ ...given, name: nameForServer(list, given.name) }, list, deps.rulebook);
  const client = modernClient(metaOf(params));
  const caller = { app: 'era' in client ? client.app : (legacyApp ?? ''), arrived: Date.now() };
  const record = new CallRecord(deps, caller, call.name, call.toolClass, call.arguments);
  // Approved calls, which include batches and unknown tools, were found in the log at the start.
  if (!call.tool || record.repeat?.kind === 'may-have-run') return;
  record.ended('outcome-unknown');
  deps.report({
    kind: 'outcome-unknown',
    instanceId: deps.id,
    instance: deps.name,
    action: call.action,
  });
}
