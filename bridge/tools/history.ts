import type { ActivityEntry } from '../../common/activity.ts';
import { searchFor } from '../../common/plain-text.ts';
import { sentenceOf } from '../history/activity-rows.ts';
import { differenceIn } from '../history/record-changes.ts';
import { canUndo } from '../history/undo.ts';
import type { Tool } from '../upstream/catalogue.ts';
import { numberOf, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';
import { textResult } from '../wire/rpc.ts';
import { invalidArguments, type BridgeTool } from './bridge-tool.ts';
import { BRIDGE_TOOLS } from './tool-names.ts';

const MAX_CHANGES = 50;
const MAX_DELETED_RECORD_LENGTH = 4000;

/** A day alone starts at the person's midnight. NaN if it is no time. */
function timeOf(since: Json | undefined): number {
  if (since === undefined || since === null || since === '') return 0;
  const text = textOf(since).trim();
  return (
    numberOf(since) ??
    (/^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : NaN)
  );
}

function changeOf(entry: ActivityEntry, tools: Tool[]): JsonObject {
  const { id, batch, time, app, tool, decision, outcome, undone, undoes } = entry;
  const records = entry.records?.map(({ kind, id: recordId, name, changes, whole }) => ({
    kind,
    id: recordId,
    name,
    changes: changes
      ?.map(differenceIn)
      .map(({ path, before = null, after = null }) => ({ field: path.join('.'), before, after })),
    as_it_was: whole && whole.length <= MAX_DELETED_RECORD_LENGTH ? decodeJsonText(whole) : undefined,
  }));
  const about = {
    summary: sentenceOf(entry, 'en'),
    app,
    tool,
    arguments: decodeJsonText(entry.arguments),
    decision,
    outcome,
  };
  return {
    id,
    batch,
    time: new Date(time).toISOString(),
    ...about,
    records,
    can_undo: canUndo(entry, tools),
    undone,
    undoes,
  };
}

export const history: BridgeTool = {
  name: BRIDGE_TOOLS.history,
  isRead: true,
  summary: 'Lists past changes.',
  define: (instance) => ({
    description: `Lists the changes made through the bridge on ${instance}, newest first, with the values before and after, and the requests that the person missed.`,
    inputSchema: {
      type: 'object',
      properties: {
        since: { type: 'string', description: 'An ISO date or time.' },
        search: { type: 'string', description: 'Words to find, such as a campaign’s name.' },
      },
    },
  }),
  async run({ instance }, { arguments: args }) {
    const [since, search] = [timeOf(args['since']), textOf(args['search'])];
    if (Number.isNaN(since))
      return invalidArguments('Give "since" as an ISO date or time, such as 2027-01-31.');
    await Promise.all(instance.laterReadings);
    const { total, entries } = await instance.log.query(
      { instanceId: instance.id, kind: 'changes', effect: 'changed', since, search },
      MAX_CHANGES,
    );
    const missed = instance.missed
      .list()
      .filter(
        ({ instanceId, time, actions }) =>
          instanceId === instance.id && time >= since && searchFor(search)(stringify(actions)),
      )
      .map(({ time, app, actions }) => ({
        time: new Date(time).toISOString(),
        app,
        actions: actions.map(({ en }) => en),
      }));
    const tools = instance.usableTools();
    return textResult(stringify({ changes: entries.map((entry) => changeOf(entry, tools)), total, missed }));
  },
};
