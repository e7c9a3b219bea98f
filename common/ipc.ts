import type { Entry } from './form.ts';
import type { Language } from './language.ts';
import type { OperationInput, OperationName, OperationOutputs, Topic } from './operations.ts';
import type { Attempt } from './user-error.ts';
import type { ApprovalPrompt, QuestionPrompt } from './prompts.ts';

export type Screen = 'overview' | 'tools' | 'activity' | 'alerts' | 'settings' | 'doctor';

/** Where the window opens or moves to, as after a click on a notification. */
export interface Destination {
  screen: Screen;
  alertId?: string;
  /** Opens the field that replaces this instance's token. */
  replaceTokenOf?: string;
}

/** What the preload gives the app window, as `window.bridge`. */
export interface AppWindowApi {
  run<Name extends OperationName>(
    name: Name,
    input: OperationInput<Name>,
  ): Promise<Attempt<OperationOutputs[Name]>>;
  copy(text: string): Promise<void>;
  /** Brings the open dialog back to the front. */
  showPrompt(): Promise<void>;
  /** Each returns a function that stops listening. */
  onChange(listener: (topic: Topic) => void): () => void;
  /** Also called once, soon after it is registered, with the destination that the window was opened for. */
  onNavigate(listener: (destination: Destination) => void): () => void;
}

export type PromptContent =
  | { kind: 'approval'; prompt: ApprovalPrompt; grant: boolean }
  | { kind: 'question'; prompt: QuestionPrompt; entries: Entry[] };

export type PromptPage = PromptContent & { language: Language; deadline: number; waiting: number };

export type PromptReply =
  | { action: 'approve'; positions: number[]; grant?: boolean }
  | { action: 'accept'; entries: Entry[] }
  | { action: 'decline' | 'cancel' };

/** What the preload gives a prompt window, as `window.promptWindow`. */
export interface PromptWindowApi {
  load(): Promise<PromptPage>;
  /** The page is drawn and would like to be this tall. Its window is hidden until then. */
  show(height: number): Promise<void>;
  /** Keeps what was typed, in case the question returns after its deadline. */
  keep(entries: Entry[]): Promise<void>;
  reply(reply: PromptReply): Promise<void>;
}

/** The channels on which each page may call main, with what it sends and gets back. */
export interface PageRequests {
  app: {
    run(request: { name: OperationName; input: unknown }): Promise<Attempt<unknown>>;
    copy: AppWindowApi['copy'];
    showPrompt: AppWindowApi['showPrompt'];
    destination(): Promise<Destination>;
  };
  prompt: PromptWindowApi;
}

/** What main sends to the app window. */
export interface PageEvents {
  change: Topic;
  navigate: Destination;
}
