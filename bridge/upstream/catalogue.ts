import { createHash } from 'node:crypto';
import { backoff } from '../wire/backoff.ts';
import { isObject, listOf, objectOf, stringify, textOf, without, type JsonObject } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { resultTypeOf } from '../wire/protocol.ts';
import { ERROR } from '../wire/rpc.ts';
import { readPages } from './paging.ts';
import type { RequestOptions } from './sender.ts';
import { upstreamError, type UpstreamError } from './upstream-error.ts';
import { SHARED_CAPABILITIES } from './handshake.ts';
import { mirroredArguments, type MirroredArgument } from './mirrored-headers.ts';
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
const LISTING: RequestOptions = {
  silenceMs: 20_000,
  requester: { capabilities: SHARED_CAPABILITIES },
};
/** A client lists a moment after it connects, which is when the fetch began. */
const JUST_FETCHED_MS = 1000;
const REFETCH_DELAY_MS = 200;
const LONGEST_REFETCH_DELAY_MS = 60_000;
const BURST_GAP_MS = 200;
const MAX_OUTDATED_FETCHES = 2;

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
    rest: without(
      result,
      (key) =>
        ['tools', 'nextCursor', 'ttlMs', 'cacheScope', 'resultType'].includes(key) ||
        (key === '_meta' && !isObject(result[key])),
    ),
  };
}

/** Every page of the tool list, each with its large members unparsed. */
async function fetchPages(upstream: Upstream): Promise<JsonObject[]> {
  const refused = (detail: string): UpstreamError => {
    const http = upstream.connection?.http;
    return upstreamError('protocol-refused', (say) =>
      say.listRefused(http?.host ?? '', http?.quote(detail) ?? ''),
    );
  };
  const { pages, complete } = await readPages(async (cursor) => {
    const reply = await upstream.read('tools/list', { cursor }, LISTING);
    if (reply.error?.['code'] === ERROR.methodNotFound) return {};
    if (reply.error) throw refused(textOf(reply.error['message']) || String(reply.error['code']));
    if (resultTypeOf(reply.result) !== 'complete') throw refused('resultType');
    return reply.result;
  }, MAX_PAGES);
  if (!complete) throw refused(`> ${MAX_PAGES} pages`);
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
  private generation = 0;
  private triedAheadAt = 0;
  private refetch: NodeJS.Timeout | undefined;
  private refetchedAt = 0;
  private refetchesInBurst = 0;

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

  /** Fetches a list that is older than this, with no one waiting. A failure counts as a fetch. */
  refreshAhead(milliseconds: number): void {
    if (this.within(milliseconds) || Date.now() - this.triedAheadAt < milliseconds) return;
    this.triedAheadAt = Date.now();
    this.refresh().catch(() => undefined);
  }

  /** For a client's `tools/list`. */
  current(): ToolList | Promise<ToolList> {
    const list = this.within(this.unclaimed && !this.fetching ? JUST_FETCHED_MS : 0);
    this.unclaimed = false;
    return list ?? this.refresh();
  }

  refresh(outdatedFetches = 0): Promise<ToolList> {
    if (this.fetching) return this.fetching;
    const { generation } = this;
    const fetching: Promise<ToolList> = fetchPages(this.upstream).then(
      (pages) => {
        if (this.fetching === fetching) return this.accept(pages);
        // A change was announced meanwhile, so these pages may be from before it. They have to do for a server
        // that never stops announcing, but are not taken as fresh.
        const giveUp = outdatedFetches >= MAX_OUTDATED_FETCHES && generation === this.generation;
        if (!giveUp) return this.refresh(outdatedFetches + 1);
        const list = this.accept(pages);
        this.invalidate();
        return list;
      },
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
    // Announcements that keep coming, perhaps set off by our own listing, are followed ever more slowly.
    const inBurst = Date.now() - this.refetchedAt < BURST_GAP_MS;
    this.refetchesInBurst = inBurst ? this.refetchesInBurst + 1 : 0;
    const delayMs = backoff(this.refetchesInBurst, REFETCH_DELAY_MS, LONGEST_REFETCH_DELAY_MS);
    this.refetch = setTimeout(() => {
      [this.refetch, this.refetchedAt] = [undefined, Date.now()];
      if (!this.within(JUST_FETCHED_MS)) this.refresh().catch(() => undefined);
    }, delayMs).unref();
  }

  invalidate(): void {
    this.fetchedAt = -Infinity;
    this.fetching = undefined;
  }

  /** Nothing that was listed, or is being listed, may be used again. */
  forget(): void {
    this.invalidate();
    this.generation++;
    this.list = undefined;
  }

  private accept(pages: JsonObject[]): ToolList {
    const modern = this.upstream.connection?.server.era === 'modern';
    const contents = pages.map((page) => ({ ...page, ttlMs: undefined, nextCursor: undefined }));
    const digest = createHash('sha1')
      .update(stringify([modern, contents]))
      .digest('hex');
    this.fetching = undefined;
    this.fetchedAt = Date.now();
    this.ttlMs = Math.min(...pages.map(ttlOf));
    if (this.list && digest === this.digest) return this.list;
    const whole = contents.map((page) => parseRaw(page));
    const result = { ...whole[0], tools: whole.flatMap((page) => listOf(page['tools'])) };
    const list = toolList(result, modern);
    [this.list, this.digest] = [list, digest];
    this.fetched(list, this.saved?.save('tools/list', result) ?? true);
    return list;
  }
}
