import { shorten, visibleText } from '../../common/plain-text.ts';
import { covers } from '../relay/subscriptions.ts';
import type { SessionDeps } from '../relay/deps.ts';
import { upstreamError } from '../upstream/upstream-error.ts';
import { offersResources } from '../upstream/listen.ts';
import type { ResourceListener, WatchSource } from '../watch/source.ts';
import { textOf, type JsonObject } from '../wire/json.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { resultTypeOf, type ReadMethod } from '../wire/protocol.ts';

const READ_SILENCE_MS = 30_000;

/** An instance as the watches see it. */
export class InstanceWatchSource implements WatchSource {
  private readonly listeners = new Set<{ uri: string; listener: ResourceListener; pushing: boolean }>();

  constructor(private readonly deps: SessionDeps) {}

  get id(): string {
    return this.deps.id;
  }

  get name(): string {
    return this.deps.name;
  }

  async read(method: ReadMethod, params: JsonObject): Promise<JsonObject> {
    const { upstream, redactor } = this.deps;
    const reply = redactor.redact(await upstream.read(method, params, { silenceMs: READ_SILENCE_MS }));
    // Nobody is there to answer a question about a background read.
    if (reply.result && resultTypeOf(reply.result) === 'complete') return parseRaw(reply.result);
    const detail = shorten(
      visibleText(textOf(reply.error?.['message'] ?? reply.result?.['resultType'])),
      200,
    );
    throw upstreamError('protocol-refused', (say) => say.listRefused(this.deps.origin('').domain, detail));
  }

  canPush(): boolean {
    return offersResources(this.deps.saved.description);
  }

  listen(uri: string, listener: ResourceListener): () => void {
    const entry = { uri, listener, pushing: false };
    this.listeners.add(entry);
    const withdraw = this.deps.changes.want(uri);
    queueMicrotask(() => this.coverageChanged());
    return () => this.listeners.delete(entry) && withdraw();
  }

  clientSubscriptions(): string[] {
    return [...new Set([...this.deps.sessions].flatMap((session) => session.subscribedUris()))];
  }

  resourceChanged(uri: string): void {
    for (const entry of this.listeners) if (covers(entry.uri, uri)) entry.listener.changed();
  }

  coverageChanged(): void {
    for (const entry of this.listeners) {
      if (entry.pushing === this.deps.changes.pushes(entry.uri)) continue;
      entry.pushing = !entry.pushing;
      entry.listener.pushing(entry.pushing);
    }
  }
}
