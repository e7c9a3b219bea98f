import type { OperationInput, OperationName, OperationOutputs, Topic } from './operations.ts';
import type { Attempt } from './problem.ts';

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
  /** Each returns a function that stops listening. */
  onChange(listener: (topic: Topic) => void): () => void;
  /** Also called once, soon after it is registered, with the destination that the window was opened for. */
  onNavigate(listener: (destination: Destination) => void): () => void;
}
