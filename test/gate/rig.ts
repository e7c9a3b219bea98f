import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, vi } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { startScriptedServer } from '../support/scripted-server.ts';
import { text, tool, twoStep, USUAL, WORDING } from './shapes.ts';

/** One tool of each class. */
export const TOOLS = {
  'two-step': twoStep('pause_campaign'),
  destructive: tool('delete_offer'),
  read: tool('list_clicks'),
  costly: tool('set_budget'),
  change: tool('update_campaign'),
};

/**
 * Gives a function that makes the person approve the calls that `pick` chooses, or all of them. Each approval moves
 * `performance.now` on, so that it counts as read without the test waiting half a second.
 */
export function approverFor(person) {
  const now = Object.getPrototypeOf(performance).now.bind(performance);
  let skipped = 0;
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now() + skipped);
  onTestFinished(() => spy.mockRestore());
  return (pick = (prompt) => prompt.calls.map((_, position) => position)) => {
    person.onApproval = async (prompt, context) => {
      const positions = await pick(prompt, context);
      skipped += 600;
      return positions;
    };
  };
}

/**
 * A launcher, the engine and an HTTP server with these tools. Those in `guarded` want a token of this `shape`,
 * and the others run at once. `answer` may replace any reply; `ran` is what the server really did.
 */
export async function startGate({
  tools = Object.values(TOOLS),
  guarded = ['pause_campaign'],
  shape = USUAL,
  say = WORDING.English,
  answer = (_received, _gate) => undefined,
  era = 'legacy',
  app = 'test-client',
  name = 'Trackily Autopilot',
} = {}) {
  const server = await startScriptedServer({ name, era, tools, capabilities: { tools: {}, logging: {} } });
  const bridge = await startBridge();
  const { id: instanceId } = await bridge.add(server);
  const { person } = bridge;
  const live = new Set();

  const gate = {
    server,
    bridge,
    person,
    instanceId,
    answer,
    client: await bridge.connect(era, { name: app }),
    ran: [],
    issued: [],
    sent: () => server.received('tools/call').map(({ params }) => params),
    /** It begins with a dash, as one base64url token in 64 does, and has dots. */
    issue() {
      const token = `-${randomBytes(6).toString('hex')}.${randomBytes(6).toString('hex')}`;
      gate.issued.push(token);
      live.add(token);
      return token;
    },
    standard({ params }) {
      if (guarded.includes(params.name) && !live.delete(shape.tokenIn(params)))
        return shape.challenge(gate.issue(), say, params);
      gate.ran.push({ name: params.name, id: params.arguments.id });
      return text({ done: true });
    },
    approve: approverFor(person),
    /** Leaves prompts open. Each entry's `click` approves it, even after the engine has closed it. */
    hold() {
      const open = [];
      gate.approve(
        (_, context) =>
          new Promise((resolve) => open.push({ ...context, click: (ticks = [0]) => resolve(ticks) })),
      );
      return open;
    },
    shown: (position = 0) => person.approvals.at(position).calls[0],
    setMode: (mode) => bridge.run('instances.setMode', { instanceId, mode }),
    setRule: (name, rule) => bridge.run('tools.setRule', { instanceId, tools: [name], rule }),
    listed: async () => (await gate.client.request('tools/list')).result.tools,
    /** Stops the engine, which raises the alerts that it was still gathering. */
    async allAlerts() {
      await bridge.engine.stop({ deliberate: true });
      return bridge.alerts;
    },
    async expectNoLeak(secrets = gate.issued) {
      const seen =
        gate.client.lines.join() + JSON.stringify([person.approvals, bridge.alerts, await bridge.activity()]);
      expect(secrets).not.toEqual([]);
      for (const secret of secrets) expect(seen).not.toContain(secret);
    },
  };
  server.on['tools/call'] = async (received) => {
    const reply = (await gate.answer(received, gate)) ?? gate.standard(received);
    if (reply.error) received.send({ jsonrpc: '2.0', id: received.message.id, ...reply });
    return reply.result;
  };
  return gate;
}

/** For an `answer` that has dealt with the request itself. */
export const ANSWERED = {};

export const isRedemption = ({ params }) => 'confirm_token' in params.arguments;

export const asText = (lines) =>
  lines.map(({ depth, label, before, value, remark }) => {
    const change = before === undefined ? value : `${before} → ${value}`;
    return `${'  '.repeat(depth)}${label && `${label}: `}${change}${remark ? ` (${remark})` : ''}`.trimEnd();
  });
