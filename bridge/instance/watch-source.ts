import { shorten, visibleText } from '../../common/plain-text.ts';
import { covers } from '../relay/subscriptions.ts';
import type { Served } from '../relay/served.ts';
import { failure } from '../upstream/failure.ts';
import { offersResources } from '../upstream/listen.ts';
import type { ResourceListener, WatchSource } from '../watch/source.ts';
import { textOf, type JsonObject } from '../wire/json.ts';
import { opened } from '../wire/parse-json.ts';
import { resultTypeOf } from '../wire/protocol.ts';

const READ_SILENCE_MS = 30_000;

/** An instance as the watches see it. */
export class InstanceWatchSource implements WatchSource {
  private readonly listeners = new Set<{ uri: string; listener: ResourceListener; pushing: boolean }>();

  constructor(private readonly served: Served) {}

  get id(): string {
    return this.served.id;
  }

  get name(): string {
    return this.served.name;
  }

  async read(method: string, params: JsonObject): Promise<JsonObject> {
    const { upstream, secrets } = this.served;
    const reply = secrets.scrub(
      await upstream.request(method, params, { effect: 'read', silenceMs: READ_SILENCE_MS }),
    );
    // Nobody is there to answer a question about a background read.
    if (reply.result && resultTypeOf(reply.result) === 'complete') return opened(reply.result);
    const detail = shorten(
      visibleText(textOf(reply.error?.['message'] ?? reply.result?.['resultType'])),
      200,
    );
    throw failure('protocol-refused', (say) => say.listRefused(this.served.origin('').domain, detail));
  }

  canPush(): boolean {
    return offersResources(this.served.saved.description);
  }

  listen(uri: string, listener: ResourceListener): () => void {
    const entry = { uri, listener, pushing: false };
    this.listeners.add(entry);
    const withdraw = this.served.changes.want(uri);
    queueMicrotask(() => this.coverageChanged());
    return () => this.listeners.delete(entry) && withdraw();
  }

  clientSubscriptions(): string[] {
    return [...new Set([...this.served.attendees].flatMap((attendee) => attendee.subscribedUris()))];
  }

  resourceChanged(uri: string): void {
    for (const entry of this.listeners) if (covers(entry.uri, uri)) entry.listener.changed();
  }

  coverageChanged(): void {
    for (const entry of this.listeners) {
      if (entry.pushing === this.served.changes.pushes(entry.uri)) continue;
      entry.pushing = !entry.pushing;
      entry.listener.pushing(entry.pushing);
    }
  }
}
