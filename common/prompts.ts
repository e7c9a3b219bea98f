import type { ToolClass } from './rules.ts';

/** One readable line of arguments or preview. Its texts have been through `visibleText`. */
export interface Line {
  depth: number;
  /** Empty for a line of prose. */
  label: string;
  /** Empty for a heading. */
  value: string;
  /** Shown as `before → value`. */
  before?: string;
  /** Shown after the value: "×12". */
  remark?: string;
}

/** One call, in the person's language. */
export interface CallSummary {
  /** What happens to what: "Delete campaign “FR Nutra”". */
  headline: string;
  tool: string;
  /** The argument that names the record: "campaign_id 2". */
  id?: { argument: string; value: string };
  toolClass: ToolClass;
  deletes: boolean;
  warnings: string[];
  /** The record's values now and after, where arguments and fields agree. */
  changes: Line[];
  figures?: Line;
  /** What could not be looked up. */
  notes: string[];
  arguments: Line[];
  /** Those that neither `changes` nor `id` shows. */
  otherArguments: Line[];
  /** What the server's preview adds. Empty when the person is asked before the server is. */
  preview: Line[];
  /** Everything that the server answered, if `preview` leaves out text that was meant for the model. */
  wholeReply?: Line[];
  /** The same call in the last ten minutes. */
  repeat?: { kind: 'ran' | 'may-have-run'; time: number };
}

/** Who asks. Texts have been through `visibleText`. */
export interface PromptOrigin {
  instance: string;
  domain: string;
  app: string;
}

export interface ApprovalPrompt extends PromptOrigin {
  /** A checklist comes from `trackily_batch`; a dialog has exactly one call. */
  layout: 'dialog' | 'checklist';
  /** Counts each kind of action. */
  heading: string;
  calls: CallSummary[];
  /** The dialog offers a grant, with a limit in percent if the call sets amounts. */
  grantOffer?: { limit?: number };
}

export interface Approval {
  /** The positions in `prompt.calls` that the person approved: none for Cancel. */
  positions: number[];
  /** They ticked the grant that was offered. */
  grant?: boolean;
}

export type FormValue = string | number | boolean | string[];

export interface Choice {
  value: string;
  label: string;
}

export type FormField = { name: string; label: string; description?: string; required: boolean } & (
  | {
      kind: 'text';
      format?: 'email' | 'uri' | 'date' | 'date-time';
      minLength?: number;
      maxLength?: number;
      default?: string;
    }
  | { kind: 'number'; integer: boolean; minimum?: number; maximum?: number; default?: number }
  | { kind: 'boolean'; default?: boolean }
  | { kind: 'choice'; choices: Choice[]; default?: string }
  | { kind: 'choices'; choices: Choice[]; minItems?: number; maxItems?: number; default?: string[] }
);

export type Question =
  | { kind: 'form'; message: string; fields: FormField[] }
  /** `url` is normalised, and https or loopback. */
  | { kind: 'url'; message: string; url: string };

export interface QuestionPrompt extends PromptOrigin {
  /** The tool, prompt or resource that the question is about; empty if the server did not say. */
  subject: string;
  /** For a question of the bridge's own. */
  heading?: string;
  question: Question;
}

export type Answer =
  | { action: 'accept'; content?: Record<string, FormValue> }
  | { action: 'decline' }
  | { action: 'cancel' };

export interface PromptContext {
  /** Aborts when the prompt must close: the caller left or the deadline passed. */
  signal: AbortSignal;
  /** Wall-clock milliseconds. */
  deadline: number;
  /** How many other prompts are queued behind this one. */
  waiting: number;
  /** It is being shown again, because the last yes came too soon to be meant. */
  again: boolean;
  /** To call when the prompt has become visible. A yes in the next half second asks again. */
  shown(): void;
}

/** The engine shows one prompt at a time, and ignores whatever is returned after the signal has aborted. */
export interface Person {
  approve(prompt: ApprovalPrompt, context: PromptContext): Promise<Approval>;
  ask(prompt: QuestionPrompt, context: PromptContext): Promise<Answer>;
  /** A checklist is being prepared, so its window can start meanwhile. */
  expectChecklist?(): void;
  /** Opens an accepted link in the system's browser. */
  openLink(url: string): Promise<void>;
}
