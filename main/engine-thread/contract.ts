import type { Keychain } from '../../bridge/keychain.ts';
import type { Engine, Shell, Platform } from '../../bridge/platform.ts';
import type { Network } from '../../bridge/upstream/network.ts';
import type { Notifier } from '../../common/alerts.ts';
import type { OperationName, Topic } from '../../common/operations.ts';
import type {
  Answer,
  Approval,
  ApprovalPrompt,
  PromptContext,
  QuestionPrompt,
} from '../../common/prompts.ts';

/** The part of the platform that is plain data. */
export type Facts = Pick<Platform, 'profile' | 'installation' | 'system' | 'hasUpdateFeed'> & {
  locales: string[];
};

/** A prompt's context as data. Its signal and `shown` cross as calls that name the `id`. */
export type Showing = Pick<PromptContext, 'deadline' | 'waiting' | 'again'> & { id: number };

export type MainFunctions = Pick<Keychain, keyof Keychain> &
  Pick<Network, keyof Network> &
  Pick<Notifier, 'notify'> &
  Required<Omit<Shell, 'locales'>> & {
    approve(prompt: ApprovalPrompt, showing: Showing): Promise<Approval>;
    ask(prompt: QuestionPrompt, showing: Showing): Promise<Answer>;
    expectChecklist(): void;
    openLink(url: string): Promise<void>;
    closePrompt(id: number): void;
    changed(topic: Topic): void;
  };

export type EngineFunctions = {
  started(): Promise<void>;
  run(name: OperationName, input: unknown): Promise<unknown>;
  shown(id: number): void;
  suspend(): Promise<void>;
  resume(): Promise<void>;
  whenIdle: Engine['whenIdle'];
  stop: Engine['stop'];
  /** For a caller that blocks on `stopped`, and so cannot take a reply. */
  stopAndSignal(stopped: Int32Array): Promise<void>;
};
