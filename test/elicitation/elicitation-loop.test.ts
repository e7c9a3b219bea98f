import { describe, expect, test } from 'vitest';
import { ERAS, startRelay } from '../relay/rig.ts';
import { approveAll, stayAway } from '../support/person.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { textResult } from '../support/scripted-server.ts';

const elicit = (params) => ({ method: 'elicitation/create', params });
const form = (message) =>
  elicit({ message, requestedSchema: { type: 'object', properties: { reply: { type: 'string' } } } });
const link = (url) => elicit({ mode: 'url', message: 'Sign in', url });
const needs = (inputRequests, requestState?) => ({
  resultType: 'input_required',
  inputRequests,
  requestState,
});
const answerTo = (message) => ({ action: 'accept', content: { reply: `re: ${message}` } });
const continuations = (server, method = 'tools/call') =>
  server
    .received(method)
    .map(({ params: { inputResponses, requestState } }) => ({ inputResponses, requestState }));

/** An instance that gives these results in turn, the last one for ever, and a person who answers every form. */
async function startAsking(results, { method = 'tools/call', clientEra = 'legacy', ...script } = {}) {
  const next = () => (results.length > 1 ? results.shift() : results[0]);
  const relay = await startRelay({ era: 'modern', on: { [method]: next }, ...script }, clientEra);
  relay.person.onQuestion = async ({ question }) => answerTo(question.message);
  return relay;
}

describe.each(ERAS)('under a %s client', (clientEra) => {
  test.each([
    ['tools/call', { name: 'get_echo' }],
    ['prompts/get', { name: 'brief' }],
    ['resources/read', { uri: 'x://a' }],
  ])('the person, never the host, answers a question about %s', async (method, params) => {
    const { client, server, person } = await startAsking([needs({ q: form('Which?') }), { done: true }], {
      method,
      clientEra,
    });
    const forged = { inputResponses: { q: answerTo('forged') }, requestState: 'forged' };

    expect((await client.request(method, { ...params, ...forged })).result.done).toBe(true);
    expect(continuations(server, method)).toEqual([{}, { inputResponses: { q: answerTo('Which?') } }]);
    expect(person.questions).toMatchObject([
      { instance: 'trackily', app: 'test-client', subject: params.name ?? params.uri },
    ]);
    expect(client.messages.filter((message) => message.method)).toEqual([]);
  });
});

test('each round sends, under a new id, only its own answers and its own exact state', async () => {
  const state = '{"id":123456789012345678} é\u0000\ud800 ';
  const { client, server } = await startAsking([
    needs({ a: form('A'), b: form('B') }, state),
    needs(undefined, ''),
    needs({ a: form('C') }, null),
    textResult('Done'),
  ]);

  expect(textOf(await client.call('get_echo', { n: 1 }))).toBe('Done');
  expect(continuations(server)).toEqual([
    {},
    { inputResponses: { a: answerTo('A'), b: answerTo('B') }, requestState: state },
    { requestState: '' },
    { inputResponses: { a: answerTo('C') } },
  ]);
  const calls = server.received('tools/call');
  expect(new Set(calls.map(({ message }) => message.id)).size).toBe(4);
  expect(calls.map(({ params }) => params.arguments.n)).toEqual([1, 1, 1, 1]);
});

test.each(['decline', 'cancel'])('the instance hears when the person chooses to %s', async (action) => {
  const { client, server, person } = await startAsking([needs({ q: form('A') }), textResult('Fine')]);
  person.onQuestion = async () => ({ action });
  await client.call('get_echo');

  expect(continuations(server)[1]).toEqual({ inputResponses: { q: { action } } });
});

test('the seventeenth round of questions ends the call', async () => {
  const { client, person } = await startAsking([needs({ a: form('A'), b: form('B') })]);
  person.onQuestion = async () => ({ action: 'decline' });

  expect(textOf(await client.call('get_echo'))).toContain('more than 16 rounds');
  expect(person.questions).toHaveLength(32);
});

test('rounds with only state show nothing, slow down, and end at the deadline', async () => {
  const { client, server, person, bridge } = await startAsking([needs(undefined, 'wait')]);
  await bridge.run('preferences.set', { deadlineSeconds: 1 });

  expect(outcomeOf(await client.call('get_echo'))).toBe('expired');
  expect(server.received('tools/call').length).toBeLessThan(7);
  expect(person.questions).toEqual([]);
});

test('a cancelled call closes its question, and sends no answer', async () => {
  const { client, server, person } = await startAsking([needs({ q: form('A') })]);
  let context;
  person.onQuestion = (prompt, given) => stayAway(prompt, (context = given));
  const { id } = client.call('get_echo');
  await expect.poll(() => context).toBeDefined();
  client.cancel(id);

  await expect.poll(() => context.signal.aborted).toBe(true);
  await client.request('ping');
  expect(server.received('tools/call')).toHaveLength(1);
});

test.each([
  ['sampling', { method: 'sampling/createMessage', params: {} }],
  ['an http address', link('http://example.com/')],
  ['a file', link('file:///tmp/page.html')],
  ['a script', link('javascript:alert(1)')],
  [
    'a nested object',
    elicit({ message: '?', requestedSchema: { properties: { a: { type: 'object' } }, required: ['a'] } }),
  ],
])('a round that asks for %s is refused before the person fills in anything', async (_, request) => {
  const { client, person } = await startAsking([needs({ first: form('A'), second: request })]);

  expect(outcomeOf(await client.call('get_echo'))).toBe('blocked');
  expect(person.questions).toEqual([]);
});

test.each([
  ['https://bücher.example/a b', 'https://xn--bcher-kva.example/a%20b'],
  ['http://localhost:3000/x', 'http://localhost:3000/x'],
])(
  '%s is offered once however often the instance repeats it, and consent has no content',
  async (given, url) => {
    const waiting = needs({ q: link(given) });
    const { client, server, person } = await startAsking([waiting, waiting, textResult('Connected')]);

    expect(textOf(await client.call('get_echo'))).toBe('Connected');
    expect(person.questions.map(({ question }) => question)).toEqual([
      { kind: 'url', message: 'Sign in', url },
    ]);
    expect(continuations(server)[2]).toEqual({ inputResponses: { q: { action: 'accept' } } });
  },
);

test.each([
  ['before', ['question', 'approval']],
  ['after', ['approval', 'question']],
])('a question %s the preview is asked once, and the approved call runs once', async (when, order) => {
  const properties = { id: { type: 'integer' }, confirm_token: { type: 'string' } };
  const tools = [{ name: 'delete_offer', inputSchema: { type: 'object', properties } }];
  const { client, server, person } = await startRelay({ name: 'Trackily', era: 'modern', tools });
  const [shown, runs] = [[], []];
  server.on['tools/call'] = ({ params: { arguments: given, inputResponses } }) => {
    if (!inputResponses && (when === 'before' || given.confirm_token)) return needs({ q: form('Why?') });
    if (!given.confirm_token)
      return textResult('{"requires_confirmation":true,"confirm_token":"ct_0123456789"}');
    runs.push([given, inputResponses]);
    return textResult('Deleted');
  };
  person.onQuestion = async () => shown.push('question') && answerTo('Why?');
  person.onApproval = (prompt) => shown.push('approval') && approveAll(prompt);

  expect(textOf(await client.call('delete_offer', { id: 4 }))).toBe('Deleted');
  expect(shown).toEqual(order);
  expect(runs).toEqual([[{ id: 4, confirm_token: 'ct_0123456789' }, { q: answerTo('Why?') }]]);
});

describe('a legacy instance', () => {
  /** Its tool sends one request, and returns the bridge's reply to it. */
  async function startRequesting(request, on = {}) {
    const relay = await startRelay({ sessions: true, on }, 'modern');
    const { server, person } = relay;
    server.on['tools/call'] = (call) =>
      void (server.received('GET').find(({ response }) => !response.writableEnded) ?? call).event({
        jsonrpc: '2.0',
        id: 0,
        ...request,
      });
    server.on['response'] = (received) => {
      server.received('tools/call')[0].reply({ content: [], heard: received.message });
      server.standard(received);
    };
    person.onQuestion = async ({ question }) => answerTo(question.message);
    await expect.poll(() => server.received('GET')).toHaveLength(1);
    return relay;
  }

  test.each([
    ['the call’s stream', {}],
    ['its own stream', { GET: (get) => get.stream() }],
  ])('gets the person’s answer to a question on %s', async (_, on) => {
    const { client, person } = await startRequesting(form('Which?'), on);

    expect((await client.call('get_echo')).result.heard).toEqual({
      jsonrpc: '2.0',
      id: 0,
      result: answerTo('Which?'),
    });
    expect(person.questions).toMatchObject([{ app: 'test-client', subject: 'get_echo' }]);
  });

  test('hears "cancel" for a question on its own stream when the host cancels the call', async () => {
    const { client, server, person } = await startRequesting(form('Which?'), { GET: (get) => get.stream() });
    person.onQuestion = stayAway;
    const { id } = client.call('get_echo');
    await expect.poll(() => person.questions).toHaveLength(1);
    client.cancel(id);

    await expect.poll(() => server.received('response')[0]?.message.result).toEqual({ action: 'cancel' });
  });

  test('may ask with no call open', async () => {
    const { server, person } = await startRequesting({}, { GET: (get) => get.stream() });
    delete server.on['response'];
    server.received('GET')[0].event({ jsonrpc: '2.0', id: 'q', ...form('Still there?') });

    await expect.poll(() => server.received('response')[0]?.message.result).toEqual(answerTo('Still there?'));
    expect(person.questions).toMatchObject([{ subject: '' }]);
  });

  test.each([
    [{ method: 'ping' }, { result: {} }],
    [{ method: 'roots/list' }, { error: { code: -32601 } }],
    [link('ftp://example.com/'), { error: { code: -32602 } }],
  ])('is answered by the bridge itself for %o', async (request, reply) => {
    const { client, person } = await startRequesting(request);

    expect((await client.call('get_echo')).result.heard).toMatchObject(reply);
    expect(person.questions).toEqual([]);
  });

  test('closes the question when it stops waiting', async () => {
    const { client, server, person } = await startRequesting(form('Which?'));
    let context;
    person.onQuestion = (prompt, given) => stayAway(prompt, (context = given));
    void client.call('get_echo');
    await expect.poll(() => context).toBeDefined();
    server.received('tools/call')[0].notify('notifications/cancelled', { requestId: 0 });

    await expect.poll(() => context.signal.aborted).toBe(true);
  });

  test('has the page that it requires offered to the person, and its error code reaches no client', async () => {
    const data = { elicitations: [link('https://example.com/connect').params] };
    const on = { 'tools/call': (received) => received.fail(-32042, 'Open it', { data }) };
    const { client, person } = await startRelay({ on }, 'modern');
    person.onQuestion = async () => ({ action: 'accept' });

    expect(textOf(await client.call('get_echo'))).toContain('open in the person’s browser');
    expect(person.questions[0].question.url).toBe('https://example.com/connect');
  });
});
