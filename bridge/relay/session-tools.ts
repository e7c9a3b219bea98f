import { listStyleFor, type ListStyle, type ToolListChoice } from '../../common/host-limits.ts';
import type { Listing } from '../tools/tool-list.ts';
import type { ToolList } from '../upstream/catalogue.ts';
import type { JsonObject } from '../wire/json.ts';
import { ERROR, errorReply, type Reply } from '../wire/rpc.ts';
import type { Client } from './client.ts';
import type { SessionDeps } from './deps.ts';
import { freshOrSaved } from './forward.ts';

/** Which tool list one client has, and whether it has fallen behind. */
export class SessionTools {
  private client: Client | undefined;
  /** Once given, it stays for the whole connection. Its tools reach whatever is added later. */
  private compact: Listing | undefined;
  /** The digests of the tools that the client is working with, and of the latest that it was given or told to fetch. */
  private listed: string | undefined;
  private told: string | undefined;

  constructor(
    private readonly deps: SessionDeps,
    private readonly choice: ToolListChoice,
  ) {}

  async list(client: Client, { cursor }: JsonObject): Promise<Reply> {
    if (typeof cursor === 'string')
      return errorReply(ERROR.invalidParams, 'Invalid cursor: the tools come in one page.');
    const { catalogue } = this.deps;
    const current = catalogue.current();
    const list =
      current instanceof Promise
        ? await freshOrSaved(current, () => catalogue.known, client.listWaitMs)
        : current;
    const listing = this.listingFor(client, list);
    if (this.styleFor(client, list) === 'compact') this.compact = listing;
    [this.client, this.told] = [client, listing.digest];
    if (this.listed === undefined || !client.keepsFirstList) {
      if (this.listed !== undefined) this.deps.sessionsChanged();
      this.listed = listing.digest;
    }
    const hints = client.era === 'modern' && { ttlMs: catalogue.remainingMs, cacheScope: 'private' };
    return { result: { ...list.rest, tools: listing.tools, ...hints } };
  }

  /** The client is to hear of changes from now on. */
  startFollowing(client: Client): void {
    if (this.client) return;
    this.client = client;
    this.told = this.digestNow();
  }

  /** The client has had a list, from an earlier run of the app or from the launcher. */
  assumeListed(client: Client): void {
    const list = this.deps.catalogue.known;
    if (list && this.styleFor(client, list) === 'compact') this.compact = this.listingFor(client, list);
    this.startFollowing(client);
    this.listed = this.told;
  }

  areStale(): boolean {
    return this.listed !== undefined && this.listed !== this.digestNow();
  }

  /** True once for each change that the client has not heard of. */
  takeNews(): boolean {
    const before = this.told;
    this.told = this.digestNow();
    return this.told !== before;
  }

  private digestNow(): string | undefined {
    const list = this.deps.catalogue.known;
    return list && this.client && this.listingFor(this.client, list).digest;
  }

  private styleFor(client: Client, list: ToolList): ListStyle {
    return listStyleFor(this.choice, client, this.deps.hostTools.listing(list, client.fullList).count);
  }

  private listingFor(client: Client, list: ToolList): Listing {
    return this.compact ?? this.deps.hostTools.listing(list, this.styleFor(client, list));
  }
}
