import { readTool, startScriptedServer } from './scripted-server.ts';

const changeTool = (name: string, annotations = {}) => ({
  name,
  inputSchema: { type: 'object' },
  annotations,
});

/** A scripted server with a read, a change that `connected` allows, and a change that needs approval. */
export async function startTracker(script: Parameters<typeof startScriptedServer>[0] = {}) {
  const tools = [
    readTool('get_echo'),
    changeTool('create_note'),
    changeTool('delete_note', { destructiveHint: true }),
  ];
  const server = await startScriptedServer({ tools, ...script });
  return Object.assign(server, {
    calls: (name: string) => server.received('tools/call').filter(({ params }) => params.name === name),
    /** Answers the next calls with `handlers`, one each, and later ones as usual. */
    answerNext(...handlers: ((received) => unknown)[]) {
      server.on['tools/call'] = (received) => (handlers.shift() ?? server.standard)(received);
    },
  });
}

/** Leaves a call unanswered. */
export const stall = () => undefined;

/** Adds a server, and lets one of its changes run unasked. */
export async function addAllowing(app, server, more = {}, tool = 'create_note') {
  const instance = await app.add(server, more);
  await app.run('tools.setRule', { instanceId: instance.id, tools: [tool], rule: 'allow' });
  return instance;
}

/** Adds a tracker to an engine, in this process or another, and connects a client. */
export async function connected(starting, script: Parameters<typeof startTracker>[0] = {}) {
  const server = await startTracker(script);
  const app = await starting;
  const instance = await addAllowing(app, server);
  return { app, server, instance, client: await app.connect() };
}
