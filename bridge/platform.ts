import type { Notifier } from '../common/alerts.ts';
import type { Operations, Topic } from '../common/operations.ts';
import type { Person } from '../common/prompts.ts';
import type { System } from './hosts/known-hosts.ts';
import type { Keychain } from './keychain.ts';
import type { Network } from './upstream/network.ts';

/** Where this copy of the app keeps its programs. */
export interface Installation {
  /** Starts the app hidden. The launcher uses it when the app is not running; undefined if it must not. */
  startCommand?: { command: string; args: string[] };
  launcherScript: string;
  /** The Node that runs the launcher and the simulated instance. A shipped one is copied into the profile. */
  node: { path: string; shipped: boolean };
  simulatorScript: string;
}

export interface Shell {
  locales(): string[];
  setStartAtLogin(enabled: boolean): Promise<void>;
  /** Null if the person chooses none. */
  chooseFileToSave(suggestedName: string): Promise<string | null>;
  /** Why the system refused the last notification, if it did. */
  notificationFailure?(): Promise<string | undefined>;
  /** Called once the engine has stopped itself, after "Remove everything". */
  quitAndRemoveProfile(): void;
}

/** All that the engine needs from outside. main/ supplies the real ones; tests and the terminal demo, their own. */
export interface Platform {
  profile: string;
  keychain: Keychain;
  person: Person;
  notifier: Notifier;
  network: Network;
  installation: Installation;
  shell: Shell;
  /** Where hosts' configs are looked for. The person's own home unless given. */
  system?: System;
  hasUpdateFeed?: boolean;
}

/** What `startEngine` in engine.ts resolves with. */
export interface Engine {
  operations: Operations;
  /** Returns a function that stops listening. Topics may come in bursts. */
  onChange(listener: (topic: Topic) => void): () => void;
  /** The computer is going to sleep. */
  suspend(): void;
  resume(): void;
  /** Resolves once no prompt is open and no change is under way. `thenStop` stops before another can begin. */
  whenIdle(options?: { thenStop: boolean }): Promise<void>;
  /** After a deliberate Quit, connected launchers do not start the app again. */
  stop(options: { deliberate: boolean }): Promise<void>;
}
