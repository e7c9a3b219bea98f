import { setTimeout as sleep } from 'node:timers/promises';
import { visibleText } from '../../common/plain-text.ts';
import type { Answer, PromptOrigin, Question } from '../../common/prompts.ts';
import type { RequestOptions, Upstream } from '../upstream/upstream.ts';
import { listOf, objectOf, stringify, type JsonObject } from '../wire/json.ts';
import { MAX_QUESTION_ROUNDS, MAX_WAITING_PROMPTS } from '../wire/limits.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { resultTypeOf } from '../wire/protocol.ts';
import { ERROR, errorReply, type Reply } from '../wire/rpc.ts';
import type { Redactor } from '../wire/redactor.ts';
import type { PromptLimits, PromptQueue, Unanswered } from '../gate/prompt-queue.ts';
import { readQuestion } from './read-question.ts';

export interface ConversationSetting extends PromptLimits {
  upstream: Pick<Upstream, 'request'>;
  prompts: PromptQueue;
  redactor: Redactor;
  origin: () => PromptOrigin;
  /** The tool, prompt or resource. */
  subject: string;
  /** A question's deadline passed. */
  expired: () => void;
}

const LONGEST_STATE_WAIT_MS = 2000;

/** Why a prompt that got no answer ends its request. */
export function endingOf(outcome: Unanswered): BridgeError {
  switch (outcome.kind) {
    case 'expired':
      return new BridgeError('expired', 'The person did not answer on their desktop in time.');
    case 'too-many':
      return new BridgeError(
        'rate-limited',
        `${MAX_WAITING_PROMPTS} prompts are already waiting for the person.`,
      );
    case 'failed':
      return new BridgeError(
        'declined',
        `The person could not be asked: ${outcome.cause.replace(/\.$/, '')}.`,
      );
    case 'dismissed':
      return new BridgeError('blocked', 'The person paused or closed Trackily Bridge.');
    case 'cancelled':
      return new BridgeError('declined', 'The request was cancelled.');
  }
}

/** One client request's dealings with the server, in which the person, never the host, answers every question. */
export class ElicitationLoop {
  /** The person was asked something, so the result is theirs alone and must not be cached. */
  interactive = false;
  private rounds = 0;
  /** A two-step call is sent twice. What was answered for its preview holds for its execution. */
  private earlierAnswers = new Map<string, Answer>();
  private answers = new Map<string, Answer>();
  private readonly openedLinks = new Set<string>();

  constructor(private readonly setting: ConversationSetting) {}

  /** Resolves with the server's final reply. Rejects with `BridgeError`, a `UpstreamError`, or the signal's reason. */
  async send(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    [this.earlierAnswers, this.answers] = [this.answers, new Map()];
    const withQuestions = { ...options, onQuestion: this.answerLegacy };
    let continuation: JsonObject = {};
    for (let quietRounds = 0; ;) {
      const reply = await this.setting.upstream.request(
        method,
        { ...params, ...continuation },
        withQuestions,
      );
      if (reply.error?.['code'] === ERROR.legacyUrlRequired) await this.showRequiredLinks(reply.error);
      const type = reply.result && resultTypeOf(reply.result);
      if (!reply.result || type === 'complete') return reply;
      const requests = Object.entries(objectOf(parseRaw(reply.result['inputRequests'])));
      const requestState = reply.result['requestState'] ?? undefined;
      if (type !== 'input_required' || (requests.length === 0 && requestState === undefined)) {
        const code = options.effect === 'change' ? 'outcome-unknown' : 'unreachable';
        throw new BridgeError(code, 'Trackily gave a kind of result that Trackily Bridge does not know.');
      }
      this.interactive = true;
      const roundsBefore = this.rounds;
      const responses = await this.answerRound(requests.map(([key, request]) => [key, objectOf(request)]));
      if (this.rounds === roundsBefore) await this.pause(quietRounds++);
      continuation = { inputResponses: requests.length > 0 ? responses : undefined, requestState };
    }
  }

  private async answerRound(requests: [string, JsonObject][]): Promise<JsonObject> {
    if (requests.some(([, request]) => request['method'] !== 'elicitation/create')) {
      throw new BridgeError(
        'blocked',
        'Trackily asked for sampling or roots, which Trackily Bridge does not offer.',
      );
    }
    // Nobody should fill in one form only to learn that the next cannot be shown.
    for (const [, request] of requests) this.read(objectOf(request['params']));
    const round = this.rounds + 1;
    const responses: [string, JsonObject][] = [];
    for (const [key, request] of requests) {
      responses.push([key, await this.answer(objectOf(request['params']), this.setting.signal, round)]);
    }
    return Object.fromEntries(responses);
  }

  /** Between rounds that show nothing, as while the server waits for a page to be completed. */
  private async pause(quietRounds: number): Promise<void> {
    const { signal, deadline } = this.setting;
    const wait = quietRounds === 0 ? 0 : Math.min(50 * 2 ** quietRounds, LONGEST_STATE_WAIT_MS);
    if (Date.now() + wait >= deadline) {
      this.setting.expired();
      throw new BridgeError('expired', 'Trackily was still not ready to go on when time ran out.');
    }
    if (wait > 0) await sleep(wait, undefined, { signal });
  }

  private read(params: JsonObject): Question {
    const question = readQuestion(this.setting.redactor.redact(params));
    if (typeof question !== 'string') return question;
    throw new BridgeError('blocked', `Trackily asked a question that cannot be shown: ${question}.`);
  }

  private async answer(params: JsonObject, signal: AbortSignal, round = this.rounds + 1): Promise<Answer> {
    const { prompts, origin, subject, deadline } = this.setting;
    const question = this.read(params);
    if (question.kind === 'url' && this.openedLinks.has(question.url)) return { action: 'accept' };
    const key = stringify([
      params['message'] ?? null,
      params['requestedSchema'] ?? null,
      params['url'] ?? null,
    ]);
    let answer = this.earlierAnswers.get(key);
    this.earlierAnswers.delete(key);
    if (!answer) {
      if (round > MAX_QUESTION_ROUNDS)
        throw new BridgeError(
          'blocked',
          `Trackily asked more than ${MAX_QUESTION_ROUNDS} rounds of questions.`,
        );
      this.rounds = round;
      const outcome = await prompts.ask(
        { ...origin(), subject: visibleText(subject), question },
        { signal, deadline },
      );
      if (outcome.kind === 'expired') this.setting.expired();
      if (outcome.kind !== 'answered') throw endingOf(outcome);
      answer = outcome.value;
    }
    this.answers.set(key, answer);
    if (answer.action !== 'accept') return answer;
    if (question.kind === 'form') return { action: 'accept', content: answer.content ?? {} };
    this.openedLinks.add(question.url);
    return { action: 'accept' };
  }

  /** A legacy server holds its call open while it asks, so it is always answered, and decides what follows. */
  readonly answerLegacy = async (params: JsonObject, withdrawn: AbortSignal): Promise<Reply> => {
    this.interactive = true;
    try {
      return { result: await this.answer(params, AbortSignal.any([withdrawn, this.setting.signal])) };
    } catch (error) {
      const unshowable = typeof readQuestion(params) === 'string' && error instanceof BridgeError;
      return unshowable ? errorReply(ERROR.invalidParams, error.message) : { result: { action: 'cancel' } };
    }
  };

  /** Ends the request, unless the error names no page to open. */
  private async showRequiredLinks(error: JsonObject): Promise<void> {
    const links = listOf(objectOf(error['data'])['elicitations']);
    if (links.length === 0) return;
    for (const link of links) {
      const { action } = await this.answer(objectOf(link), this.setting.signal);
      if (action !== 'accept')
        throw new BridgeError(
          'declined',
          'Trackily needs a web page completed first, and the person chose not to open it.',
        );
    }
    throw new BridgeError(
      'expired',
      'Trackily needs a web page completed first, and it is now open in the person’s browser.',
    );
  }
}
