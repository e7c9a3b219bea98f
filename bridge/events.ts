import type { Health } from '../common/app-state.ts';
import type { Localized } from '../common/language.ts';
import type { ToolChanges } from '../common/rules.ts';

interface AboutInstance {
  instanceId: string;
  instance: string;
}

/** What a prompt is about, for its notification. */
export interface PromptLabel extends AboutInstance {
  actions: Localized[];
}

/** What the engine reports as it works. bridge/watch decides which of these the person hears of, and in what words. */
export type BridgeEvent =
  /** The number of prompts shown or queued has changed. `added` is the one that has just joined them. */
  | { kind: 'prompts'; waiting: number; added?: PromptLabel }
  /** A prompt's deadline passed. `actions` were not done. */
  | (AboutInstance & { kind: 'expired'; actions: Localized[] })
  | (AboutInstance & { kind: 'outcome-unknown'; action: Localized })
  /** A tool that should have previewed ran at once. It is asked for first from now on. */
  | (AboutInstance & { kind: 'ran-unasked'; action: Localized })
  /** An approved call ended after its caller had cancelled or left. */
  | (AboutInstance & { kind: 'finished-after-cancel'; action: Localized; succeeded: boolean })
  /** Sent on each change of health. */
  | (AboutInstance & { kind: 'health'; health: Health; problem?: Localized })
  | (AboutInstance & { kind: 'tools-changed'; changes: ToolChanges })
  | { kind: 'host-repaired'; host: string }
  | { kind: 'file-set-aside'; path: string; keptAt: string };

export type Report = (event: BridgeEvent) => void;
