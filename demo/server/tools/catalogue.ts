import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { actionTools } from './actions.ts';
import { clickTools } from './clicks.ts';
import { questionTools } from './questions.ts';
import { recordTools } from './records.ts';
import { reportTools } from './reports.ts';
import type { Tool } from './tool.ts';

export type Era = 'legacy' | 'modern';

export interface CatalogueEntry {
  tool: Tool;
  changes: boolean;
  schema: z.ZodObject;
  listed: Record<Era, ListedTool>;
}

const confirmToken = {
  type: 'string',
  description: 'Leave out to get a preview; then send the one that came with it.',
};

function entryOf(tool: Tool): CatalogueEntry {
  const schema = z.object(tool.input);
  const { properties = {}, required } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      // Zod spells out the safe integer range, which no real server's schema does.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  const listing = (extra: object): ListedTool => ({
    name: tool.name,
    description: tool.preview ? `${tool.description} Tier-2: needs a confirm_token.` : tool.description,
    inputSchema: {
      type: 'object',
      properties: {
        ...(properties as object),
        ...extra,
        ...(tool.preview && { confirm_token: confirmToken }),
      },
      ...(required && { required }),
    },
  });
  const { header } = tool;
  const mirrored = header && {
    [header.argument]: { ...(properties[header.argument] as object), 'x-mcp-header': header.name },
  };
  return {
    tool,
    changes: tool.scope.endsWith(':write'),
    schema,
    listed: { legacy: listing({}), modern: listing(mirrored ?? {}) },
  };
}

export const catalogue: ReadonlyMap<string, CatalogueEntry> = new Map(
  [...recordTools, ...reportTools, ...clickTools, ...actionTools, ...questionTools].map((tool) => [
    tool.name,
    entryOf(tool),
  ]),
);
