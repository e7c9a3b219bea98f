import { StdioClient, type Command } from './clients.ts';
import { figure, row } from './figures.ts';
import type { Server, Stage } from './stage.ts';

const TASK = [
  { name: 'list_campaigns', arguments: { limit: 1 } },
  { name: 'get_campaign', arguments: { campaign_id: 2 } },
  { name: 'get_offer', arguments: { offer_id: 1 } },
];

const bytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** What a model reads and writes: the tool list, then that with each call and its result. */
async function costOf(command: Command, calls: object[]) {
  const client = new StdioClient(command);
  const list = bytes((await client.open(1)).reply.result.tools);
  let task = list;
  for (const call of calls) {
    const { reply } = await client.request('tools/call', call);
    if (!reply.result || reply.result.isError) throw new Error(`Failed: ${JSON.stringify(reply)}`);
    task += bytes(call) + bytes(reply.result.content);
  }
  await client.close();
  return { list, task };
}

export async function measureContext(stage: Stage, server: Server, bridge: Command) {
  const full = await costOf(bridge, TASK);
  const rival = await costOf(stage.rival(server), TASK);
  const compact = await costOf({ ...bridge, args: [...bridge.args, '--tools', 'compact'] }, [
    { name: 'trackily_describe', arguments: { names: TASK.map(({ name }) => name) } },
    ...TASK.map((call) => ({ name: 'trackily_query', arguments: call })),
  ]);
  for (const [measure, part] of [
    ['Tool list', 'list'],
    ['The list, and three tools described and called', 'task'],
  ]) {
    const ratio = `${(rival[part] / compact[part]).toFixed(1)}×; ${(full[part] / compact[part]).toFixed(1)}× the full list`;
    row(
      measure,
      `compact ${figure(compact[part])} B; full ${figure(full[part])} B`,
      `${figure(rival[part])} B`,
      '',
      '',
      ratio,
    );
  }
}
