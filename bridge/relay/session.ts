import type { ToolListChoice } from '../../common/host-limits.ts';
import type { ClientState } from '../../common/app-state.ts';
import { bridgeToolDefinitions, callTool } from '../tools/registry.ts';
import type { Change } from '../upstream/change-stream.ts';
import { UpstreamError } from '../upstream/upstream-error.ts';
import { isForwardable } from '../upstream/upstream.ts';
import { objectOf, textOf, without, type JsonObject } from '../wire/json.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { JsonError, parseJson, tryParseJson } from '../wire/parse-json.ts';
import { claimedEra, META, type Era } from '../wire/protocol.ts';
import {
  ERROR,
  errorReply,
  isRequestId,
  notification,
  replyMessage,
  type Reply,
  type RequestId,
} from '../wire/rpc.ts';
import { callerOf } from './caller.ts';
import { legacyClient, logLevelFault, modernClient, wantsLog, type Client } from './client.ts';
import type { Exchange } from './exchange.ts';
import { forward, isRead } from './forward.ts';
import { discoverResult, initializeResult, instanceInWords, instructionsOf, serverOf } from './opening.ts';
import type { ClientSession, SessionDeps } from './deps.ts';
import { SessionTools } from './session-tools.ts';
import { Subscriptions } from './subscriptions.ts';

import { replyFor } from './translate.ts';

/** These belong to one hop. The upstream adds its own. */
const HOP_META = new Set<string>([
  META.protocolVersion,
  META.clientCapabilities,
  META.clientInfo,
  META.logLevel,
  'progressToken',
]);

const ONLY_IN: Record<Era, string[]> = {
  legacy: ['initialize', 'ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe'],
  modern: ['server/discover', 'subscriptions/listen'],
};

const PASSED_NOTIFICATION = /^notifications\/(?!initialized$|roots\/|progress$|cancelled$)[\x21-\x7e]+$/;

/** One client's connection, in either era or both. */
export class Session implements ClientSession {
  private legacy: Client | undefined;
  private app: string | undefined;
  private readonly tools: SessionTools;
  private readonly since = Date.now();
  private readonly subscriptions: Subscriptions;
  private readonly notify: Exchange['notify'];

  constructor(
    private readonly deps: SessionDeps,
    send: Exchange['notify'],
    toolList: ToolListChoice,
  ) {
    this.tools = new SessionTools(deps, toolList);
    this.notify = this.redacting(send);
    this.subscriptions = new Subscriptions(deps, (message) => this.legacy && this.notify(message));
    deps.sessions.add(this);
    deps.upstream.recheckIfOld();
    deps.catalogue.prefetch();
  }

  /** Never rejects: every request gets its one reply. The launcher has already checked its outline. */
  async answer(line: Buffer, exchange: Exchange): Promise<JsonObject> {
    let message: JsonObject;
    try {
      message = objectOf(parseJson(line, { refuseDuplicates: true }));
    } catch (error) {
      const { id } = objectOf(tryParseJson(line, { levels: 1 }));
      const text = `The message was refused because ${(error as JsonError).message}. Nothing ran.`;
      return replyMessage(isRequestId(id) ? id : undefined, errorReply(ERROR.invalidRequest, text));
    }
    const { id } = message;
    if (!isRequestId(id))
      return replyMessage(undefined, errorReply(ERROR.invalidRequest, 'A request needs an id.'));
    const guarded = { ...exchange, notify: this.redacting(exchange.notify) };
    const reply = await this.reply(id, textOf(message['method']), objectOf(message['params']), guarded);
    return replyMessage(id, this.deps.redactor.redact(reply));
  }

  /** Whatever leaves for the client is redacted here or in `answer`, and nowhere else. */
  private redacting(send: Exchange['notify']): Exchange['notify'] {
    return (message) => send(this.deps.redactor.redact(message));
  }

  private async reply(id: RequestId, method: string, params: JsonObject, exchange: Exchange): Promise<Reply> {
    const { deps } = this;
    const era = claimedEra(method, params);
    const meta = objectOf(params['_meta']);
    if (method === 'initialize' && era === 'legacy') this.legacy = legacyClient(params);
    else if (method === 'ping' && !era) return { result: {} };
    const client = era !== 'modern' && this.legacy ? this.legacy : modernClient(meta);
    if (!('era' in client)) return client;
    if (client.app !== this.app) {
      this.app = client.app;
      deps.sessionsChanged();
    }
    let answer: Reply | BridgeError;
    try {
      answer = await this.dispatch(id, method, params, client, exchange);
    } catch (error) {
      if (error instanceof UpstreamError || error instanceof BridgeError)
        answer = error instanceof BridgeError ? error : error.toBridgeError(false);
      else answer = errorReply(ERROR.internal, 'Trackily Bridge met an internal error.');
      if (!(answer instanceof BridgeError) && !exchange.signal.aborted) console.error(error);
    }
    const reply = answer instanceof BridgeError ? answer.replyTo(method) : answer;
    return replyFor(client, serverOf(deps), method, reply);
  }

  private dispatch(
    id: RequestId,
    method: string,
    params: JsonObject,
    client: Client,
    exchange: Exchange,
  ): Reply | Promise<Reply | BridgeError> {
    const { deps, subscriptions } = this;
    const notFound = (): Reply => errorReply(ERROR.methodNotFound, 'Method not found.');
    if (ONLY_IN[client.era === 'legacy' ? 'modern' : 'legacy'].includes(method)) return notFound();
    switch (method) {
      case 'initialize':
        if (exchange.replayed) this.tools.assumeListed(client);
        return { result: initializeResult(deps, client.version) };
      case 'server/discover':
        return { result: discoverResult(deps) };
      case 'logging/setLevel':
        return this.setLogLevel(client, params);
      case 'resources/subscribe':
        return subscriptions.subscribe(params, exchange.replayed);
      case 'resources/unsubscribe':
        return subscriptions.unsubscribe(params);
      case 'subscriptions/listen':
        this.tools.startFollowing(client);
        return subscriptions.listen(id, params, exchange);
      case 'tools/list':
        return this.tools.list(client, params);
    }
    const meta = objectOf(params['_meta']);
    const kept = without(meta, (key) => HOP_META.has(key));
    const onward = { ...params, _meta: Object.keys(kept).length > 0 ? kept : undefined };
    const caller = callerOf(deps, client, exchange, meta['progressToken']);
    if (method !== 'tools/call')
      return isRead(method) || isForwardable(method) ? forward(deps, caller, method, onward) : notFound();

    return callTool(
      deps,
      {
        instance: deps,
        caller,
        read: (name, given) => forward(deps, caller, name, given),
        instructions: () => instructionsOf(deps),
        ownDefinitions: () => bridgeToolDefinitions(deps.rulebook, instanceInWords(deps)),
      },
      onward,
    ).finally(() => deps.gate.expectChange());
  }

  private setLogLevel(client: Client, { level }: JsonObject): Reply {
    const fault = logLevelFault(level);
    if (fault) return fault;
    client.logLevel = textOf(level);
    this.deps.upstream.wantLogs(client.logLevel);
    return { result: {} };
  }

  /** A client's notification. A call with no id is not one, and goes nowhere. */
  onMessage(line: Buffer): void {
    const { method, params } = objectOf(tryParseJson(line));
    if (!PASSED_NOTIFICATION.test(textOf(method)) || this.deps.paused()) return;
    this.deps.upstream.pass(
      notification(textOf(method), params === undefined ? undefined : objectOf(params)),
    );
  }

  state(): ClientState | undefined {
    const { app, since } = this;
    return app === undefined ? undefined : { app, since, staleTools: this.tools.areStale() };
  }

  toolsMayDiffer(): void {
    if (this.tools.takeNews()) this.changed({ list: 'tools' });
  }

  subscribedUris(): string[] {
    return this.subscriptions.uris();
  }

  changed(change: Change): void {
    this.subscriptions.changed(change);
  }

  announce(method: string, params: JsonObject): void {
    if (!this.legacy || (method === 'notifications/message' && !wantsLog(this.legacy, params))) return;
    this.notify(notification(method, params));
  }

  close(): void {
    this.subscriptions.close();
    this.deps.sessions.delete(this);
    this.deps.sessionsChanged();
  }
}
