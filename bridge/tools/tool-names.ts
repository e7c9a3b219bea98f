import { createHash } from 'node:crypto';
import type { ToolList } from '../upstream/catalogue.ts';

export const BRIDGE_TOOLS = {
  guide: 'trackily_guide',
  readResource: 'trackily_read_resource',
  batch: 'trackily_batch',
  history: 'trackily_history',
  undo: 'trackily_undo',
  watch: 'trackily_watch',
  describe: 'trackily_describe',
  query: 'trackily_query',
  change: 'trackily_change',
} as const;

export function isBridgeTool(name: string): boolean {
  return Object.values<string>(BRIDGE_TOOLS).includes(name);
}

/** Claude Desktop drops every tool of a server if one name is longer, or has a character that `plain` replaces. */
const MAX_LENGTH = 64;
const plain = (name: string): string => name.replace(/[^\w-]/g, '_');

/** It depends on the name alone, so that no order of the list can make one name mean another tool. */
const suffixOf = (name: string): string => `_${createHash('sha256').update(name).digest('hex').slice(0, 8)}`;
const SUFFIX_LENGTH = suffixOf('').length;

/** By plain name, the tools that have it. */
const plainNames = new WeakMap<ToolList, Map<string, string[]>>();

function toolsPlainlyNamed(list: ToolList, given: string): string[] {
  let known = plainNames.get(list);
  if (!known) {
    plainNames.set(list, (known = new Map()));
    for (const name of list.tools.keys()) known.set(plain(name), [...(known.get(plain(name)) ?? []), name]);
  }
  return known.get(given) ?? [];
}

export function nameForClient(list: ToolList, name: string, maxLength = MAX_LENGTH): string {
  const given = plain(name);
  const isFree = !isBridgeTool(given) && (given === name || toolsPlainlyNamed(list, given).length === 1);
  return isFree && given.length <= maxLength
    ? given
    : given.slice(0, Math.max(1, maxLength - SUFFIX_LENGTH)) + suffixOf(name);
}

/** Takes the name that any host was given. */
export function nameForServer(list: ToolList, given: string): string {
  if (list.tools.has(given)) return given;
  const [only, other] = toolsPlainlyNamed(list, given);
  if (only !== undefined && other === undefined) return only;
  if (!/_[\da-f]{8}$/.test(given)) return given;
  const start = given.slice(0, -SUFFIX_LENGTH);
  return (
    [...list.tools.keys()].find(
      (name) => plain(name).startsWith(start) && start + suffixOf(name) === given,
    ) ?? given
  );
}
