import { listOf, objectOf, textOf } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { textResult } from '../wire/rpc.ts';
import { invalidArguments, type BridgeTool } from './bridge-tool.ts';
import { BRIDGE_TOOLS } from './tool-names.ts';

export const readResource: BridgeTool = {
  name: BRIDGE_TOOLS.readResource,
  isRead: true,
  summary: 'Reads a resource.',
  define: (instance) => ({
    description: `Reads one resource of ${instance}, such as trackily://stats/dashboard for the current figures. ${BRIDGE_TOOLS.guide} lists them.`,
    inputSchema: {
      type: 'object',
      properties: { uri: { type: 'string', description: 'The resource’s URI.' } },
      required: ['uri'],
    },
  }),
  async run({ read }, { arguments: { uri } }) {
    if (typeof uri !== 'string') return invalidArguments('Give the resource’s uri as a string.');
    const { result, error } = await read('resources/read', { uri });
    if (error)
      return textResult(`${textOf(error['message'])} (${BRIDGE_TOOLS.guide} lists the resources.)`, {
        isError: true,
      });
    const content = listOf(parseRaw(result['contents'])).map((resource) => {
      const { text } = objectOf(resource);
      return typeof text === 'string' ? { type: 'text', text } : { type: 'resource', resource };
    });
    return { result: { content } };
  },
};
