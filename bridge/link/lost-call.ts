import { CallRecord } from '../gate/call-record.ts';
import { CheckedCall } from '../gate/checked-call.ts';
import { toolCallIn } from '../relay/call-params.ts';
import { modernClient } from '../relay/client.ts';
import type { Served } from '../relay/served.ts';
import { nameForServer } from '../relay/tool-names.ts';
import { objectOf } from '../wire/json.ts';
import { tryParseJson } from '../wire/parse-json.ts';
import { metaOf } from '../wire/protocol.ts';

/**
 * A change that needs no approval is not written down before it leaves, so if the app dies meanwhile only its
 * launcher knows. Recorded now, it reaches the person, and the same call asks first.
 */
export function recordLostCall(served: Served, legacyApp: string | undefined, line: Buffer): void {
  const params = objectOf(objectOf(tryParseJson(line))['params']);
  const [given, list] = [toolCallIn(params), served.catalogue.known];
  if (!given || !list) return;
  const call = new CheckedCall({ ...given, name: nameForServer(list, given.name) }, list, served.rulebook);
  const client = modernClient(metaOf(params));
  const caller = { app: 'era' in client ? client.app : (legacyApp ?? ''), arrived: Date.now() };
  const record = new CallRecord(served, caller, call.name, call.toolClass, call.arguments);
  // Approved calls, which include batches and unknown tools, were found in the log at the start.
  if (!call.tool || record.repeat?.kind === 'may-have-run') return;
  record.ended('outcome-unknown');
  served.report({
    kind: 'outcome-unknown',
    instanceId: served.id,
    instance: served.name,
    action: call.action,
  });
}
