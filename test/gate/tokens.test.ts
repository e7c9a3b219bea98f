import { describe, expect, test } from 'vitest';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { asText, startGate, TOOLS } from './rig.ts';
import { text, tool } from './shapes.ts';

describe('the model never redeems', () => {
  test('tokens and their flags are not advertised, and the description says to call once', async () => {
    const definition = tool('pause_campaign', { confirm_token: {}, confirm: { type: 'boolean' } });
    definition.inputSchema.required = ['id', 'confirm'];
    const [listed] = await (await startGate({ tools: [definition] })).listed();
    expect(listed.inputSchema).toEqual({ type: 'object', properties: { id: {} }, required: ['id'] });
    expect(listed.description).toContain('call it once');
  });

  test.each(['legacy', 'modern'])('a %s client’s valid token is dropped wherever it is put', async (era) => {
    const gate = await startGate({ era });
    const token = gate.issue();
    const spellings = {
      confirm_token: token,
      confirmToken: token,
      'Confirmation-Token': token,
      jeton_de_confirmation: token,
    };
    const beside = {
      ...spellings,
      confirm: true,
      inputResponses: { a: { action: 'accept' } },
      requestState: token,
    };
    for (const name of ['pause_campaign', 'update_campaign', 'list_clicks'])
      await gate.client.call(
        name,
        { id: 1, name: 'A', ...spellings },
        { ...beside, _meta: { 'x.y/confirm_token': token } },
      );

    expect(gate.sent().map(({ _meta, ...params }) => params.arguments && Object.keys(params))).toEqual(
      Array(3).fill(['name', 'arguments']),
    );
    expect(JSON.stringify(gate.sent())).not.toContain(token);
    expect(gate.ran.map(({ name }) => name)).toEqual(['update_campaign', 'list_clicks']);
  });

  test('a read keeps unknown params, but none that a lax server could take for the call', async () => {
    const gate = await startGate();
    await gate.client.call(
      'list_clicks',
      {},
      { Name: 'delete_offer', argumentſ: { id: 1 }, tool: 'delete_offer', page: 2 },
    );
    expect(gate.sent()).toEqual([{ name: 'list_clicks', arguments: {}, page: 2 }]);
  });

  test('duplicate keys, calls with no id and other spellings of the method reach no server', async () => {
    const { client, server } = await startGate();
    const params = { name: 'delete_offer', arguments: { id: 1 } };
    client.notify('tools/call', params);
    client.child.stdin.write(
      `${JSON.stringify({ jsonrpc: '2.0', id: null, method: 'tools/call', params })}\n`,
    );
    const duplicates = [
      '"method":"tools/call","params":{"name":"delete_offer","name":"list_clicks"}',
      String.raw`"method":"tools/call","params":{"name":"list_clicks","arguments":{"id":1,"\u0069d":2}}`,
      '"method":"tools/call","method":"resources/read","params":{"name":"delete_offer"}',
    ];
    for (const [id, rest] of duplicates.entries()) {
      const reply = await client.requestLine(`{"jsonrpc":"2.0","id":"d${id}",${rest}}`, `d${id}`);
      expect(reply.error.message).toContain('twice');
    }
    for (const method of [
      'Tools/Call',
      'tools/call ',
      ' tools/call',
      'tools.call',
      'tools/call\0',
      'call_tool',
      'toolſ/call',
    ])
      expect((await client.request(method, params)).error.code).toBe(-32601);
    await client.call('list_clicks');
    expect(server.requests.filter(({ body }) => body.includes('delete_offer'))).toEqual([]);
  });

  test.each([
    ['a nested token', { options: [{ confirm_token: 'abc12345' }] }],
    ['a true flag', { confirm: true }],
    ['a flag that a lax server reads as true', { confirm: 'false' }],
    ['a token in JSON text', { options: '{"confirm_token":"abc12345"}' }],
    ['a nested flag', { options: { yes: 1 } }],
  ])('%s makes any call ask first, and is then sent unchanged', async (_, args) => {
    const gate = await startGate();
    for (const { name } of Object.values(TOOLS))
      expect(outcomeOf(await gate.client.call(name, args))).toBe('declined');
    expect(gate.sent()).toEqual([]);
    gate.approve();
    await gate.client.call('update_campaign', args);
    expect(gate.sent()).toEqual([{ name: 'update_campaign', arguments: args }]);
  });

  test('a false flag, and a read’s filter on confirmed orders, ask nothing', async () => {
    const gate = await startGate();
    await gate.setRule('update_campaign', 'allow');
    await gate.client.call('update_campaign', { confirm: false });
    await gate.client.call('list_clicks', { confirmed: true });
    expect(gate.ran).toHaveLength(2);
  });
});

describe('the model never sees a token', () => {
  const escaped = (token) => token.replace(/./g, (each) => `\\u00${each.charCodeAt(0).toString(16)}`);

  test('in results, errors, later reads or the activity log, even behind JSON escapes', async () => {
    const gate = await startGate();
    gate.approve();
    gate.answer = ({ params }) =>
      params.arguments.confirm_token && text({ used: params.arguments.confirm_token });
    expect(textOf(await gate.client.call('pause_campaign', { id: 1 }))).toBe('{"used":"[hidden]"}');

    const [token] = gate.issued;
    const echoes = [
      { error: { code: -32000, message: `Bad ${token}`, data: { [token]: [token] } } },
      { result: `{"content":[{"type":"text","text":"${escaped(token)}"}]}` },
      text(`{"audit":"${escaped(token)}"}`),
      text(`Audit: {"token":"${escaped(token)}"`),
    ];
    for (const echo of echoes) {
      gate.answer = () => echo;
      expect(JSON.stringify(await gate.client.call('list_clicks', { search: token }))).toContain('[hidden]');
    }
    await gate.expectNoLeak([token, escaped(token).replaceAll('\\', '\\\\')]);
  });

  test.each([
    ['a long one', 'cfm_0123456789abcdef'],
    ['a short one', 'K7QX'],
  ])('in the progress and logs that come before the challenge: %s', async (_, token) => {
    const gate = await startGate({
      answer(received) {
        const { progressToken } = received.params._meta;
        received.notify('notifications/progress', { progressToken, progress: 1, message: 'Counting clicks' });
        received.notify('notifications/progress', { progressToken, progress: 2, message: `Issued ${token}` });
        received.notify('notifications/message', { level: 'info', data: `Issued ${token}` });
        return text({ confirm_token: token });
      },
    });
    await gate.client.call('pause_campaign', { id: 1 }, { _meta: { progressToken: 'p' } });
    const said = (method) =>
      gate.client.notifications(method).map(({ params }) => params.message ?? params.data);
    expect(said('notifications/progress')).toEqual(['Counting clicks', undefined]);
    expect(said('notifications/message')).toEqual(['Issued [hidden]']);
    await gate.expectNoLeak([token]);
  });

  test('the activity log masks secret-named arguments, which the person still sees', async () => {
    const gate = await startGate();
    await gate.client.call('delete_offer', {
      api_key: 'k-123',
      url: 'https://n.example/?token=t-456&s={subid}',
    });
    expect(asText(gate.shown().arguments)[0]).toBe('Api key: k-123');
    expect((await gate.bridge.activity())[0].arguments).toBe(
      '{"api_key":"[hidden]","url":"https://n.example/?token=[hidden]&s={subid}"}',
    );
  });
});

test('a token that could be data is hidden in its own call, and alters no other', async () => {
  const row = '{"id":4821,"spend":4821.75,"name":"Offer 4821"}';
  const gate = await startGate({
    answer: ({ params }) =>
      params.name === 'list_clicks'
        ? text(row)
        : params.arguments.confirm_token
          ? text({ used: '4821', budget: 4821 })
          : text({ confirm_token: 4821, preview: { budget: 4821 } }),
  });
  const open = gate.hold();
  const pending = gate.client.call('pause_campaign', { id: 4821 });
  await expect.poll(() => open.length).toBe(1);
  expect(textOf(await gate.client.call('list_clicks'))).toBe(row);
  expect(asText([...gate.shown().arguments, ...gate.shown().preview])).toEqual(['Id: 4821', 'Budget: 4,821']);
  open[0].click();
  expect(textOf(await pending)).toBe('{"used":"[hidden]","budget":4821}');
});

test.each([
  [{ key: 'stripe_secret_key', value: 'SECRET' }],
  [{ smtp_pass: 'SECRET', pwd: 'SECRET', cle_api: 'SECRET', 'clé d’API': 'SECRET', motDePasse: 'SECRET' }],
  [{ headers: ['Authorization: Bearer SECRET', 'X-Api-Key: SECRET'] }],
  [{ headers: [['Authorization', 'SECRET'], { name: 'Cookie', value: 'SECRET' }] }],
  [{ config: '{"password":"SECRET"}', note: 'Use sk_live_SECRET or Bearer SECRET-0123.' }],
])('the log masks %j, and keeps the rest', async (args) => {
  const gate = await startGate();
  await gate.client.call('delete_offer', { ...args, cookie_days: 30, passenger: 'kept' });
  const [{ arguments: logged }] = await gate.bridge.activity();
  expect(logged).not.toContain('SECRET');
  expect(JSON.parse(logged)).toMatchObject({ cookie_days: 30, passenger: 'kept' });
});
