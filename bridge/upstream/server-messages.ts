import { objectOf, stringify, type JsonObject } from '../wire/json.ts';
import { ERROR, errorReply, isRequestId, replyMessage, type Reply } from '../wire/rpc.ts';
import type { Connection } from './handshake.ts';
import { postOneWay } from './post.ts';

/** Who hears what a server says on one stream, besides a reply. */
export interface MessageHandlers {
  /** Given when the caller wants progress. */
  onProgress?: (params: JsonObject) => void;
  onNotification?: (method: string, params: JsonObject) => void;
  /** Answers a legacy server's `elicitation/create`. The signal aborts when the server stops waiting. */
  onQuestion?: (params: JsonObject, withdrawn: AbortSignal) => Promise<Reply>;
}

interface OpenQuestion {
  /** Our request that it is about, if that is known. */
  about: number | undefined;
  closing: AbortController;
}

export function tell(connection: Connection, message: JsonObject): void {
  postOneWay(connection.http, message, connection.headers).catch(() => undefined);
}

/** Takes a server's own requests and notifications, from any of its streams, to the request that each is about. */
export class ServerMessages {
  /** By the id of our request, which is also its progress token. */
  private readonly handlers = new Map<unknown, MessageHandlers>();
  private readonly questions = new Map<OpenQuestion, string>();

  begin(id: number, handlers: MessageHandlers): void {
    this.handlers.set(id, handlers);
  }

  end(id: number): void {
    this.handlers.delete(id);
    for (const { about, closing } of this.questions.keys()) if (about === id) closing.abort();
  }

  /** `carrier` is the request on whose stream the message came; there is none on the server's own stream. */
  onMessage(connection: Connection, message: JsonObject, handlers: MessageHandlers, carrier?: number): void {
    const { id, method } = message;
    const params = objectOf(message['params']);
    if (!isRequestId(id)) return this.notice(String(method), params, handlers);
    if (connection.server.era === 'modern') return;
    const answer = (reply: Reply): void => tell(connection, replyMessage(id, reply));
    if (method === 'ping') return answer({ result: {} });
    const about = carrier ?? this.onlyAsker();
    const { onQuestion } = this.handlers.get(about) ?? handlers;
    if (method !== 'elicitation/create' || !onQuestion)
      return answer(errorReply(ERROR.methodNotFound, 'Trackily Bridge does not offer this.'));
    const question = { about, closing: new AbortController() };
    this.questions.set(question, stringify(id));
    void onQuestion(params, question.closing.signal).then(
      (reply) => this.questions.delete(question) && answer(reply),
    );
  }

  private notice(method: string, params: JsonObject, handlers: MessageHandlers): void {
    if (method === 'notifications/progress')
      return this.handlers.get(params['progressToken'])?.onProgress?.(params);
    if (method !== 'notifications/cancelled') return handlers.onNotification?.(method, params);
    for (const [question, id] of this.questions) {
      if (id === stringify(params['requestId'] ?? null) && this.questions.delete(question))
        question.closing.abort();
    }
  }

  /** Many servers ask on their own stream. With one call open, the question is about it, and must end with it. */
  private onlyAsker(): number | undefined {
    const askers = [...this.handlers].filter(([, { onQuestion }]) => onQuestion);
    return askers.length === 1 ? Number(askers[0]?.[0]) : undefined;
  }
}
