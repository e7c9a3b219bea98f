import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launcherEntry, startBridge } from '../support/bridge.ts';
import { approveAll } from '../support/person.ts';
import { meta } from './rig.ts';

const PROGRAM = 'node_modules/@modelcontextprotocol/server-everything/dist/index.js';
const DOCUMENT = 'demo://resource/static/document/architecture.md';
const ANSWER = { action: 'accept', content: { name: 'Été', check: true, integer: 7 } };

let child;
let url;

beforeAll(async () => {
  const spare = createServer().listen(0, '127.0.0.1');
  await once(spare, 'listening');
  const { port } = spare.address();
  await once(spare.close(), 'close');
  child = spawn(
    process.execPath,
    ['--require', './test/support/loopback-only.cjs', PROGRAM, 'streamableHttp'],
    {
      env: { PORT: port },
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  await new Promise((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (chunk) => (said += chunk).includes('listening') && resolve());
    child.on('close', () => reject(new Error(said)));
  });
  url = `http://127.0.0.1:${port}/mcp`;
});
afterAll(() => void child.kill());

async function connect(transport) {
  const client = new Client(
    { name: 'peer', version: '1' },
    { capabilities: { elicitation: { form: {}, url: {} } } },
  );
  const heard = [];
  client.fallbackNotificationHandler = async (notification) => void heard.push(notification);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return Object.assign(client, { heard });
}

async function startRelayed() {
  const bridge = await startBridge();
  bridge.person.onApproval = approveAll;
  bridge.person.onQuestion = async () => ANSWER;
  await bridge.add({ url, token: 'any-token-0123456789' });
  return bridge;
}

async function startBoth() {
  const bridge = await startRelayed();
  const direct = await connect(new StreamableHTTPClientTransport(new URL(url)));
  direct.setRequestHandler(ElicitRequestSchema, () => ANSWER);
  return { bridge, direct, relayed: await connect(new StdioClientTransport(launcherEntry(bridge.profile))) };
}

/** Some of its resources say when they were read. */
const timeless = (value) => JSON.parse(JSON.stringify(value).replaceAll(/\d+:\d\d:\d\d/g, 'TIME'));

test('its tools, resources and prompts give the same results through the bridge as directly', async () => {
  const { direct, relayed, bridge } = await startBoth();
  const calls = {
    echo: { message: 'Été 😀' },
    'get-sum': { a: 1.5, b: 2 },
    'get-env': {},
    'get-tiny-image': {},
    'get-annotated-message': { messageType: 'error', includeImage: true },
    'get-resource-links': { count: 3 },
    'get-resource-reference': { resourceType: 'Text', resourceId: 2 },
    'get-structured-content': { location: 'Chicago' },
    'gzip-file-as-resource': { data: 'data:text/plain,bonjour', outputType: 'resource' },
    'trigger-elicitation-request': {},
  };
  const { resources } = await direct.listResources();
  const uses = [
    (client) => client.listResources(),
    (client) => client.listResourceTemplates(),
    (client) => client.listPrompts(),
    ...[...resources.map(({ uri }) => uri), 'demo://resource/dynamic/text/3', 'demo://none'].map(
      (uri) => (client) => client.readResource({ uri }),
    ),
    (client) => client.getPrompt({ name: 'simple-prompt' }),
    (client) => client.getPrompt({ name: 'args-prompt', arguments: { city: 'Liège' } }),
    (client) =>
      client.getPrompt({ name: 'completable-prompt', arguments: { department: 'Sales', name: 'Eve' } }),
    (client) =>
      client.getPrompt({ name: 'resource-prompt', arguments: { resourceType: 'Text', resourceId: '1' } }),
    (client) =>
      client.complete({
        ref: { type: 'ref/prompt', name: 'completable-prompt' },
        argument: { name: 'department', value: 'S' },
      }),
    ...Object.entries(calls).map(
      ([name, given]) =>
        (client) =>
          client.callTool({ name, arguments: given }),
    ),
  ];

  const failures = [];
  for (const use of uses) {
    const [expected, got] = await Promise.all(
      [direct, relayed].map((client) => use(client).catch(({ message }) => ({ message, isError: true }))),
    );
    expect(timeless(got)).toEqual(timeless(expected));
    if (got.isError) failures.push(got);
  }
  expect(failures).toMatchObject([{ message: expect.stringContaining('demo://none') }]);
  expect(bridge.person.questions).toHaveLength(1);

  const outline = (tools) =>
    tools
      .filter(({ name }) => !name.startsWith('trackily_'))
      .map(({ name, inputSchema, annotations }) => ({ name, inputSchema, annotations }));
  const withoutTasks = (await direct.listTools()).tools.filter(
    ({ execution }) => execution?.taskSupport !== 'required',
  );
  expect(outline((await relayed.listTools()).tools)).toEqual(outline(withoutTasks));
});

test('its progress, logs and resource updates reach a legacy client', async () => {
  const { relayed } = await startBoth();
  const progress = [];
  const operation = { name: 'trigger-long-running-operation', arguments: { duration: 0.3, steps: 3 } };
  await relayed.callTool(operation, undefined, { onprogress: (step) => progress.push(step.progress) });
  // This client drops progress that it reads together with the result.
  expect(progress.slice(0, 1)).toEqual([1]);

  await relayed.setLoggingLevel('debug');
  await relayed.subscribeResource({ uri: DOCUMENT });
  await relayed.callTool({ name: 'toggle-subscriber-updates', arguments: {} });
  await relayed.callTool({ name: 'toggle-simulated-logging', arguments: {} });
  await expect
    .poll(() => relayed.heard)
    .toContainEqual({ jsonrpc: '2.0', method: 'notifications/resources/updated', params: { uri: DOCUMENT } });
  await expect.poll(() => relayed.heard.map(({ method }) => method)).toContain('notifications/message');
});

test('its progress and resource updates reach a modern client', async () => {
  const client = await (await startRelayed()).connect('modern');
  await client.call(
    'trigger-long-running-operation',
    { duration: 0.03, steps: 3 },
    { _meta: { progressToken: 0 } },
  );
  expect(client.notifications('notifications/progress').map(({ params }) => params.progress)).toEqual([
    1, 2, 3,
  ]);

  const { id } = client.request('subscriptions/listen', {
    notifications: { resourceSubscriptions: [DOCUMENT] },
  });
  await expect.poll(() => client.notifications('notifications/subscriptions/acknowledged')).toHaveLength(1);
  await client.call('toggle-subscriber-updates');
  await expect
    .poll(() => client.notifications('notifications/resources/updated')[0]?.params)
    .toEqual({ uri: DOCUMENT, _meta: { [meta('subscriptionId')]: id } });
});
