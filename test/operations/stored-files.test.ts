import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { outcomeOf, textOf } from '../support/raw-client.ts';
import { readTool, startScriptedServer } from '../support/scripted-server.ts';
import { makeCertificate } from '../upstream/certificates.ts';
import { claudeConfig, toolNames } from './setting.ts';

const TRACKILY = '00000000000000a1';
const edit = (path: string, change: (text: string) => string) =>
  writeFileSync(path, change(readFileSync(path, 'utf8')));
const setAside = (bridge) => bridge.alerts.filter(({ kind }) => kind === 'file-set-aside');

/**
 * profile-v1/ was written by version 0.1.0, and every later release must open it: never edit or regenerate it.
 * Only its addresses and its pin are changed here, to those of a server on loopback.
 */
async function openVersion1(change = (_profile: string) => {}) {
  const { fingerprint, ...tls } = makeCertificate();
  const server = await startScriptedServer({
    tls,
    tools: [readTool('list_campaigns'), readTool('list_offers')],
  });
  const { origin, host } = new URL(server.url);
  const bridge = await startBridge();
  await bridge.restart(() => {
    cpSync(join(import.meta.dirname, 'profile-v1'), bridge.profile, { recursive: true });
    edit(join(bridge.profile, 'instances.json'), (text) =>
      text.replace(/tracker\.example\.com|office\.example/g, host).replace(/(?:\w\w:){31}\w\w/, fingerprint),
    );
    change(bridge.profile);
  });
  // The name of the keychain item is part of the format too.
  const unlock = () => bridge.keychain.set(`${origin} ${TRACKILY} ${bridge.profile}`, server.token);
  return { bridge, server, unlock };
}

test('a profile of format version 1 opens whole', async () => {
  const { bridge, server, unlock } = await openVersion1();
  const state = await bridge.run('state');
  expect(state.preferences).toMatchObject({
    language: 'fr',
    startAtLogin: true,
    deadlineSeconds: 120,
    retentionDays: 3650,
  });
  expect(state.instances).toMatchObject([
    {
      name: 'trackily',
      mode: 'ask-every-change',
      rulesNeedReview: false,
      toolCount: 4,
      serverName: 'scripted',
    },
    { name: 'office', mode: 'standard', rulesNeedReview: false, toolCount: 1 },
  ]);
  expect(state.instances[0].toolChanges).toEqual({ added: [], removed: [], changed: [], weakened: [] });
  expect(
    (await bridge.activity()).map(({ tool, decision, outcome }) => `${tool} ${decision} ${outcome}`),
  ).toEqual([
    'delete_campaign approved outcome-unknown',
    'delete_campaign approved ok',
    'set_campaign_budget declined declined',
    'list_campaigns unasked ok',
  ]);
  expect(await bridge.run('watches.list')).toMatchObject([
    {
      instanceId: TRACKILY,
      condition: { kind: 'below', limit: 0 },
      intervalSeconds: 300,
      field: { value: '12' },
    },
    { instanceId: TRACKILY, condition: { kind: 'any-change' }, intervalSeconds: 3600 },
  ]);
  expect((await bridge.run('alerts.list')).slice(-2).map(({ kind }) => kind)).toEqual([
    'outcome-unknown',
    'approval-waiting',
  ]);
  expect((await bridge.run('hosts.list'))[0]).toMatchObject({
    entries: { trackily: 'connected', office: 'absent' },
    undoable: ['office'],
  });
  expect(Object.keys(claudeConfig(bridge.home).servers())).toEqual(['trackily']);

  unlock();
  const client = await bridge.connect();
  expect(textOf(await client.call('list_campaigns', { limit: 1 }))).toBe('{"limit":1}');
  expect(server.received('tools/call')[0].headers.authorization).toBe(`Bearer ${server.token}`);
  expect(await toolNames(client)).not.toContain('list_offers');
  expect(setAside(bridge)).toEqual([]);
});

/** profile-v2/ holds the files whose format is 2. It is never edited either. */
test('a profile of format version 2 opens whole', async () => {
  const [bridge, server] = [await startBridge(), await startScriptedServer()];
  const { origin } = new URL(server.url);
  bridge.keychain.set(`${origin} 00000000000000c3 ${bridge.profile}`, server.token);
  bridge.keychain.set(`${origin} 00000000000000c3:x-gate ${bridge.profile}`, 'gate-value');
  await bridge.restart(() => {
    cpSync(join(import.meta.dirname, 'profile-v2'), bridge.profile, { recursive: true });
    edit(join(bridge.profile, 'instances.json'), (text) => text.replace('http://127.0.0.1:1', origin));
  });
  expect((await bridge.run('hosts.list'))[0].entries).toEqual({ 'client-dupont-fils': 'connected' });
  expect(outcomeOf(await bridge.launch('modern', 'trackily').call('get_echo'))).toBe('blocked');
  await bridge.launch('modern', 'trackily-00000000').call('get_echo');
  expect(server.received('tools/call')).toMatchObject([{ headers: { 'x-gate': 'gate-value' } }]);
});

const FILES = ['instances.json', 'preferences.json', 'hosts.json', 'watches.json', 'alerts.json'].concat(
  ['rules.json', 'server.json'].map((name) => `instances/${TRACKILY}/${name}`),
);
const HARM = {
  'cut short': (text: string) => text.slice(0, 40),
  'from a newer version': (text: string) => text.replace('"version": 1', '"version": 99'),
};

test.each(FILES.flatMap((file) => Object.keys(HARM).map((harm) => [file, harm])))(
  '%s, %s, is set aside as it is and reported',
  async (file, harm) => {
    let harmed;
    const { bridge } = await openVersion1((profile) =>
      edit(join(profile, file), (text) => (harmed = HARM[harm](text))),
    );
    const folder = dirname(join(bridge.profile, file));
    const kept = readdirSync(folder).find((name) => name.startsWith(`${basename(file)}.damaged-`));
    expect(readFileSync(join(folder, kept), 'utf8')).toBe(harmed);
    await expect
      .poll(() => setAside(bridge).map(({ body }) => body.en))
      .toEqual([expect.stringContaining(kept)]);
    const modes = (await bridge.run('state')).instances.map(({ mode }) => mode);
    const first = file.endsWith('rules.json') ? 'read-only' : 'ask-every-change';
    expect(modes).toEqual(file === 'instances.json' ? [] : [first, 'standard']);
  },
);

test('an address edited in instances.json does not draw the token', async () => {
  const [bridge, real, other] = [
    await startBridge(),
    await startScriptedServer(),
    await startScriptedServer(),
  ];
  await bridge.add(real);
  const point = (from, to) =>
    bridge.restart(() =>
      edit(join(bridge.profile, 'instances.json'), (text) => text.replace(from.url, to.url)),
    );

  await point(real, other);
  const client = await bridge.connect();
  expect(outcomeOf(await client.call('get_echo'))).toBe('keychain-locked');
  await bridge.run('doctor');
  expect(other.requests).toEqual([]);

  await point(other, real);
  expect(textOf(await client.call('get_echo'))).toBe('{}');
});
