import type { ApprovalPrompt } from '../../common/prompts.ts';
import { endingOf } from '../questions/conversation.ts';
import type { ToolList } from '../upstream/catalogue.ts';
import { Failure } from '../upstream/failure.ts';
import { Ended } from '../wire/outcome.ts';
import { CheckedCall, type ToolCall } from './checked-call.ts';
import { Passage, type Ending } from './passage.ts';
import { digestOf } from './recent-runs.ts';
import type { Caller, GateSetting } from './setting.ts';

/** How old the catalogue may be. An update can make a tool more dangerous, which matters most for changes. */
const READ_CATALOGUE_MS = 60 * 60_000;
const CHANGE_CATALOGUE_MS = 60_000;
const UNKNOWN_TOOL_CATALOGUE_MS = 1000;
const PREVIEWS_AT_ONCE = 5;

const DECLINED = 'The person declined this call on their desktop.';

/** Maps the name that a client uses to the server's. */
export type Naming = (list: ToolList, name: string) => string;

function recentList(
  { catalogue, rulebook }: GateSetting,
  names: string[],
  naming: Naming,
): ToolList | undefined {
  const list = catalogue.within(READ_CATALOGUE_MS);
  const tools = names.map((name) => list?.tools.get(naming(list, name)));
  if (tools.includes(undefined)) return catalogue.within(UNKNOWN_TOOL_CATALOGUE_MS);
  return tools.every((tool) => rulebook.classOf(tool) === 'read')
    ? list
    : catalogue.within(CHANGE_CATALOGUE_MS);
}

/** Without a current catalogue a call cannot be classed, so it is not sent. */
async function check(
  gate: GateSetting,
  calls: ToolCall[],
  naming: Naming,
): Promise<{ checked: CheckedCall[]; fault?: Ended }> {
  const names = calls.map((call) => call.name);
  let list = gate.paused() ? gate.catalogue.known : recentList(gate, names, naming);
  let fault: Ended | undefined;
  try {
    if (!gate.paused()) list ??= await gate.catalogue.refresh();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    [list, fault] = [gate.catalogue.known, error.ending(false)];
  }
  const checked = calls.map(
    (call) =>
      new CheckedCall({ ...call, name: list ? naming(list, call.name) : call.name }, list, gate.rulebook),
  );
  return { checked, fault };
}

/** Asks once about all the passages, then runs those that the person approved, in order. */
async function decide(
  gate: GateSetting,
  caller: Caller,
  passages: Passage[],
  layout: ApprovalPrompt['layout'],
): Promise<Ending[]> {
  caller.waiting();
  const verdict = await gate.prompts.approve(
    () => ({ ...gate.origin(caller.app), layout, calls: passages.map((passage) => passage.summary()) }),
    { signal: caller.signal, deadline: Math.min(...passages.map((passage) => passage.deadline)) },
  );
  if (verdict.kind === 'expired') {
    gate.report({
      kind: 'expired',
      instanceId: gate.id,
      instance: gate.name,
      actions: passages.map((passage) => passage.label),
    });
  }
  if (verdict.kind !== 'answered') {
    const decision = verdict.kind === 'expired' || verdict.kind === 'cancelled' ? verdict.kind : 'blocked';
    return passages.map((passage) => passage.refuse(decision, endingOf(verdict)));
  }
  const endings: Ending[] = [];
  let halted = false;
  for (const [position, passage] of passages.entries()) {
    let ending: Ending;
    if (!verdict.value.includes(position))
      ending = passage.refuse('declined', new Ended('declined', DECLINED));
    else if (halted)
      ending = passage.refuse(
        'blocked',
        new Ended('blocked', 'The batch stopped at a call whose outcome is unknown.'),
      );
    else ending = await passage.runApproved();
    halted ||= ending instanceof Ended && ending.code === 'outcome-unknown';
    endings.push(ending);
  }
  return endings;
}

/** With `passBatch`, the only road to `tools/call`. */
export async function passCall(
  gate: GateSetting,
  caller: Caller,
  call: ToolCall,
  naming: Naming,
): Promise<Ending> {
  const { checked, fault } = await check(gate, [call], naming);
  const passage = new Passage(gate, caller, checked[0] as CheckedCall);
  if (fault) return passage.refuse('unasked', fault);
  return (await passage.approach(false)) ?? ((await decide(gate, caller, [passage], 'dialog'))[0] as Ending);
}

/** Several calls under one checklist. Nothing but previews is sent before the person has decided. */
export async function passBatch(
  gate: GateSetting,
  caller: Caller,
  calls: ToolCall[],
  naming: Naming,
): Promise<Ending[]> {
  const { checked, fault } = await check(gate, calls, naming);
  const digests = checked.map((call) => digestOf(gate.id, call.name, call.arguments));
  const rows = checked.map((call, position) => {
    const passage = new Passage(gate, caller, call);
    const repeated = digests.indexOf(digests[position] ?? '') < position;
    const refusal =
      fault ?? (repeated ? new Ended('blocked', 'This call is already in the batch.') : undefined);
    return { passage, ending: refusal && passage.refuse(fault ? 'unasked' : 'blocked', refusal) };
  });
  const queue = rows.values();
  const preview = async (): Promise<void> => {
    for (const row of queue) row.ending ??= await row.passage.approach(true);
  };
  await Promise.all(Array.from({ length: PREVIEWS_AT_ONCE }, preview));
  const undecided = rows.filter((row) => !row.ending).map((row) => row.passage);
  const decided = undecided.length > 0 ? await decide(gate, caller, undecided, 'checklist') : [];
  return rows.map((row) => row.ending ?? (decided.shift() as Ending));
}
