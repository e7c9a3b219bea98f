import { createHash } from 'node:crypto';
import type { ListStyle } from '../../common/host-limits.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { ToolList } from '../upstream/catalogue.ts';
import { prewritten, stringify, type JsonObject, type RawJson } from '../wire/json.ts';
import { definitionFor, offeredTools } from './definition.ts';
import { namesByGroup } from './describe.ts';
import { bridgeToolDefinitions, compactDefinitions } from './registry.ts';
import { nameForClient } from './tool-names.ts';

/** Cursor drops a tool whose name passes 60 characters once it is written `mcp_ENTRY_NAME`. */
const SHORT_NAME_LENGTH = 60 - 'mcp__'.length;

export interface Listing {
  tools: RawJson;
  count: number;
  /** Differs when, and only when, the tools do. */
  digest: string;
}

/** How the list names its tracker. */
export interface ListedTracker {
  name: string;
  entryName: string;
  inWords: string;
  isOneOfSeveral: boolean;
}

/** The tool list for clients, written once for each state of the catalogue and the rules. */
export class HostToolList {
  private kept: { list: ToolList; state: string; listings: Partial<Record<ListStyle, Listing>> } | undefined;

  constructor(
    private readonly rulebook: Rulebook,
    private readonly tracker: () => ListedTracker,
  ) {}

  listing(list: ToolList, style: ListStyle): Listing {
    const state = stringify([this.rulebook.revision, { ...this.tracker() }]);
    if (this.kept?.list !== list || this.kept.state !== state) this.kept = { list, state, listings: {} };
    return (this.kept.listings[style] ??= listingOf(this.definitions(list, style)));
  }

  private definitions(list: ToolList, style: ListStyle): JsonObject[] {
    const { rulebook } = this;
    const { name, entryName, inWords, isOneOfSeveral } = this.tracker();
    const tracker = isOneOfSeveral ? name : undefined;
    if (style === 'compact') return compactDefinitions(rulebook, tracker, namesByGroup(list, rulebook));
    const maxLength = style === 'short-names' ? SHORT_NAME_LENGTH - entryName.length : undefined;
    const own = offeredTools(list, rulebook).map((tool) =>
      definitionFor(tool, rulebook, {
        name: nameForClient(list, tool.name, maxLength),
        flat: style !== 'as-given',
        tracker,
      }),
    );
    return [...own, ...bridgeToolDefinitions(rulebook, inWords)];
  }
}

function listingOf(definitions: JsonObject[]): Listing {
  const tools = prewritten(definitions);
  return { tools, count: definitions.length, digest: createHash('sha1').update(tools.bytes).digest('hex') };
}
