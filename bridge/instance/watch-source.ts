import type { UserError } from '../../common/user-error.ts';
import type { ProposeWatch } from '../../common/watches.ts';
import { rootsOf } from '../classify/reply-parts.ts';
import { treatmentOf } from '../gate/policy.ts';
import { covers } from '../relay/subscriptions.ts';
import type { SessionDeps } from '../relay/deps.ts';
import type { Tool } from '../upstream/catalogue.ts';
import type { UpstreamError } from '../upstream/upstream-error.ts';
import { offersResources } from '../upstream/listen.ts';
import { plain } from '../watch/alert-text.ts';
import type { ResourceListener, WatchSource } from '../watch/source.ts';
import { watchError } from '../watch/watch-words.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { listOf, objectOf, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { parseRaw, tryParseJson } from '../wire/parse-json.ts';
import { resultTypeOf, type ReadMethod } from '../wire/protocol.ts';
import type { InstanceHealth } from './health.ts';

const READ_SILENCE_MS = 30_000;
const TOOL_TIMEOUT_MS = 60_000;
const CATALOGUE_AGE_MS = 60 * 60_000;

const paused = (): UserError => watchError('paused', (words) => words.bridgePaused);

/** An instance as the watches see it. */
export class InstanceWatchSource implements WatchSource {
  propose?: ProposeWatch;
  private readonly listeners = new Set<{ uri: string; listener: ResourceListener; pushing: boolean }>();

  constructor(private readonly deps: SessionDeps & { readonly health: InstanceHealth }) {}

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
    throw this.refused(textOf(reply.error?.['message'] ?? reply.result?.['resultType']));
  }

  async readingTools(): Promise<Tool[]> {
    const { catalogue, rulebook } = this.deps;
    if (this.deps.paused()) throw paused();
    const { tools } = catalogue.within(CATALOGUE_AGE_MS) ?? (await catalogue.refresh());
    return [...tools.values()].filter(
      (tool) => rulebook.classOf(tool) === 'read' && treatmentOf(tool, rulebook) === 'runs',
    );
  }

  async readTool(name: string, args: JsonObject, stop: AbortSignal): Promise<Json[]> {
    const { gate, upstream, redactor } = this.deps;
    // The gate words a failure for the model. The person needs it in their language, and the feed its Retry-After.
    let failure: UpstreamError | undefined;
    const noteFailure = (latest: UpstreamError | undefined): void => void (failure = latest ?? failure);
    const ending = new AbortController();
    const end = (): void => ending.abort();
    stop.throwIfAborted();
    const timer = setTimeout(end, TOOL_TIMEOUT_MS);
    stop.addEventListener('abort', end);
    upstream.on('contact', noteFailure);
    const { outcome, reply } = await gate
      .read({ name, arguments: args, beside: {} }, ending.signal)
      .finally(() => {
        clearTimeout(timer);
        stop.removeEventListener('abort', end);
        upstream.off('contact', noteFailure);
      });
    if (reply instanceof BridgeError) {
      if (this.deps.paused()) throw paused();
      if (ending.signal.aborted) throw watchError('no-answer', (words) => words.noAnswer);
      throw failure ?? watchError('forbidden', (words) => words.notAllowed(plain(name)));
    }
    const safe = redactor.redact(reply);
    if (safe.error) throw this.refused(textOf(safe.error['message']));
    const { content, structuredContent } = parseRaw(safe.result);
    const texts = listOf(content).map((block) => textOf(objectOf(block)['text']));
    if (outcome !== 'ok') throw this.refused(texts.join(' '));
    const values = [structuredContent, ...texts.map((text) => tryParseJson(text))];
    // JSON may also come with prose or a code fence around it.
    return values.some((value) => typeof value === 'object')
      ? values.map((value) => value ?? null)
      : rootsOf(safe, false).roots;
  }

  isDown(): boolean {
    return !['connected', 'idle'].includes(this.deps.health.status);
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

  private refused(said: string): UserError {
    const detail = plain(this.deps.redactor.redactFailure(said), 200);
    return watchError('protocol-refused', (words) => words.readRefused(detail));
  }
}
