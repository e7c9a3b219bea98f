import type { WatchableResource } from '../../common/alerts.ts';
import { itemsOf, readPages } from '../upstream/paging.ts';
import { listOf, textOf, type JsonObject } from '../wire/json.ts';
import type { ReadMethod } from '../wire/protocol.ts';
import { plain, watchError } from './alert-text.ts';
import { fieldsOf, type Field } from './fields.ts';
import type { WatchSource } from './source.ts';

export const DASHBOARD_URI = 'trackily://stats/dashboard';
const MAX_PAGES = 50;
const MAX_NAME_LENGTH = 120;

export async function readFields(source: WatchSource, uri: string): Promise<Field[]> {
  const result = await source.read('resources/read', { uri });
  if (listOf(result['contents']).length > 0) return fieldsOf(result);
  throw watchError('resource-empty', (words) => words.emptyResource);
}

async function wholeList(source: WatchSource, method: ReadMethod, member: string): Promise<JsonObject[]> {
  return itemsOf(await readPages((cursor) => source.read(method, { cursor }), MAX_PAGES), member);
}

/** Where campaigns are offered only as `…/campaign/{id}`, the dashboard's lists of campaigns supply the ids. */
async function fromTemplates(source: WatchSource, listed: string[]): Promise<WatchableResource[]> {
  const templates = await wholeList(source, 'resources/templates/list', 'resourceTemplates');
  const unlisted = templates.flatMap((template) => {
    const [, start, noun] = /^([^{]*\/(\w+)\/)\{\w+\}$/.exec(textOf(template['uriTemplate'])) ?? [];
    return start && noun && !listed.some((uri) => uri.startsWith(start)) ? [{ start, noun }] : [];
  });
  if (unlisted.length === 0) return [];
  const fields = await readFields(source, DASHBOARD_URI);
  return unlisted.flatMap(({ start, noun }) =>
    fields
      .filter(
        ({ place, name }) =>
          name === `${noun} id` || (name === 'id' && place.split('›').at(-1)?.includes(noun)),
      )
      .map(({ value, row }) => ({ uri: start + encodeURIComponent(value), name: row || value })),
  );
}

export async function watchableResources(source: WatchSource): Promise<WatchableResource[]> {
  const listed = (await wholeList(source, 'resources/list', 'resources'))
    .map((resource) => ({
      uri: textOf(resource['uri']),
      name: textOf(resource['title']) || textOf(resource['name']),
    }))
    .filter(({ uri }) => uri !== '' && !uri.includes('{'));
  // Templates are optional, and the list is of use without them.
  const derived = await fromTemplates(
    source,
    listed.map(({ uri }) => uri),
  ).catch(() => []);
  const names = new Map([...listed, ...derived].map(({ uri, name }) => [uri, name || uri]));
  return [...names].map(([uri, name]) => ({ uri, name: plain(name, MAX_NAME_LENGTH) }));
}
