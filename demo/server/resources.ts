import type {
  ListResourcesResult,
  ListResourceTemplatesResult,
  ReadResourceResult,
} from '@modelcontextprotocol/server';
import { dashboard, type Data, type Entity, rowsOf } from './data.ts';

const mimeType = 'application/json';
const entities: readonly Entity[] = ['campaign', 'offer', 'landing', 'flow'];

export function resourcesOf(data: Data): { uri: string; name: string; value(): object }[] {
  return [
    { uri: 'trackily://stats/dashboard', name: 'Dashboard', value: () => dashboard(data) },
    { uri: 'trackily://settings', name: 'Settings', value: () => data.settings },
    ...entities.flatMap((entity) =>
      rowsOf(data, entity).map((row) => ({
        uri: `trackily://${entity}/${row.id}`,
        name: row.name,
        value: () => row,
      })),
    ),
  ];
}

export function listResources(data: Data): ListResourcesResult {
  return { resources: resourcesOf(data).map(({ uri, name }) => ({ uri, name, mimeType })) };
}

/** Each era has its own error for a resource that is missing. */
export function readResource(data: Data, uri: unknown): ReadResourceResult | undefined {
  const found = resourcesOf(data).find((each) => each.uri === uri);
  return found && { contents: [{ uri: found.uri, mimeType, text: JSON.stringify(found.value()) }] };
}

const templateOf = (entity: Entity): string => `trackily://${entity}/{id}`;

export const resourceTemplates: ListResourceTemplatesResult = {
  resourceTemplates: entities.map((entity) => ({
    uriTemplate: templateOf(entity),
    name: entity,
    description: `One ${entity}, by its id`,
    mimeType,
  })),
};

export function entityOfTemplate(uri: string): Entity | undefined {
  return entities.find((entity) => templateOf(entity) === uri);
}
