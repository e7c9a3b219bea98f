import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, ApprovalPrompt, PromptContext, QuestionPrompt } from '../../common/prompts.ts';

/** Just over the time in which a yes is taken for a slip. */
export const READING_MS = 520;

export const approveAll = async (prompt: ApprovalPrompt) => {
  await sleep(READING_MS);
  return prompt.calls.map((_, position) => position);
};

const declineAll = async () => [];

/** Leaves a prompt open until the engine closes it. */
export const stayAway = (_prompt: unknown, { signal }: PromptContext) =>
  new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(new Error('closed'))));

/** A person whose answers the test sets, and who remembers what they were shown. They decline by default. */
export class ScriptedPerson {
  approvals: ApprovalPrompt[] = [];
  questions: QuestionPrompt[] = [];
  openedLinks: string[] = [];
  hasty = false;
  ticksGrant = false;
  onApproval: (prompt: ApprovalPrompt, context: PromptContext) => Promise<number[]> = declineAll;
  onQuestion: (prompt: QuestionPrompt, context: PromptContext) => Promise<Answer> = async () => ({
    action: 'decline',
  });

  async approve(prompt: ApprovalPrompt, context: PromptContext) {
    this.approvals.push(prompt);
    return { positions: await this.onApproval(prompt, context), grant: this.ticksGrant };
  }

  /** Takes long enough over a yes for it to count, unless `hasty`. */
  async ask(prompt: QuestionPrompt, context: PromptContext) {
    this.questions.push(prompt);
    const answer = await this.onQuestion(prompt, context);
    if (answer.action === 'accept' && !this.hasty) await sleep(READING_MS);
    return answer;
  }

  async openLink(url: string) {
    this.openedLinks.push(url);
  }
}
