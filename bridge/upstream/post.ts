import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, stringify, textOf, type Json, type JsonObject } from '../wire/json.ts';
import { JsonError, JsonLimitError, parseRaw, parseJson, tryParseJson } from '../wire/parse-json.ts';
import type { Reply } from '../wire/rpc.ts';
import { answerTooLarge, upstreamError, UpstreamError } from './upstream-error.ts';
import { proxyRefusal } from './proxy-refusals.ts';
import type { HttpClient } from './http.ts';
import type { HttpAnswer, HttpRequest, StreamEvent } from './transfer.ts';

/** What the server made of one message. */
export interface Posted {
  status: number;
  /** Undefined only with a 4xx status, which says that the request was refused before it ran. */
  reply?: Reply;
  sessionId?: string;
}

export interface PostOptions extends Pick<
  HttpRequest,
  'headers' | 'effect' | 'silenceMs' | 'signal' | 'finishOnceSent' | 'beforeSend'
> {
  /** Requests and notifications that the server sends before its reply, fully parsed. */
  onMessage?: (message: JsonObject) => void;
  /** Headers for resuming a broken stream, which only legacy servers allow. */
  resumeWith?: Record<string, string>;
}

const POST_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const DEFAULT_RESUME_MS = 500;
/** Attempts in a row that bring no new event. */
const MAX_IDLE_RESUMES = 3;

/** Loose about the envelope, since a POST has only one reply. A result's large members stay unparsed. */
function replyIn(message: Json | undefined): Reply | undefined {
  if (!isObject(message)) return undefined;
  const { result, error } = message;
  if (isObject(result)) return { result };
  if (!isObject(error) || typeof error['code'] !== 'number') return undefined;
  return { error: { ...parseRaw(error), message: textOf(error['message']) } };
}

export function messageIn(data: Buffer): Json | undefined {
  return tryParseJson(data, { levels: 2 });
}

/** An answer over a limit would be over it again, so it is not a fault to retry. */
function answerIn(host: string, data: Buffer): Json | undefined {
  try {
    return parseJson(data, { levels: 2 });
  } catch (error) {
    if (error instanceof JsonError && !(error instanceof JsonLimitError)) return undefined;
    throw error instanceof JsonLimitError ? answerTooLarge(host) : error;
  }
}

export function detailOf(http: HttpClient, { status, reply }: Posted): string {
  return http.quote(textOf(reply?.error?.['message'])) || `HTTP ${status}`;
}

function retryAfterMs({ headers }: HttpAnswer): number | undefined {
  const value = String(headers['retry-after'] ?? '');
  const delay = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delay) ? undefined : Math.max(delay, 0);
}

/** Throws for the statuses that mean the same whatever was asked. */
export function checkStatus(http: HttpClient, answer: HttpAnswer, reply?: Reply): void {
  const { host } = http;
  const { status } = answer;
  const refusal = !reply && proxyRefusal(host, answer);
  if (refusal) throw refusal;
  if (status === 401)
    throw upstreamError('token-rejected', (say) => say.tokenRejected(host), { outcome: 'token-rejected' });
  if (status === 403)
    throw upstreamError('forbidden', (say) => say.forbidden(host, detailOf(http, { status, reply })), {
      outcome: 'forbidden',
    });
  if (status === 413)
    throw upstreamError('request-too-large', (say) => say.requestTooLarge(host), { outcome: 'forbidden' });
  if (status !== 429 && status < 500) return;
  const facts = { retryable: true, retryAfterMs: retryAfterMs(answer) };
  const seconds = Math.ceil((facts.retryAfterMs ?? 0) / 1000);
  if (status === 429)
    throw upstreamError('rate-limited', (say) => say.rateLimited(host, seconds), {
      ...facts,
      outcome: 'rate-limited',
    });
  const detail = reply?.error?.['message']
    ? `HTTP ${status}, ${detailOf(http, { status, reply })}`
    : `HTTP ${status}`;
  throw upstreamError('server-error', (say) => say.serverError(host, detail), { ...facts, delivered: true });
}

/** Sends a notification, or our reply to a legacy server's request. */
export async function postOneWay(
  http: HttpClient,
  message: JsonObject,
  headers: Record<string, string>,
): Promise<void> {
  await http.send({
    method: 'POST',
    headers: { ...POST_HEADERS, ...headers },
    body: stringify(message),
    silenceMs: 10_000,
  });
}

/** Sends one request, once, and reads its reply from a JSON body or an event stream. */
export async function post(http: HttpClient, request: JsonObject, options: PostOptions): Promise<Posted> {
  const { effect, silenceMs, signal, finishOnceSent, beforeSend } = options;
  let reply: Reply | undefined;
  let lastEventId: string | undefined;
  let resumeMs = DEFAULT_RESUME_MS;
  const onRetryHint = (milliseconds: number): void => void (resumeMs = milliseconds);
  const onEvent = ({ id, data }: StreamEvent): boolean => {
    lastEventId = id || lastEventId;
    const message = answerIn(http.host, data);
    if (!isObject(message)) return false;
    if (typeof message['method'] === 'string') options.onMessage?.(parseRaw(message));
    else if (String(message['id'] ?? request['id']) === String(request['id'])) reply = replyIn(message);
    return reply !== undefined;
  };
  // The server's wait must be kept to, so one that is longer than we would wait for an answer ends the request.
  const canResume = (): boolean =>
    !reply && options.resumeWith !== undefined && lastEventId !== undefined && resumeMs <= silenceMs;
  const unlessResumable = (error: unknown): undefined => {
    if (!(error instanceof UpstreamError && error.facts.retryable && canResume())) throw error;
  };

  const headers = { ...POST_HEADERS, ...options.headers };
  const body = stringify(request);
  const answer = await http
    .send({
      method: 'POST',
      headers,
      body,
      effect,
      silenceMs,
      signal,
      finishOnceSent,
      beforeSend,
      onEvent,
      onRetryHint,
    })
    .catch(unlessResumable);
  if (answer && !answer.streamed) reply = replyIn(answerIn(http.host, answer.body));
  if (answer) checkStatus(http, answer, reply);
  const sessionId = answer?.headers['mcp-session-id']?.toString();

  for (let idle = 0; canResume() && idle < MAX_IDLE_RESUMES;) {
    const from = lastEventId ?? '';
    const resumeSignal = finishOnceSent ? undefined : signal;
    const session: Record<string, string> = sessionId ? { 'mcp-session-id': sessionId } : {};
    const resume = { ...options.resumeWith, ...session, accept: 'text/event-stream', 'last-event-id': from };
    await sleep(resumeMs, undefined, { signal: resumeSignal });
    // Whatever happens to this GET, the request itself was delivered: that is reported below.
    const resumed = await http
      .send({ method: 'GET', headers: resume, silenceMs, signal: resumeSignal, onEvent, onRetryHint })
      .catch(() => undefined);
    if (resumed && !resumed.streamed) break;
    idle = lastEventId === from ? idle + 1 : 0;
  }

  const status = answer?.status ?? 200;
  if (reply || status >= 400) return { status, reply, sessionId };
  throw upstreamError('no-answer', (say) => say.noAnswer(http.host), { delivered: true, retryable: true });
}
