import { z } from 'zod';
import { blankCampaign, figuresOf, type Row } from '../campaigns.ts';
import { type Data, type Entity, find, rowsOf } from '../data.ts';
import { entityFields } from './fields.ts';
import { type Arguments, idOf, limitOf, type Tool, tool } from './tool.ts';

const name = z.string().min(1).describe('Display name');
const notes = z.string().describe('Free text for the team');

/** What a new or cloned row starts with: nothing spends or acts until someone turns it on. */
const fresh: Partial<Record<Entity, object>> = {
  campaign: { is_active: false, ...figuresOf([]) },
  rule: { is_enabled: false },
};

function insert(data: Data, entity: Entity, fields: Arguments & { name: string }): Row {
  const id = (data.lastIds[entity] ?? 0) + 1;
  data.lastIds[entity] = id;
  const blank = entity === 'campaign' ? blankCampaign(id, fields.name) : { id };
  const row = { ...blank, ...structuredClone(fields), ...fresh[entity], id };
  rowsOf(data, entity).push(row);
  return row;
}

/** A tool that sets fields of one row, named by `<entity>_id`. */
export function editTool<Shape extends z.ZodRawShape>(edit: {
  name: string;
  description: string;
  entity: Entity;
  input?: Shape;
  tier2?: true;
  /** The new values; by default, the arguments themselves. */
  fields?: (row: Row, input: z.output<z.ZodObject<Shape>>) => Arguments;
}): Tool {
  const { entity } = edit;
  const plan = (
    data: Data,
    { [`${entity}_id`]: id, ...input }: Arguments,
  ): { row: Row; before: Arguments; after: Arguments } => {
    const row = find(data, entity, id);
    const after = edit.fields?.(row, input as z.output<z.ZodObject<Shape>>) ?? input;
    return {
      row,
      before: Object.fromEntries(Object.keys(after).map((key) => [key, row[key] ?? null])),
      after,
    };
  };
  const preview: Tool['preview'] = (data, input) => {
    const { row, before, after } = plan(data, input);
    return { action: edit.name, [`${entity}_id`]: row.id, name: row.name, before, after };
  };
  return {
    name: edit.name,
    description: edit.description,
    scope: `${entity}s:write`,
    input: { [`${entity}_id`]: idOf(entity), ...edit.input },
    preview: edit.tier2 && preview,
    run(data, input) {
      const { row, after } = plan(data, input);
      return { success: true, [entity]: Object.assign(row, after) };
    },
  };
}

function toolsOf(entity: Entity): Tool[] {
  const { about, editable, initial } = entityFields[entity];
  const [key, plural, label] = [`${entity}_id`, `${entity}s`, entity.replaceAll('_', ' ')];
  const [read, write] = [`${plural}:read`, `${plural}:write`] as const;
  const identified = { [key]: idOf(entity) };
  const optional = (shape: z.ZodRawShape): z.ZodRawShape => z.object(shape).partial().shape;
  const page = (rows: Row[], limit: number, offset = 0): object => ({
    [plural]: rows.slice(offset, offset + limit),
    total: rows.length,
  });
  return [
    tool({
      name: `list_${plural}`,
      description: `List ${label}s. ${about}`,
      scope: read,
      input: {
        limit: limitOf(50),
        offset: z.int().min(0).optional().describe('Rows to skip'),
        is_active: z.boolean().optional().describe('Only those in use, or only the others'),
        include_archived: z.boolean().optional(),
      },
      run: (data, { limit, offset, is_active, include_archived }) =>
        page(
          rowsOf(data, entity)
            .filter((row) => include_archived || !row.is_archived)
            .filter(
              (row) =>
                is_active === undefined ||
                is_active === (row.is_active ?? row.is_enabled ?? !row.is_archived),
            ),
          limit,
          offset,
        ),
    }),
    {
      name: `get_${entity}`,
      description: `Get one ${label} with all its fields. ${about}`,
      scope: read,
      input: identified,
      run: (data, input) => find(data, entity, input[key]),
    },
    tool({
      name: `search_${plural}`,
      description: `Find ${label}s whose name contains a text, ignoring case.`,
      scope: read,
      input: { query: z.string().describe('Part of the name'), limit: limitOf(20) },
      run: (data, { query, limit }) =>
        page(
          rowsOf(data, entity).filter((row) => row.name.toLowerCase().includes(query.toLowerCase())),
          limit,
        ),
    }),
    tool({
      name: `create_${entity}`,
      description: `Create a new ${label}. ${about}`,
      scope: write,
      input: { name, ...optional({ notes, ...editable, ...initial }) },
      run: (data, input) => ({ success: true, [entity]: insert(data, entity, input) }),
    }),
    editTool({
      name: `update_${entity}`,
      description: `Change one ${label}. Fields left out keep their value.`,
      entity,
      input: optional({ name, notes, ...editable }),
    }),
    {
      name: `clone_${entity}`,
      description: `Copy one ${label} with its settings.`,
      scope: write,
      input: { ...identified, name: name.optional() },
      run(data, input) {
        const source = find(data, entity, input[key]);
        const copy = { ...source, name: String(input.name ?? `${source.name} (copie)`) };
        return { success: true, [entity]: insert(data, entity, copy) };
      },
    },
    editTool({
      name: `archive_${entity}`,
      description: `Hide one ${label} from lists. Its history is kept.`,
      entity,
      fields: () => ({ is_archived: true }),
    }),
    editTool({
      name: `restore_${entity}`,
      description: `Bring an archived ${label} back into lists.`,
      entity,
      fields: () => ({ is_archived: false }),
    }),
    {
      name: `delete_${entity}`,
      description: `Delete one ${label} and its history for good.`,
      scope: write,
      input: identified,
      preview(data, input) {
        const row = find(data, entity, input[key]);
        return {
          action: `delete_${entity}`,
          [key]: row.id,
          name: row.name,
          warning: 'This cannot be undone.',
        };
      },
      run(data, input) {
        const [rows, row] = [rowsOf(data, entity), find(data, entity, input[key])];
        rows.splice(rows.indexOf(row), 1);
        return { success: true, deleted: { id: row.id, name: row.name } };
      },
    },
  ];
}

export const recordTools: Tool[] = (Object.keys(entityFields) as Entity[]).flatMap(toolsOf);
