import type { ActionResult } from '../../common/activity.ts';
import type { Language } from '../../common/language.ts';
import type { Caller } from '../gate/deps.ts';
import type { CallResult } from '../gate/results.ts';
import { undo } from '../history/undo.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { stringify } from '../wire/json.ts';
import { textResult } from '../wire/rpc.ts';
import { invalidArguments, type BridgeTool, type ToolInstance } from './bridge-tool.ts';
import { BRIDGE_TOOLS } from './tool-names.ts';

/** `results` collects what the gate made of each call. */
export function undoThroughGate(
  instance: ToolInstance,
  caller: Caller,
  id: string,
  language: Language,
  results: CallResult[] = [],
): Promise<ActionResult> {
  const ask: Parameters<typeof undo>[2] = async (calls) => {
    results.push(
      ...(await instance.gate.askPerson(
        caller,
        calls.map((call) => ({ ...call, beside: {} })),
      )),
    );
    return results;
  };
  return undo(instance, id, ask, language);
}

export const undoTool: BridgeTool = {
  name: BRIDGE_TOOLS.undo,
  isRead: false,
  summary: 'Asks the person to undo a change from the history.',
  define: (instance) => ({
    description: `Asks the person to undo a change on ${instance} ("annule ta dernière modification"), then checks that the earlier values are back. Get the id from ${BRIDGE_TOOLS.history}.`,
    inputSchema: {
      type: 'object',
      properties: {
        id: { type: 'string', description: 'A change’s id, or its batch to undo the whole batch.' },
      },
      required: ['id'],
    },
  }),
  async run({ instance, caller }, { arguments: { id } }) {
    if (typeof id !== 'string')
      return invalidArguments(`Give the id of a change, as ${BRIDGE_TOOLS.history} lists it.`);
    const results: CallResult[] = [];
    const { status, text } = await undoThroughGate(instance, caller, id, 'en', results);
    const refusals = results.map(({ reply }) => reply).filter((reply) => reply instanceof BridgeError);
    const [refusal] = refusals;
    if (
      refusal &&
      refusals.length === results.length &&
      refusals.every(({ code }) => code !== 'outcome-unknown')
    )
      return refusal;
    return textResult(stringify({ undone: status === 'done', message: text }), {
      isError: status !== 'done',
    });
  },
};
