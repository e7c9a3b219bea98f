import { itemsOf, readPages } from '../upstream/paging.ts';
import { textOf } from '../wire/json.ts';
import type { ReadMethod } from '../wire/protocol.ts';
import { textResult } from '../wire/rpc.ts';
import type { BridgeTool, ToolContext } from './bridge-tool.ts';
import { BRIDGE_TOOLS } from './tool-names.ts';

const MAX_RESOURCES = 200;
const MAX_PAGES = 10;

async function resourceLines({ read }: ToolContext, method: ReadMethod, member: string): Promise<string[]> {
  let isCut = false;
  const pages = await readPages(async (cursor) => {
    const { result } = (await read(method, { cursor }).catch(() => undefined)) ?? {};
    isCut = !result && !!cursor;
    return result ?? {};
  }, MAX_PAGES);
  const lines = new Set(
    itemsOf(pages, member).map(
      ({ uri, uriTemplate, name, description }) =>
        `- ${textOf(uri ?? uriTemplate)}: ${[name, description].map(textOf).filter(Boolean).join('. ')}`,
    ),
  );
  const hasMore = isCut || !pages.complete || lines.size > MAX_RESOURCES;
  return [...[...lines].slice(0, MAX_RESOURCES), ...(hasMore ? ['- (and more)'] : [])];
}

/** Claude Desktop's model sees neither a server's instructions nor its resources. */
export const guide: BridgeTool = {
  name: BRIDGE_TOOLS.guide,
  isRead: true,
  summary: 'Call first: instructions and resources.',
  define: (instance) => ({
    description: `Call this first. Returns the instructions for ${instance} (which language to reply in, and which tool or resource answers which request, such as "mes stats") and the list of its resources.`,
    inputSchema: { type: 'object', properties: {} },
  }),
  async run(context) {
    const lists = await Promise.all([
      resourceLines(context, 'resources/list', 'resources'),
      resourceLines(context, 'resources/templates/list', 'resourceTemplates'),
    ]);
    const resources = lists.flat();
    const heading =
      resources.length > 0
        ? `Resources, to read with ${BRIDGE_TOOLS.readResource}:`
        : 'No resources could be listed.';
    return textResult([context.instructions(), '', heading, ...resources].join('\n'));
  },
};
