import type { WatchableResource } from '../../common/watches.ts';
import { DOCUMENTED_KINDS } from '../records/references.ts';
import { itemsOf, readPages } from '../upstream/paging.ts';
import { listOf, textOf } from '../wire/json.ts';
import { fieldsOf, type Field } from './fields.ts';
import { kindNamed, recordAt } from './records/kinds.ts';
import { unlessRefused, type WatchSource } from './source.ts';
import { plainName, watchError } from './watch-words.ts';

export const DASHBOARD_URI = 'trackily://stats/dashboard';
const MAX_PAGES = 50;
const MAX_NAME_LENGTH = 200;

export async function readFields(source: WatchSource, uri: string): Promise<Field[]> {
  const result = await source.read('resources/read', { uri });
  if (listOf(result['contents']).length > 0) return fieldsOf(result);
  throw watchError('resource-empty', (words) => words.emptyResource);
}

export async function listedResources(
  source: WatchSource,
): Promise<{ resources: WatchableResource[]; complete: boolean }> {
  const pages = await readPages((cursor) => source.read('resources/list', { cursor }), MAX_PAGES);
  const resources = itemsOf(pages, 'resources')
    .map((resource) => ({
      uri: textOf(resource['uri']),
      name: textOf(resource['title']) || textOf(resource['name']),
    }))
    .filter(({ uri }) => uri !== '' && !uri.includes('{'));
  return { resources, complete: pages.complete };
}

/** By kind, how its records' addresses start. Templates are optional, so a refusal means none. */
async function templateStarts(source: WatchSource): Promise<Map<string, string>> {
  const pages = await unlessRefused(
    readPages((cursor) => source.read('resources/templates/list', { cursor }), MAX_PAGES),
  );
  const templates = pages ? itemsOf(pages, 'resourceTemplates') : [];
  const records = templates.flatMap(({ uriTemplate }) => recordAt(textOf(uriTemplate)) ?? []);
  return new Map(records.map(({ kind, start }) => [kind, start]));
}

export async function recordUriStart(source: WatchSource, kind: string): Promise<string | undefined> {
  const templated = (await templateStarts(source)).get(kind);
  if (templated) return templated;
  const { resources = [] } = (await unlessRefused(listedResources(source))) ?? {};
  const listed = resources.map(({ uri }) => recordAt(uri)).find((at) => at?.kind === kind)?.start;
  return listed ?? (DOCUMENTED_KINDS.includes(kind) ? `trackily://${kind}/` : undefined);
}

/** Where campaigns are offered only as `…/campaign/{id}`, their list supplies the ids, or else the dashboard does. */
async function fromTemplates(
  source: WatchSource,
  listed: WatchableResource[],
  recordsOf: (kind: string) => Promise<{ id: string; name: string }[]>,
): Promise<WatchableResource[]> {
  const unlisted = [...(await templateStarts(source))].filter(
    ([, start]) => !listed.some(({ uri }) => uri.startsWith(start)),
  );
  let dashboard: Promise<Field[]> | undefined;
  const onDashboard = async (kind: string): Promise<{ id: string; name: string }[]> =>
    (await (dashboard ??= readFields(source, DASHBOARD_URI).catch(() => [])))
      .filter(
        ({ place, name }) =>
          name === `${kind} id` || (name === 'id' && kindNamed(place.split(' ').at(-1) ?? '') === kind),
      )
      .map(({ value, row }) => ({ id: value, name: row || value }));
  const groups = unlisted.map(async ([kind, start]) => {
    const records = await recordsOf(kind).catch(() => onDashboard(kind));
    return records.map(({ id, name }) => ({ uri: start + encodeURIComponent(id), name }));
  });
  return (await Promise.all(groups)).flat();
}

export async function watchableResources(
  source: WatchSource,
  recordsOf: Parameters<typeof fromTemplates>[2],
): Promise<WatchableResource[]> {
  const { resources } = await listedResources(source);
  const derived = await fromTemplates(source, resources, recordsOf).catch(() => []);
  const names = new Map([...resources, ...derived].map(({ uri, name }) => [uri, name || uri]));
  return [...names].map(([uri, name]) => ({
    uri,
    name: plainName(name, MAX_NAME_LENGTH),
    kind: recordAt(uri)?.kind,
  }));
}
