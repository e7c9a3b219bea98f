import type { ToolList } from '../upstream/catalogue.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import type { BridgeError } from '../wire/bridge-error.ts';
import { CheckedCall, type ToolCall } from './checked-call.ts';
import type { GateDeps } from './deps.ts';

/** How old the catalogue may be. An update can make a tool more dangerous, which matters most for changes. */
const READ_CATALOGUE_MS = 60 * 60_000;
const CHANGE_CATALOGUE_MS = 60_000;
const UNKNOWN_TOOL_CATALOGUE_MS = 1000;

/** Maps the name that a client uses to the server's. */
export type Naming = (list: ToolList, name: string) => string;

function recentList(
  { catalogue, rulebook }: GateDeps,
  calls: ToolCall[],
  naming: Naming,
): ToolList | undefined {
  const list = catalogue.within(READ_CATALOGUE_MS);
  const tools = calls.map(({ name }) => list?.tools.get(naming(list, name)));
  if (tools.includes(undefined)) return catalogue.within(UNKNOWN_TOOL_CATALOGUE_MS);
  return tools.every((tool) => rulebook.classOf(tool) === 'read')
    ? list
    : catalogue.within(CHANGE_CATALOGUE_MS);
}

/** Classes calls by a current catalogue. With a `fault` there was none to be had, so they must not be sent. */
export async function checkCalls(
  gate: GateDeps,
  calls: ToolCall[],
  naming: Naming,
): Promise<{ checked: CheckedCall[]; fault?: BridgeError }> {
  let list: ToolList | undefined;
  let fault: BridgeError | undefined;
  try {
    list = gate.paused()
      ? gate.catalogue.known
      : (recentList(gate, calls, naming) ?? (await gate.catalogue.refresh()));
  } catch (error) {
    if (!(error instanceof UpstreamError)) throw error;
    [list, fault] = [gate.catalogue.known, error.toBridgeError(false)];
  }
  const checked = calls.map(
    (call) =>
      new CheckedCall({ ...call, name: list ? naming(list, call.name) : call.name }, list, gate.rulebook),
  );
  return { checked, fault };
}
