import { setTimeout as sleep } from 'node:timers/promises';
import { readTool, startScriptedServer, textResult } from '../support/scripted-server.ts';

const bytes = Buffer.from('fixture').toString('base64');
const words = (text) => ({ type: 'text', text });
const image = { type: 'image', data: bytes, mimeType: 'image/png' };
const embedded = (uri) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Embedded.' },
});
const described = (name) => ({ name, description: `The suite's ${name}` });

const PROMPTS = {
  test_simple_prompt: () => [words('A simple prompt.')],
  test_prompt_with_arguments: ({ arg1, arg2 }) => [words(`Given ${arg1} and ${arg2}.`)],
  test_prompt_with_embedded_resource: ({ resourceUri }) => [embedded(resourceUri), words('Read it.')],
  test_prompt_with_image: () => [image, words('Look at it.')],
};

const RESOURCES = {
  'test://static-text': { mimeType: 'text/plain', text: 'Static text.' },
  'test://static-binary': { mimeType: 'image/png', blob: bytes },
  'test://template/123/data': { mimeType: 'application/json', text: '{"id":"123"}' },
  'test://watched-resource': { mimeType: 'text/plain', text: 'Watched.' },
};

const inThreeSteps = (notify) => async (received) => {
  for (const step of [0, 1, 2]) {
    notify(received, step);
    await sleep(20);
  }
  return textResult('Done.');
};

const log = inThreeSteps((received, step) =>
  received.notify('notifications/message', { level: 'info', data: `Step ${step}` }),
);

const QUESTION = {
  method: 'elicitation/create',
  params: { message: 'Name?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } },
};

/** The instance behind the bridge, with the tools, prompts and resources that the suite's scenarios name. */
export async function startFixtureServer(era: 'legacy' | 'modern') {
  const streams = [];
  const prompts = Object.keys(PROMPTS).map(described);
  const announce = (list) => {
    for (const stream of streams) stream.notify(`notifications/${list}/list_changed`);
    return textResult('Changed.');
  };
  const asks = ({ params }) =>
    params.inputResponses || era === 'legacy'
      ? textResult('Answered.')
      : { resultType: 'input_required', inputRequests: { user_name: QUESTION } };
  const tools = {
    test_simple_text: () => textResult('Simple text.'),
    test_image_content: () => ({ content: [image] }),
    test_audio_content: () => ({ content: [{ type: 'audio', data: bytes, mimeType: 'audio/wav' }] }),
    test_embedded_resource: () => ({ content: [embedded('test://embedded-resource')] }),
    test_multiple_content_types: () => ({ content: [words('Mixed.'), image, embedded('test://mixed')] }),
    test_error_handling: () => ({ ...textResult('It failed.'), isError: true }),
    test_tool_with_logging: log,
    test_logging_tool: log,
    test_tool_with_progress: inThreeSteps((received, step) => {
      const { progressToken } = received.params._meta;
      received.notify('notifications/progress', { progressToken, progress: step * 50, total: 100 });
    }),
    test_missing_capability: (received) =>
      received.fail(-32021, 'Needs sampling', {
        status: 400,
        data: { requiredCapabilities: { sampling: {} } },
      }),
    test_streaming_elicitation: asks,
    test_input_required_result_elicitation: asks,
    test_trigger_tool_change() {
      server.tools.push(readTool(`added_${server.tools.length}`, { description: 'Added' }));
      return announce('tools');
    },
    test_trigger_prompt_change() {
      prompts.push(described(`added_${prompts.length}`));
      return announce('prompts');
    },
  };
  const server = await startScriptedServer({
    era,
    sessions: true,
    tools: Object.keys(tools).map((name) => readTool(name, described(name))),
    capabilities: {
      tools: { listChanged: true },
      prompts: { listChanged: true },
      resources: { subscribe: true },
      logging: {},
      completions: {},
    },
    on: {
      'tools/call': (received) => tools[received.params.name]?.(received) ?? unknown(received),
      'prompts/list': () => ({ prompts }),
      'prompts/get'(received) {
        const contents = PROMPTS[received.params.name]?.(received.params.arguments);
        return contents
          ? { messages: contents.map((content) => ({ role: 'user', content })) }
          : unknown(received);
      },
      'resources/list': () => ({
        resources: Object.keys(RESOURCES).map((uri) => ({ uri, ...described(uri) })),
      }),
      'resources/templates/list': () => ({
        resourceTemplates: [{ uriTemplate: 'test://template/{id}/data', name: 'data' }],
      }),
      'resources/read'(received) {
        const { uri } = received.params;
        if (RESOURCES[uri]) return { contents: [{ uri, ...RESOURCES[uri] }] };
        return received.fail(era === 'legacy' ? -32002 : -32602, 'Resource not found', { data: { uri } });
      },
      'completion/complete': () => ({ completion: { values: ['paris'] } }),
      'logging/setLevel': () => ({}),
      'resources/subscribe': () => ({}),
      'resources/unsubscribe': () => ({}),
      GET: (received) => void streams.push(received.stream()),
      'subscriptions/listen'(received) {
        const { notifications } = received.params;
        streams.push(received.notify('notifications/subscriptions/acknowledged', { notifications }));
      },
    },
  });
  return server;
}

function unknown(received) {
  if (!received.response.writableEnded) received.fail(-32602, 'Unknown name');
}
