import { textOf, type JsonObject } from '../wire/json.ts';
import { LIST_NAMES, LISTS, type ListName } from '../wire/protocol.ts';
import { UpstreamError } from './upstream-error.ts';
import type { Connection, ServerDescription } from './handshake.ts';
import { listen, offeredLists, offersResources, subscribeLegacy, type Interests } from './listen.ts';
import type { MessageHandlers } from './server-messages.ts';
import { LONGEST_WAIT_MS, StreamBackoff } from './stream-backoff.ts';
import type { Upstream } from './upstream.ts';
import { WantedUris } from './wanted-uris.ts';

/** `params` are the server's own, where it really announced the change. */
export type Change = ({ list: ListName; uri?: undefined } | { uri: string; list?: undefined }) & {
  params?: JsonObject;
};

export interface ChangeListener extends MessageHandlers {
  changed(change: Change): void;
  /** What the server is pushing has changed. */
  coverageChanged(): void;
}

interface Stream {
  connection: Connection;
  wanted: Interests;
  controller: AbortController;
  honoured?: Interests;
  /** A later listen was refused, perhaps over one of this one's resources. Asking for them again tells. */
  doubted?: boolean;
}

const NOTHING: Interests = { lists: [], uris: [] };
/** A stream that lasted this long was healthy, so the backoff starts over. */
const HEALTHY_MS = 10_000;
const SETTLE_TIMEOUT_MS = 2000;
/** A proxy that buffers responses can hold a stream open without ever passing its acknowledgement on. */
const ACKNOWLEDGEMENT_MS = 15_000;

/** The one stream of changes from an instance. Clients' subscriptions and the person's watches all ride on it. */
export class ChangeStream {
  private readonly wantedUris = new WantedUris();
  private readonly backoff = new StreamBackoff();
  /** The stream in force, and the one about to replace it: they overlap so that nothing falls between. */
  private live: Stream | undefined;
  private next: Stream | undefined;
  private unoffered: string | undefined;
  private interrupted = false;
  private timer: NodeJS.Timeout | undefined;
  private running = false;
  private hasClients = false;
  private syncing = false;
  private settling: (() => void)[] = [];

  constructor(
    private readonly upstream: Upstream,
    private readonly server: () => ServerDescription | undefined,
    private readonly listener: ChangeListener,
  ) {
    upstream.on('opened', () => {
      this.wantedUris.startOver();
      this.schedule(0);
    });
  }

  start(): void {
    this.running = true;
    this.backoff.mayBeCutShort = false;
    this.wantedUris.retryRejected();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.schedule(0);
  }

  /** Another request has got through, so a long wait to reconnect would be for nothing. */
  serverIsBack(): void {
    if (this.running && !this.live && !this.next && this.backoff.mayBeCutShort) this.start();
  }

  /** A try is under way or due. */
  get reconnecting(): boolean {
    return this.syncing || this.next !== undefined || this.timer !== undefined;
  }

  stop(): void {
    this.running = false;
    clearTimeout(this.timer);
    this.timer = this.unoffered = undefined;
    this.interrupted ||= this.live !== undefined;
    this.next?.controller.abort();
    this.next = undefined;
    this.replaceLive(undefined);
  }

  /** A legacy session may put a call's questions and logs on its own stream, so that is open while clients are. */
  setHasClients(hasClients: boolean): void {
    if (hasClients === this.hasClients) return;
    this.hasClients = hasClients;
    this.schedule(0);
  }

  /** Returns a function that withdraws the interest. */
  want(uri: string): () => void {
    const count = (step: 1 | -1): void => {
      this.wantedUris.count(uri, step);
      this.schedule(0);
    };
    count(1);
    return () => count(-1);
  }

  pushes(uri: string): boolean {
    return this.live?.honoured?.uris.includes(uri) ?? false;
  }

  /** Whether changes to a resource will be heard of, now or once the server is back. */
  accepts(uri: string): boolean {
    if (this.live?.wanted.uris.includes(uri)) return this.pushes(uri);
    return this.unoffered === undefined && !this.wantedUris.isRejected(uri) && offersResources(this.server());
  }

  /** Resolves once the server has answered what is now wanted, or has taken too long to. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      this.settling.push(resolve);
      setTimeout(resolve, SETTLE_TIMEOUT_MS).unref();
      this.schedule(0);
    });
  }

  /** A pending retry stands, so that nothing a client does can hurry requests to a server that is down. */
  private schedule(delayMs: number): void {
    if (!this.running || this.timer) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.sync();
    }, delayMs).unref();
  }

  private interests(): Interests {
    const server = this.server();
    return {
      lists: offeredLists(server),
      uris: offersResources(server) ? this.wantedUris.toAskFor() : [],
    };
  }

  private isIdle(): boolean {
    const hasSession = this.upstream.connection?.headers['mcp-session-id'] !== undefined;
    return isEmpty(this.interests()) && !(this.hasClients && hasSession);
  }

  private async sync(): Promise<void> {
    if (this.syncing) return this.schedule(20);
    this.syncing = true;
    try {
      const connection = this.isIdle() ? undefined : await this.upstream.open();
      const wanted = this.interests();
      if (!this.running || !connection || this.isIdle() || this.unoffered === offerKey(connection, wanted)) {
        this.replaceLive(undefined);
        return this.settle();
      }
      const current = this.next ?? this.live;
      if (current?.connection !== connection || current.doubted) return this.open(connection, wanted);
      if (JSON.stringify(current.wanted) === JSON.stringify(wanted)) return current.honoured && this.settle();
      if (connection.server.era === 'modern') return this.open(connection, wanted);
      if (!current.honoured) return;
      current.honoured = {
        lists: wanted.lists,
        uris: await subscribeLegacy(this.upstream, connection, wanted.uris),
      };
      current.wanted = wanted;
      this.listener.coverageChanged();
      this.schedule(0);
    } catch (error) {
      this.retryLater(error);
    } finally {
      this.syncing = false;
    }
  }

  private open(connection: Connection, wanted: Interests): void {
    const stream: Stream = { connection, wanted, controller: new AbortController() };
    const startedAt = Date.now();
    let retryHintMs = 0;
    this.next?.controller.abort();
    this.next = stream;
    const finish = (end: unknown): void => {
      if (stream.controller.signal.aborted) return;
      stream.controller.abort();
      if (this.next === stream) this.next = undefined;
      if (this.live === stream) {
        this.replaceLive(undefined);
        this.wantedUris.retryRejected();
      }
      if (end === 'unoffered') return this.giveUp(stream);
      if (end === 'refused' && !stream.honoured) return this.refused(stream);
      const wasHealthy = stream.honoured !== undefined && Date.now() - startedAt > HEALTHY_MS;
      if (wasHealthy) this.backoff.reset();
      // One break of a stream that worked is no sign of trouble; failing to get it back is.
      if (end instanceof UpstreamError && !stream.honoured) this.upstream.emit('contact', end);
      if (end !== 'ended' || !wasHealthy) return this.retryLater(end, retryHintMs);
      // The server is only renewing its streams.
      this.interrupted = true;
      this.schedule(Math.min(retryHintMs, LONGEST_WAIT_MS));
    };
    if (connection.server.era === 'modern') {
      setTimeout(() => stream.honoured ?? finish('broken'), ACKNOWLEDGEMENT_MS).unref();
    }
    listen(this.upstream, connection, {
      wanted,
      signal: stream.controller.signal,
      acknowledged: (honoured) => this.acknowledged(stream, honoured),
      onRetryHint: (milliseconds) => void (retryHintMs = milliseconds),
      onMessage: (message) =>
        this.upstream.messages.onMessage(connection, message, {
          onQuestion: this.listener.onQuestion,
          onNotification: this.onNotification,
        }),
    }).then(finish, finish);
  }

  private acknowledged(stream: Stream, offered: Interests): void {
    if (this.next !== stream) return;
    const { wanted } = stream;
    const honoured = {
      lists: wanted.lists.filter((list) => offered.lists.includes(list)),
      uris: wanted.uris.filter((uri) => offered.uris.includes(uri)),
    };
    const { inTrial } = this.wantedUris;
    this.wantedUris.accepted(wanted.uris);
    this.next = undefined;
    this.upstream.emit('contact');
    if (isEmpty(honoured) && stream.connection.server.era === 'modern') {
      stream.controller.abort();
      return this.giveUp(stream);
    }
    const missed =
      this.interrupted || (this.live && this.live.connection !== stream.connection) ? honoured : NOTHING;
    stream.honoured = honoured;
    this.interrupted &&= inTrial;
    this.unoffered = undefined;
    this.replaceLive(stream);
    // Nothing is replayed after a gap, so everything may have changed.
    for (const list of missed.lists) this.listener.changed({ list });
    for (const uri of missed.uris) this.listener.changed({ uri });
    this.schedule(0);
  }

  private refused({ wanted }: Stream): void {
    this.wantedUris.refused(wanted.uris);
    if (wanted.uris.length === 0) return this.retryLater('refused');
    if (this.live) this.live.doubted = true;
    this.schedule(0);
  }

  /** Takes a notification if it announces a change. Legacy servers may send those on any of their streams. */
  onMessage(method: string, params: JsonObject): boolean {
    const list = LIST_NAMES.find((name) => LISTS[name].changed === method);
    if (list) this.listener.changed({ list, params });
    else if (method === 'notifications/resources/updated')
      this.listener.changed({ uri: textOf(params['uri']), params });
    else return false;
    return true;
  }

  private readonly onNotification = (method: string, params: JsonObject): void => {
    if (!this.onMessage(method, params)) this.listener.onNotification?.(method, params);
  };

  private replaceLive(stream: Stream | undefined): void {
    const previous = this.live;
    this.live = stream;
    previous?.controller.abort();
    if (previous !== stream) this.listener.coverageChanged();
  }

  private giveUp({ connection, wanted }: Stream): void {
    this.unoffered = offerKey(connection, wanted);
    this.schedule(0);
  }

  private retryLater(cause: unknown, hintMs = 0): void {
    this.interrupted = true;
    this.settle();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.schedule(this.backoff.waitAfter(cause, hintMs));
  }

  private settle(): void {
    for (const resolve of this.settling.splice(0)) resolve();
  }
}

function isEmpty({ lists, uris }: Interests): boolean {
  return lists.length + uris.length === 0;
}

/** A refusal holds for as long as the server and, in the modern era, the filter stay the same. */
function offerKey({ server }: Connection, wanted: Interests): string {
  return JSON.stringify([
    server.protocolVersion,
    server.serverInfo['version'],
    server.era === 'modern' && wanted,
  ]);
}
