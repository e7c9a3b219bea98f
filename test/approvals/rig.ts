import { approvalText } from '../../common/approval-text.ts';
import { approverFor } from '../gate/rig.ts';
import { startBridge } from '../support/bridge.ts';
import { textOf } from '../support/raw-client.ts';
import { simulatedTrackily } from '../support/simulator.ts';

/** A launcher and the engine on this server, or on the simulator. The person declines until told otherwise. */
export async function startOn(starting?, language = 'en') {
  const server = await (starting ?? simulatedTrackily());
  const bridge = await startBridge();
  const { id: instanceId } = await bridge.add(server);
  await bridge.run('preferences.set', { language });
  const { person } = bridge;
  const rig = {
    server,
    bridge,
    person,
    instanceId,
    client: await bridge.connect('legacy', { name: 'claude-ai' }),
    call: (name, args) => rig.client.call(name, args),
    approve: approverFor(person),
    setRule: (name, rule, more = {}) =>
      bridge.run('tools.setRule', { instanceId, tools: [name], rule, ...more }),
    /** The last native dialog, without the line that says who asks, and with plain spaces. */
    dialog() {
      const prompt = person.approvals.at(-1);
      const { message, detail } = approvalText(prompt, prompt.calls[0], { language, waiting: 0 });
      return `${message}\n${detail}`
        .replace(/[\u00a0\u202f]/g, ' ')
        .split('\n')
        .filter((row) => row && !row.includes('127.0.0.1'));
    },
    async dialogFor(name, args) {
      await rig.call(name, args);
      return rig.dialog();
    },
    /** Whether this call raised a prompt. */
    async asks(name, args, client = rig.client) {
      const before = person.approvals.length;
      await client.call(name, args);
      return person.approvals.length > before;
    },
    history: async (args = {}) => JSON.parse(textOf(await rig.call('trackily_history', args))),
    state: () => bridge.run('state'),
  };
  return rig;
}
