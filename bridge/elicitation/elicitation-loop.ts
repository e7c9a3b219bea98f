import { setTimeout as sleep } from 'node:timers/promises';
import type { Localized } from '../../common/language.ts';
import { visibleText } from '../../common/plain-text.ts';
import type { Answer, PromptOrigin, Question, QuestionPrompt } from '../../common/prompts.ts';
import type { PromptLabel, Report } from '../events.ts';
import type { MessageHandlers } from '../upstream/server-messages.ts';
import { backoff } from '../wire/backoff.ts';
import { listOf, objectOf, stringify, type JsonObject } from '../wire/json.ts';
import { MAX_QUESTION_ROUNDS } from '../wire/limits.ts';
import { BridgeError } from '../wire/bridge-error.ts';
import { parseRaw } from '../wire/parse-json.ts';
import { resultTypeOf } from '../wire/protocol.ts';
import { ERROR, errorReply, type Reply } from '../wire/rpc.ts';
import type { Redactor } from '../wire/redactor.ts';

import { readQuestion } from './read-question.ts';
import { errorFor, type Prompted, type PromptLimits } from './unanswered.ts';

export interface ElicitationDeps {
  readonly id: string;
  readonly name: string;
  readonly prompts: {
    ask(prompt: QuestionPrompt, limits: PromptLimits, label: PromptLabel): Promise<Prompted<Answer>>;
  };
  readonly redactor: Redactor;
  readonly report: Report;
  origin(app: string): PromptOrigin;
}

/** The request on whose behalf the person is asked. */
export interface Asker extends PromptLimits {
  app: string;
}

/** Sends one round of a request. `onQuestion` answers what a legacy server asks meanwhile. */
type SendRound = (params: JsonObject, onQuestion: MessageHandlers['onQuestion']) => Promise<Reply>;

const LONGEST_STATE_WAIT_MS = 2000;

/** One client request's dealings with the server, in which the person, never the host, answers every question. */
export class ElicitationLoop {
  /** The person was asked something, so the result is theirs alone and must not be cached. */
  interactive = false;
  /** The person said no to the last question. */
  declined = false;
  private rounds = 0;
  /** A two-step call is sent twice. What was answered for its preview holds for its execution. */
  private earlierAnswers = new Map<string, Answer>();
  private answers = new Map<string, Answer>();
  private readonly openedLinks = new Set<string>();

  /** `subject` is the tool, prompt or resource. `label` names the request if a question about it expires. */
  constructor(
    private readonly deps: ElicitationDeps,
    private readonly asker: Asker,
    private readonly subject: string,
    private readonly label = (): Localized => ({ en: visibleText(subject), fr: visibleText(subject) }),
  ) {}

  /** Resolves with the server's final reply. Rejects with `BridgeError`, a `UpstreamError`, or the signal's reason. */
  async run(params: JsonObject, changes: boolean, send: SendRound): Promise<Reply> {
    [this.earlierAnswers, this.answers] = [this.answers, new Map()];

    let continuation: JsonObject = {};
    for (let quietRounds = 0; ;) {
      const reply = await send({ ...params, ...continuation }, this.answerLegacy);
      if (reply.error?.['code'] === ERROR.legacyUrlRequired) await this.showRequiredLinks(reply.error);
      const type = reply.result && resultTypeOf(reply.result);
      if (!reply.result || type === 'complete') return reply;
      const requests = Object.entries(objectOf(parseRaw(reply.result['inputRequests'])));
      const requestState = reply.result['requestState'] ?? undefined;
      if (type !== 'input_required' || (requests.length === 0 && requestState === undefined)) {
        const code = changes ? 'outcome-unknown' : 'unreachable';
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
      responses.push([key, await this.answer(objectOf(request['params']), this.asker.signal, round)]);
    }
    return Object.fromEntries(responses);
  }

  /** Between rounds that show nothing, as while the server waits for a page to be completed. */
  private async pause(quietRounds: number): Promise<void> {
    const { signal, deadline } = this.asker;
    const wait = quietRounds === 0 ? 0 : backoff(quietRounds, 50, LONGEST_STATE_WAIT_MS);
    if (Date.now() + wait >= deadline) {
      this.reportExpiry();
      throw new BridgeError('expired', 'Trackily was still not ready to go on when time ran out.');
    }
    if (wait > 0) await sleep(wait, undefined, { signal });
  }

  private reportExpiry(): void {
    const { id: instanceId, name: instance, report } = this.deps;
    if (this.subject !== '') report({ kind: 'expired', instanceId, instance, actions: [this.label()] });
  }

  private read(params: JsonObject): Question {
    const question = readQuestion(this.deps.redactor.redact(params));
    if (typeof question !== 'string') return question;
    throw new BridgeError('blocked', `Trackily asked a question that cannot be shown: ${question}.`);
  }

  private async answer(params: JsonObject, signal: AbortSignal, round = this.rounds + 1): Promise<Answer> {
    const { deps, subject } = this;
    const { app, deadline } = this.asker;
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
      const outcome = await deps.prompts.ask(
        { ...deps.origin(app), subject: visibleText(subject), question },
        { signal, deadline },
        { instanceId: deps.id, instance: deps.name, actions: subject === '' ? [] : [this.label()] },
      );
      if (outcome.kind === 'expired') this.reportExpiry();
      if (outcome.kind !== 'answered') throw errorFor(outcome);
      answer = outcome.value;
    }
    this.answers.set(key, answer);
    this.declined = answer.action !== 'accept';
    if (answer.action !== 'accept') return answer;
    if (question.kind === 'form') return { action: 'accept', content: answer.content ?? {} };
    this.openedLinks.add(question.url);
    return { action: 'accept' };
  }

  /** A legacy server holds its call open while it asks, so it is always answered, and decides what follows. */
  readonly answerLegacy = async (params: JsonObject, withdrawn: AbortSignal): Promise<Reply> => {
    this.interactive = true;
    try {
      return { result: await this.answer(params, AbortSignal.any([withdrawn, this.asker.signal])) };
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
      const { action } = await this.answer(objectOf(link), this.asker.signal);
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
