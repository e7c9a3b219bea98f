import { createHash } from 'node:crypto';
import type { ToolList } from '../upstream/catalogue.ts';

export const BRIDGE_TOOLS = {
  guide: 'trackily_guide',
  readResource: 'trackily_read_resource',
  batch: 'trackily_batch',
  history: 'trackily_history',
  undo: 'trackily_undo',
  watch: 'trackily_watch',
} as const;

/** Claude Desktop drops every tool of a server if one name is outside this. */
const ACCEPTED_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

interface Renames {
  forClient: Map<string, string>;
  forServer: Map<string, string>;
}

const renamesByList = new WeakMap<ToolList, Renames>();

function renamesIn(list: ToolList): Renames {
  const known = renamesByList.get(list);
  if (known) return known;
  const ours: string[] = Object.values(BRIDGE_TOOLS);
  const renames: Renames = { forClient: new Map(), forServer: new Map() };
  const unacceptable = [...list.tools.keys()].filter(
    (name) => !ACCEPTED_NAME.test(name) || ours.includes(name),
  );
  const plain = (name: string): string => name.replace(/[^\w-]/g, '_');
  const uses = new Map<string, number>();
  for (const name of unacceptable) uses.set(plain(name), (uses.get(plain(name)) ?? 0) + 1);
  for (const name of unacceptable) {
    let given = plain(name);
    // The suffix depends on the name alone, so that no order of the list can make one name mean another tool.
    if (given.length > 64 || list.tools.has(given) || ours.includes(given) || uses.get(given) !== 1) {
      given = `${given.slice(0, 55)}_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
    }
    renames.forClient.set(name, given);
    renames.forServer.set(given, name);
  }
  renamesByList.set(list, renames);
  return renames;
}

export function nameForClient(list: ToolList, name: string): string {
  return renamesIn(list).forClient.get(name) ?? name;
}

export function nameForServer(list: ToolList, name: string): string {
  return renamesIn(list).forServer.get(name) ?? name;
}
