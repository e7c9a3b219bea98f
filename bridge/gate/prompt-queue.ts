import {
  type Answer,
  type Approval,
  type ApprovalPrompt,
  type Person,
  type PromptContext,
  type QuestionPrompt,
} from '../../common/prompts.ts';
import type { Prompted, PromptLimits, Unanswered } from '../elicitation/unanswered.ts';
import type { PromptLabel } from '../events.ts';
import { MAX_WAITING_PROMPTS } from '../wire/limits.ts';

/** Prompts take the focus while people type. A yes that comes sooner than this was not meant, and asks again. */
export const HASTY_MS = 500;

/** Timers stand still while the computer sleeps, so the deadline is checked against the clock. */
const CLOCK_CHECK_MS = 1000;
const CLOSE_TIMEOUT_MS = 1000;

function nextTurn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

function couldNotShow(error: unknown): Unanswered {
  return { kind: 'failed', cause: error instanceof Error ? error.message : String(error) };
}

interface Waiting {
  label: PromptLabel;
  show(): Promise<void>;
  end(outcome: Unanswered): void;
}

/** Rules 5 and 6. Shows the person one prompt at a time, in order, and settles each exactly once. */
export class PromptQueue {
  private readonly waiting = new Set<Waiting>();
  private showing = false;

  constructor(
    private readonly person: Person,
    private readonly changed: (waiting: number, added?: PromptLabel) => void,
  ) {}

  get size(): number {
    return this.waiting.size;
  }

  get shown(): PromptLabel | undefined {
    return this.waiting.values().next().value?.label;
  }

  /** The prompt is built when its turn comes, so that it can tell of what has run meanwhile. By then there may be none. */
  approve(
    build: () => Promise<ApprovalPrompt | undefined>,
    limits: PromptLimits,
    label: PromptLabel,
  ): Promise<Prompted<Approval>> {
    const show = async (context: PromptContext): Promise<Approval> => {
      const prompt = await build();
      if (!prompt || context.signal.aborted) return { positions: [] };
      context.shown();
      return this.person.approve(prompt, context);
    };
    return this.enqueue(show, ({ positions }) => positions.length > 0, limits, label);
  }

  /** A link is opened here, once the yes is known to be meant. */
  async ask(prompt: QuestionPrompt, limits: PromptLimits, label: PromptLabel): Promise<Prompted<Answer>> {
    const outcome = await this.enqueue(
      (context) => this.person.ask(prompt, context),
      ({ action }) => action === 'accept',
      limits,
      label,
    );
    if (outcome.kind !== 'answered' || outcome.value.action !== 'accept' || prompt.question.kind !== 'url')
      return outcome;
    return this.person.openLink(prompt.question.url).then(() => outcome, couldNotShow);
  }

  expectChecklist(): void {
    if (this.size === 0) this.person.expectChecklist?.();
  }

  dismissAll(): void {
    for (const entry of this.waiting) entry.end({ kind: 'dismissed' });
  }

  /** These prompts name the old address, so no answer to them can stand. */
  addressChanged(instanceId: string): void {
    for (const entry of this.waiting) if (entry.label.instanceId === instanceId) entry.end({ kind: 'moved' });
  }

  private enqueue<Value>(
    open: (context: PromptContext) => Promise<Value>,
    consents: (value: Value) => boolean,
    { signal, deadline }: PromptLimits,
    label: PromptLabel,
  ): Promise<Prompted<Value>> {
    if (signal.aborted) return Promise.resolve({ kind: 'cancelled' });
    if (Date.now() >= deadline) return Promise.resolve({ kind: 'expired' });
    if (this.waiting.size >= MAX_WAITING_PROMPTS) return Promise.resolve({ kind: 'too-many' });
    return new Promise((resolve) => {
      const closing = new AbortController();
      let clock: NodeJS.Timeout | undefined;
      const end = (outcome: Prompted<Value>): void => {
        if (!this.waiting.delete(entry)) return;
        clearTimeout(clock);
        signal.removeEventListener('abort', cancel);
        closing.abort();
        this.changed(this.waiting.size);
        resolve(outcome);
      };
      const cancel = (): void => end({ kind: 'cancelled' });
      const stillOpen = (): boolean => {
        if (Date.now() >= deadline) end({ kind: 'expired' });
        return this.waiting.has(entry);
      };
      const watchClock = (): void => {
        if (stillOpen()) clock = setTimeout(watchClock, Math.min(deadline - Date.now(), CLOCK_CHECK_MS));
      };
      const askUntilMeant = async (): Promise<void> => {
        for (let again = false; stillOpen(); again = true) {
          let shownAt = performance.now();
          const shown = (): void => void (shownAt = performance.now());
          const value = await open({
            signal: closing.signal,
            deadline,
            waiting: this.waiting.size - 1,
            again,
            shown,
          });
          const hasty = consents(value) && performance.now() - shownAt < HASTY_MS;
          if (hasty) await nextTurn();
          else if (stillOpen()) end({ kind: 'answered', value });
        }
      };
      const show = (): Promise<void> =>
        new Promise((closed) => {
          // A prompt that will not close must not hold up those behind it.
          closing.signal.addEventListener('abort', () => setTimeout(closed, CLOSE_TIMEOUT_MS).unref());
          askUntilMeant()
            .catch((error: unknown) => end(couldNotShow(error)))
            .finally(closed);
        });
      const entry: Waiting = { label, show, end };
      this.waiting.add(entry);
      signal.addEventListener('abort', cancel);
      this.changed(this.waiting.size, label);
      watchClock();
      void this.showInTurn();
    });
  }

  private async showInTurn(): Promise<void> {
    if (this.showing) return;
    this.showing = true;
    // A set's iterator also meets the entries that are added while it runs.
    for (const entry of this.waiting) {
      await entry.show();
      // The call that was just answered gets going first, so that the next prompt can tell of it.
      await nextTurn();
    }
    this.showing = false;
  }
}
