import { listOf, objectOf, type JsonObject } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';

export interface Pages {
  pages: JsonObject[];
  /** False if the list goes on past `maxPages`. */
  complete: boolean;
}

/** Follows a list's `nextCursor` to its end. */
export async function readPages(
  readPage: (cursor: string | undefined) => Promise<JsonObject>,
  maxPages: number,
): Promise<Pages> {
  const pages: JsonObject[] = [];
  const followed = new Set<string>();
  let cursor: string | undefined;
  while (pages.length < maxPages) {
    const page = await readPage(cursor);
    pages.push(page);
    const next = page['nextCursor'];
    // An empty cursor is a real one, but some servers end every list with it.
    if (typeof next !== 'string' || followed.has(next)) return { pages, complete: true };
    followed.add((cursor = next));
  }
  return { pages, complete: false };
}

export function itemsOf({ pages }: Pages, member: string): JsonObject[] {
  return pages.flatMap((page) => listOf(parseRaw(page[member])).map(objectOf));
}
