import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Gives the next tool call from the results so far, or nothing to end the turn. */
type Script = (results: string[]) => { name: string; input: object } | undefined;

function eventsFor(call: ReturnType<Script>, id: string) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta] = call
    ? [
        { type: 'tool_use', id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

/** A Messages API on loopback that keeps all that a model would have seen. As a proxy, it lets nothing through. */
export async function startScriptedModel(script: Script) {
  const model = { url: '', bodies: [] as string[], results: [] as string[], tools: [] as string[] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    model.bodies.push(body);
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return void response.writeHead(404).end();
    const { messages, tools = [] } = JSON.parse(body);
    const ours = tools.map(({ name }) => name).filter((name) => name.startsWith('mcp__'));
    const results = messages
      .flatMap(({ content }) => content)
      .filter((block) => block.type === 'tool_result')
      .map(({ content }) => (typeof content === 'string' ? content : content[0].text));
    if (ours.length > 0) Object.assign(model, { results, tools: ours });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsFor(
      ours.length > 0 ? script(results) : undefined,
      `toolu_${model.bodies.length}`,
    ))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
