import { createHash } from 'node:crypto';
import {
  isObject,
  listOf,
  objectOf,
  stringify,
  textOf,
  without,
  type Json,
  type JsonObject,
} from '../wire/json.ts';
import { opened } from '../wire/parse-json.ts';
import { ERROR } from '../wire/rpc.ts';
import { failure } from './failure.ts';
import { mirroredArguments, type MirroredArgument } from './mirrored-headers.ts';
import { detailOf } from './post.ts';
import { ttlOf } from './result-cache.ts';
import type { SavedServer } from './saved-server.ts';
import type { Upstream } from './upstream.ts';

export interface Tool {
  name: string;
  /** As the server gave it. */
  definition: JsonObject;
  mirrored: MirroredArgument[];
}

/** A new object only when the server's list has really changed, so that work on it can be kept. */
export interface ToolList {
  tools: Map<string, Tool>;
  /** The result's other members. */
  rest: JsonObject;
}

const MAX_PAGES = 1000;
const LIST_SILENCE_MS = 20_000;
/** A client lists a moment after it connects, which is when the fetch began. */
const JUST_FETCHED_MS = 1000;
const REFETCH_DELAY_MS = 200;

function toolList(result: JsonObject, mirrorsHeaders: boolean): ToolList {
  const tools = new Map<string, Tool>();
  for (const definition of listOf(result['tools'])) {
    const name = textOf(objectOf(definition)['name']);
    if (!isObject(definition) || name === '' || tools.has(name)) continue;
    const mirrored = mirrorsHeaders ? mirroredArguments(objectOf(definition['inputSchema'])) : [];
    if (typeof mirrored === 'string')
      console.warn(`The tool ${JSON.stringify(name)} is left out: ${mirrored}.`);
    else tools.set(name, { name, definition, mirrored });
  }
  return {
    tools,
    rest: without(result, (key) =>
      ['tools', 'nextCursor', 'ttlMs', 'cacheScope', 'resultType'].includes(key),
    ),
  };
}

/** Every page of a list, each with its large members unparsed. */
export async function fetchPages(upstream: Upstream, method: string): Promise<JsonObject[]> {
  const pages: JsonObject[] = [];
  let cursor: Json | undefined;
  do {
    const reply = await upstream.request(method, { cursor }, { effect: 'read', silenceMs: LIST_SILENCE_MS });
    if (reply.error?.['code'] === ERROR.methodNotFound) return pages;
    if (reply.error || pages.length === MAX_PAGES) {
      const detail = reply.error ? detailOf({ status: 200, reply }) : `> ${MAX_PAGES} pages`;
      throw failure('protocol-refused', (say) =>
        say.listRefused(upstream.connection?.http.host ?? '', detail),
      );
    }
    pages.push(reply.result);
    cursor = reply.result['nextCursor'];
  } while (typeof cursor === 'string');
  return pages;
}

/** An instance's tools. The gate classes calls by them, so they are fetched even if no client lists them. */
export class Catalogue {
  private list: ToolList | undefined;
  private digest = '';
  private fetchedAt = -Infinity;
  private ttlMs = 0;
  private fetching: Promise<ToolList> | undefined;
  private unclaimed = false;
  private refetch: NodeJS.Timeout | undefined;

  constructor(
    private readonly upstream: Upstream,
    private readonly saved: Pick<SavedServer, 'answer' | 'save' | 'description'> | undefined,
    /** `isNews`: it is not the list that was saved, in this run or an earlier one. */
    private readonly fetched: (list: ToolList, isNews: boolean) => void,
  ) {}

  /** The last list seen, in this run or an earlier one. Sends nothing. */
  get known(): ToolList | undefined {
    if (this.list) return this.list;
    const result = this.saved?.answer('tools/list');
    this.list = result && toolList(result, this.saved?.description?.era === 'modern');
    return this.list;
  }

  /** How long a client may keep the list. */
  get remainingMs(): number {
    return Math.max(0, this.fetchedAt + this.ttlMs - Date.now());
  }

  /** The list, if it is within its `ttlMs` or was fetched in the last `milliseconds`. */
  within(milliseconds: number): ToolList | undefined {
    return Date.now() - this.fetchedAt < Math.max(milliseconds, this.ttlMs) ? this.list : undefined;
  }

  /** Starts the fetch that a connecting client is about to need. */
  prefetch(): void {
    if (this.within(0)) return;
    this.unclaimed = true;
    this.refresh().catch(() => undefined);
  }

  /** For a client's `tools/list`. */
  current(): ToolList | Promise<ToolList> {
    const list = this.within(this.unclaimed ? JUST_FETCHED_MS : 0);
    this.unclaimed = false;
    return list ?? this.refresh();
  }

  refresh(): Promise<ToolList> {
    if (this.fetching) return this.fetching;
    const fetching: Promise<ToolList> = fetchPages(this.upstream, 'tools/list').then(
      // A change was announced meanwhile: these pages may be from before it.
      (pages) => (this.fetching === fetching ? this.accept(pages) : this.refresh()),
      (error: unknown) => {
        if (this.fetching === fetching) this.fetching = undefined;
        throw error;
      },
    );
    this.fetching = fetching;
    return fetching;
  }

  /** Fetches once for a whole burst of announcements. */
  changeAnnounced(): void {
    this.invalidate();
    if (this.refetch) return;
    this.refetch = setTimeout(() => {
      this.refetch = undefined;
      if (!this.within(JUST_FETCHED_MS)) this.refresh().catch(() => undefined);
    }, REFETCH_DELAY_MS).unref();
  }

  invalidate(): void {
    this.fetchedAt = -Infinity;
    this.fetching = undefined;
  }

  private accept(pages: JsonObject[]): ToolList {
    const modern = this.upstream.connection?.server.era === 'modern';
    const contents = pages.map((page) => ({ ...page, ttlMs: undefined, nextCursor: undefined }));
    const digest = createHash('sha1')
      .update(stringify([modern, contents]))
      .digest('hex');
    this.fetching = undefined;
    this.fetchedAt = Date.now();
    this.ttlMs = pages.length > 0 ? Math.min(...pages.map(ttlOf)) : 0;
    if (this.list && digest === this.digest) return this.list;
    const whole = contents.map((page) => opened(page));
    const result = { ...whole[0], tools: whole.flatMap((page) => listOf(page['tools'])) };
    const list = toolList(result, modern);
    [this.list, this.digest] = [list, digest];
    this.fetched(list, this.saved?.save('tools/list', result) ?? true);
    return list;
  }
}
