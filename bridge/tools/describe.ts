import MiniSearch from 'minisearch';
import { singular } from '../../common/nouns.ts';
import { groupOf } from '../classify/tool-group.ts';
import { wordsOf } from '../classify/vocabulary.ts';
import { inFrench } from '../describe/words.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { Tool, ToolList } from '../upstream/catalogue.ts';
import { stringify, textOf, type JsonObject } from '../wire/json.ts';
import { decodeJsonText } from '../wire/parse-json.ts';
import { textResult } from '../wire/rpc.ts';
import { invalidArguments, type BridgeTool } from './bridge-tool.ts';
import { definitionFor, offeredTools } from './definition.ts';
import { BRIDGE_TOOLS, nameForClient, nameForServer } from './tool-names.ts';

const MAX_NAMES = 25;
const MAX_FOUND = 5;
const MAX_SEARCH_LENGTH = 200;
/** How old a catalogue may be for a look at it. The gate has its own, stricter, rule. */
const DESCRIBED_CATALOGUE_MS = 60_000;

/** Every tool's name, one noun a line. */
export function namesByGroup(list: ToolList, rulebook: Rulebook): string {
  const groups = new Map<string, string[]>();
  for (const { name } of offeredTools(list, rulebook)) {
    const names = groups.get(groupOf(name)) ?? [];
    groups.set(groupOf(name), names);
    names.push(nameForClient(list, name));
  }
  return [...groups.values()].map((names) => names.join(' ')).join('\n');
}

const indexes = new WeakMap<ToolList, MiniSearch>();

function indexOf(list: ToolList): MiniSearch {
  const known = indexes.get(list);
  if (known) return known;
  const index = new MiniSearch({
    fields: ['id', 'french', 'description'],
    tokenize: (text) => wordsOf(text).map(singular),
    searchOptions: {
      boost: { id: 4, french: 4 },
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 4 && 0.25,
    },
  });
  index.addAll(
    [...list.tools.values()].map(({ name, definition }) => ({
      id: name,
      french: inFrench(name),
      description: textOf(definition['description']),
    })),
  );
  indexes.set(list, index);
  return index;
}

/** Best first. */
function searchTools(list: ToolList, rulebook: Rulebook, words: string): Tool[] {
  if (words === '') return [];
  const offered = new Map(offeredTools(list, rulebook).map((tool) => [tool.name, tool]));
  const found = indexOf(list).search(words.slice(0, MAX_SEARCH_LENGTH));
  return found.flatMap(({ id }) => offered.get(id as string) ?? []).slice(0, MAX_FOUND);
}

export function describedTool(tool: Tool, list: ToolList, rulebook: Rulebook): JsonObject {
  const { name, description, inputSchema } = definitionFor(tool, rulebook, {
    name: nameForClient(list, tool.name),
    flat: false,
  });
  return {
    name,
    description,
    inputSchema,
    call_with: rulebook.classOf(tool) === 'read' ? BRIDGE_TOOLS.query : BRIDGE_TOOLS.change,
  };
}

export const describe: BridgeTool = {
  name: BRIDGE_TOOLS.describe,
  isRead: true,
  summary: `Gives the definitions of tools, by names or by a search. Call them with ${BRIDGE_TOOLS.query} or ${BRIDGE_TOOLS.change}.`,
  define: () => ({
    inputSchema: {
      type: 'object',
      properties: { names: { type: 'array', items: { type: 'string' } }, search: { type: 'string' } },
    },
  }),
  async run({ instance: { catalogue, rulebook }, ownDefinitions }, { arguments: args }) {
    const names = [decodeJsonText(args['names'] ?? args['name'] ?? [])]
      .flat()
      .map(textOf)
      .flatMap((each) => each.split(/[\s,]+/))
      .filter(Boolean);
    const search = textOf(args['search']);
    if (names.length > MAX_NAMES) return invalidArguments(`Give at most ${MAX_NAMES} names.`);
    const list = catalogue.within(DESCRIBED_CATALOGUE_MS) ?? (await catalogue.refresh());
    if (names.length === 0 && search === '') return textResult(namesByGroup(list, rulebook));

    const offered = new Map(offeredTools(list, rulebook).map((tool) => [tool.name, [tool]]));
    const toolNamed = (name: string): Tool[] => offered.get(nameForServer(list, name)) ?? [];
    const own = ownDefinitions().filter(({ name }) => names.includes(textOf(name)));
    const unknown = names.filter(
      (name) => toolNamed(name).length === 0 && !own.some((each) => each['name'] === name),
    );
    const tools = new Set([...names.flatMap(toolNamed), ...searchTools(list, rulebook, search)]);
    return textResult(
      stringify({
        tools: [...[...tools].map((tool) => describedTool(tool, list, rulebook)), ...own],
        not_found: unknown.length > 0 ? unknown : undefined,
        similar: unknown.length > 0 ? similarNames(list, rulebook, unknown.join(' ')) : undefined,
      }),
    );
  },
};

export function similarNames(list: ToolList, rulebook: Rulebook, name: string): string[] {
  return searchTools(list, rulebook, name).map((tool) => nameForClient(list, tool.name));
}
