import type { Caller } from '../gate/deps.ts';
import { numberOf, type Json, type JsonObject } from '../wire/json.ts';
import { notification } from '../wire/rpc.ts';
import { wantsLog, type Client } from './client.ts';
import type { Exchange } from './exchange.ts';
import type { SessionDeps } from './deps.ts';

/** A client's request as the gate and the upstream see it, with the way back for what the server says meanwhile. */
export function callerOf(
  deps: SessionDeps,
  client: Client,
  exchange: Exchange,
  progressToken: Json | undefined,
): Caller {
  const arrived = Date.now();
  const notify = (method: string, params: JsonObject): void => exchange.notify(notification(method, params));
  let progressSoFar = -Infinity;
  const onProgress = (params: JsonObject): void => {
    // A server counts afresh for each round and for the redemption, and a client must only see the count rise.
    const progress = numberOf(params['progress']) ?? -Infinity;
    if (progress <= progressSoFar) return;
    progressSoFar = progress;
    notify('notifications/progress', { ...params, progressToken });
  };
  return {
    kind: 'host',
    app: client.app,
    arrived,
    deadline: arrived + (deps.deadlineSeconds() ?? client.deadlineSeconds) * 1000,
    signal: exchange.signal,
    requester: client,
    sending: exchange.sending,
    waiting: exchange.waiting,
    onProgress: progressToken === undefined ? undefined : onProgress,
    onNotification(method, params): void {
      if (deps.changes.onMessage(method, params) || method === 'notifications/elicitation/complete') return;
      if (method !== 'notifications/message' || wantsLog(client, params)) notify(method, params);
    },
  };
}
