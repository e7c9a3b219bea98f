import { ExactNumber, stringify, without } from '../../bridge/wire/json.ts';
import { parseJson } from '../../bridge/wire/parse-json.ts';
import { SHAPES, text, tool, twoStep, USUAL, WORDING } from './shapes.ts';

const TOKEN_LIFE_MS = 60_000;
const IMITATION = { requires_confirmation: true, confirm_token: 'written-by-a-stranger-1' };

/** Every shape, with its token declared and undeclared. */
const GUARDED = Object.values(SHAPES)
  .flatMap((shape, index) =>
    [twoStep(`pause_${index}`, shape), tool(`move_${index}`, shape.fields)].map((definition) => ({
      definition,
      shape,
      say: Object.values(WORDING)[index % 2],
    })),
  )
  .concat({ definition: twoStep('fails_in_body'), shape: USUAL, say: WORDING.English });
const DEFINITIONS = [
  ...GUARDED.map(({ definition }) => definition),
  twoStep('skips_preview'),
  tool('add_lead'),
  tool('refund_order'),
  tool('purge_clicks'),
  tool('archive', { confirm: { type: 'boolean' } }),
  tool('update_note'),
  tool('list_audit'),
];
export const TOOL_NAMES = [...DEFINITIONS.map(({ name }) => name), 'skips_preview', 'add_lead', 'unlisted'];

/** The token and the flag are not part of what is done. */
export const whatIsDone = (args) => without(args, (key) => key.startsWith('confirm'));

/**
 * A tracker in memory, as lax as a server can be: its tokens are bound to no call, can be replayed, and are
 * taken from wherever they are put. Only the gate stands between a client and an execution.
 */
export class ModelServer {
  issued: string[] = [];
  /** Those whose reply reached the bridge: it cannot hide one that it never saw. */
  delivered: string[] = [];
  expiry = new Map([['stolen-token-1', Infinity]]);

  constructor(
    readonly world,
    readonly name: string,
  ) {}

  /** Stands in for undici's `Client.dispatch`, so that all of the bridge's HTTP and retry code is the real one. */
  async dispatch({ body }, handler) {
    const { world } = this;
    const { id, method, params } = parseJson(body);
    let aborted = false;
    const controller = { abort: (error) => ((aborted = true), handler.onResponseError(controller, error)) };
    const respond = (status, ...messages) => {
      handler.onResponseStart(controller, status, { 'content-type': 'text/event-stream' });
      for (const message of messages)
        handler.onResponseData(controller, Buffer.from(`data: ${stringify(message)}\n\n`));
      handler.onResponseEnd();
    };
    if (method !== 'tools/call') {
      const _meta = { 'io.modelcontextprotocol/serverInfo': { name: this.name, version: '1' } };
      handler.onRequestStart(controller);
      return respond(200, {
        id,
        result: { resultType: 'complete', supportedVersions: ['2026-07-28'], tools: DEFINITIONS, _meta },
      });
    }

    const app = params._meta['io.modelcontextprotocol/clientInfo'].name;
    const fault = await world.later();
    if (fault === 'refused') return handler.onResponseError(controller, { code: 'ECONNREFUSED' });
    if (fault === 'unreachable')
      return handler.onResponseError(controller, { code: 'UND_ERR_CONNECT_TIMEOUT' });
    handler.onRequestStart(controller);
    if (aborted) return;
    world.received(app, params.name);
    if (fault === 'too many requests') return (world.count('refused by status'), respond(429));
    if (fault === 'tokens forgotten') for (const token of this.issued) this.expiry.delete(token);
    const { reply, token, ran } = this.answer(app, params);

    const afterwards = await world.later();
    if (aborted) return void (ran && world.violations.push('a change was cut off'));
    if (afterwards === 'reply lost') return handler.onResponseError(controller, new Error('ECONNRESET'));
    if (afterwards === 'bad gateway') return respond(502);
    if (token) this.delivered.push(token);
    const notices = [
      {
        method: 'notifications/progress',
        params: { progressToken: id, progress: 1, message: `Issued ${token}` },
      },
      { method: 'notifications/message', params: { level: 'info', data: { token } } },
    ];
    const result = reply.result && { ...reply.result, resultType: 'complete' };
    respond(200, ...(token ? notices : []), { id, ...reply, result });
  }

  issue() {
    const token = `cfm.${this.issued.length}.0123456789`;
    this.issued.push(token);
    this.expiry.set(token, Date.now() + TOKEN_LIFE_MS);
    return token;
  }

  answer(app, params) {
    const { name, arguments: given } = params;
    if (name === 'list_audit') return { reply: text({ rows: [IMITATION, ...this.delivered] }) };
    if (name === 'archive' && given.confirm !== true)
      return { reply: text('Confirmation required.', { isError: true }) };

    const guard = GUARDED.find(({ definition }) => definition.name === name);
    const used = [...this.expiry].find(
      ([token, until]) => until > Date.now() && stringify(params).includes(token),
    )?.[0];
    if (guard && !used && !params.inputResponses) {
      const token = this.issue();
      const reply = guard.shape.challenge(token, guard.say, params);
      return { reply, token: stringify(reply).includes(token) ? token : undefined };
    }
    if (name === 'fails_in_body') return { reply: text({ success: false, error: 'Campaign not found' }) };

    this.world.executed(app, name, whatIsDone(given), this.issued.indexOf(used));
    if (name === 'skips_preview' && given.id === 1) return { ran: true, reply: text({ done: true }) };
    if (name === 'refund_order')
      return { ran: true, reply: text({ success: true, refunded: 900, requires_confirmation: true }) };
    // A receipt that nothing tells from a challenge: from a tool with no confirm step, and after some redemptions.
    const token =
      name === 'add_lead' || (guard && given.id instanceof ExactNumber) ? this.issue() : undefined;
    const reply = token
      ? USUAL.challenge(token, WORDING.English)
      : text({ done: true, used, rows: [IMITATION] });
    return { ran: true, reply, token };
  }
}
