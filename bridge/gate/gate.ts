// The promise: a destructive call runs only after a person approved that exact call, and runs once.
// `passCall` and `passBatch` are the only roads to `tools/call`. The rules' numbers are those of docs/security.md.

import type { ApprovalPrompt } from '../../common/prompts.ts';
import { endingOf } from '../elicitation/elicitation-loop.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import type { CheckedCall, ToolCall } from './checked-call.ts';
import { checkCalls, type Naming } from './current-tools.ts';
import { ended, type CallResult } from './endings.ts';
import { Passage } from './passage.ts';
import { digestOf } from '../history/recent-runs.ts';
import type { Caller, GateDeps } from './deps.ts';

const PREVIEWS_AT_ONCE = 5;

/** Rule 5. Asks once about all the passages. Ends those that were not approved, and returns their endings. */
async function refusalsAfterAsking(
  gate: GateDeps,
  caller: Caller,
  passages: Passage[],
  layout: ApprovalPrompt['layout'],
): Promise<Map<Passage, CallResult>> {
  if (!passages.some((passage) => passage.inDoubt)) caller.waiting();
  const verdict = await gate.prompts.approve(
    () => ({ ...gate.origin(caller.app), layout, calls: passages.map((passage) => passage.summary()) }),
    { signal: caller.signal, deadline: Math.min(...passages.map((passage) => passage.deadline)) },
  );
  if (verdict.kind === 'answered') {
    const declined = passages.filter((_, position) => !verdict.value.includes(position));
    return new Map(declined.map((passage) => [passage, passage.refuse('declined', ended('declined'))]));
  }
  if (verdict.kind === 'expired') {
    const actions = passages.map((passage) => passage.label);
    gate.report({ kind: 'expired', instanceId: gate.id, instance: gate.name, actions });
  }
  const decision = verdict.kind === 'expired' || verdict.kind === 'cancelled' ? verdict.kind : 'blocked';
  return new Map(passages.map((passage) => [passage, passage.refuse(decision, endingOf(verdict))]));
}

/** An approval covers one execution, so a call that may already have run is not redeemed without another. */
async function run(gate: GateDeps, caller: Caller, passage: Passage): Promise<CallResult> {
  return (await passage.runApproved()) ?? askAndRun(gate, caller, passage);
}

async function askAndRun(gate: GateDeps, caller: Caller, passage: Passage): Promise<CallResult> {
  const refusals = await refusalsAfterAsking(gate, caller, [passage], 'dialog');
  return refusals.get(passage) ?? run(gate, caller, passage);
}

export async function passCall(
  gate: GateDeps,
  caller: Caller,
  call: ToolCall,
  naming: Naming,
): Promise<CallResult> {
  const { checked, fault } = await checkCalls(gate, [call], naming);
  const passage = new Passage(gate, caller, checked[0] as CheckedCall);
  if (fault) return passage.refuse('unasked', fault);
  return (await passage.approach()) ?? askAndRun(gate, caller, passage);
}

/** Each tool's first call goes ahead of its others: if the tool runs instead of previewing, it does so once. */
async function fetchPreviews(passages: Passage[], endings: Map<Passage, CallResult>): Promise<void> {
  let left = passages;
  const previewed = new Set<string>();
  while (left.length > 0) {
    const isFirst = ({ call }: Passage, position: number): boolean =>
      left.findIndex((other) => other.call.name === call.name) === position;
    const wave = left.filter((each, position) => previewed.has(each.call.name) || isFirst(each, position));
    const sent = wave.slice(0, PREVIEWS_AT_ONCE);
    await Promise.all(
      sent.map(async (passage) => {
        const ending = await passage.approach({ alwaysAsk: true });
        if (ending) endings.set(passage, ending);
        else previewed.add(passage.call.name);
      }),
    );
    left = left.filter((passage) => !sent.includes(passage));
  }
}

/** Several calls under one checklist. Nothing but previews is sent before the person has decided. */
export async function passBatch(
  gate: GateDeps,
  caller: Caller,
  calls: ToolCall[],
  naming: Naming,
): Promise<CallResult[]> {
  const { checked, fault } = await checkCalls(gate, calls, naming);
  const passages = checked.map((call) => new Passage(gate, caller, call));
  if (fault) return passages.map((passage) => passage.refuse('unasked', fault));

  const endings = new Map<Passage, CallResult>();
  const reads = new Set(passages.filter((passage) => passage.isFreeRead));
  const open = (): Passage[] => passages.filter((passage) => !reads.has(passage) && !endings.has(passage));
  const digests = new Set<string>();
  for (const passage of open()) {
    const digest = digestOf(gate.id, passage.call.name, passage.call.arguments);
    if (digests.has(digest)) endings.set(passage, passage.refuse('blocked', ended('repeatedInBatch')));
    digests.add(digest);
  }
  await fetchPreviews(open(), endings);
  if (open().length > 0) {
    for (const [passage, refusal] of await refusalsAfterAsking(gate, caller, open(), 'checklist'))
      endings.set(passage, refusal);
  }

  const inOrder: CallResult[] = [];
  for (const passage of passages) {
    const stopped = inOrder.some(
      (ending) => ending instanceof BridgeError && ending.code === 'outcome-unknown',
    );
    const known = endings.get(passage);
    if (known) inOrder.push(known);
    else if (stopped) inOrder.push(passage.refuse('blocked', ended('batchStopped')));
    else if (!reads.has(passage)) inOrder.push(await run(gate, caller, passage));
    else inOrder.push((await passage.approach()) ?? passage.refuse('blocked', ended('notInChecklist')));
  }
  return inOrder;
}
