import { itemsOf, readPages } from '../upstream/paging.ts';
import { textOf } from '../wire/json.ts';
import type { ReadMethod } from '../wire/protocol.ts';
import { textResult } from '../wire/rpc.ts';
import type { BridgeTool, ToolContext } from './bridge-tool.ts';
import { BRIDGE_TOOLS } from './tool-names.ts';

const MAX_RESOURCES = 200;
const MAX_PAGES = 10;

async function resourceLines({ read }: ToolContext, method: ReadMethod, member: string): Promise<string[]> {
  const pages = await readPages(
    async (cursor) => (await read(method, { cursor }).catch(() => undefined))?.result ?? {},
    MAX_PAGES,
  );
  const items = itemsOf(pages, member);
  const lines = items.slice(0, MAX_RESOURCES).map(({ uri, uriTemplate, name, description }) => {
    return `- ${textOf(uri ?? uriTemplate)}: ${[name, description].map(textOf).filter(Boolean).join('. ')}`;
  });
  return pages.complete && items.length <= MAX_RESOURCES ? lines : [...lines, '- (and more)'];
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
