import type { ToolListChoice } from './host-limits.ts';
import type { ErrorReport } from './user-error.ts';

export const HOST_IDS = ['claude-desktop', 'claude-code', 'cursor', 'vscode', 'windsurf'] as const;
export type HostId = (typeof HOST_IDS)[number];

export interface HostState {
  id: HostId;
  name: string;
  detected: boolean;
  configPath: string;
  /** By entry name. `missing` and `outdated` are entries that we made and that need repair. */
  entries: Record<string, 'connected' | 'absent' | 'missing' | 'outdated'>;
  toolLists: Record<string, ToolListChoice>;
  /** The entries whose last edit can be undone. */
  undoable: string[];
  /** Entries of removed instances that could not be taken out. */
  leftovers: string[];
  /** Why the config cannot be read or edited. */
  problem?: ErrorReport;
  /** Entries that reach Trackily with a token in clear text, around the gate. The token is never included. */
  clearTextEntries: { entryName: string; url: string }[];
}

export interface HostEditPreview {
  configPath: string;
  /** Our entry only, since the others may hold secrets. `before` is empty for a new entry. */
  before: string;
  after: string;
  /** The address of a clear-text entry that has our entry's name, and would have to be replaced. */
  replaces?: string;
  /** Given back with the edit, which is refused if the file has changed since. */
  revision: string;
}

export interface TokenPlace {
  path: string;
  line: number;
}

export interface OldToken {
  /** Undefined if the keychain could not be read. */
  inKeychain: boolean | undefined;
  /** Where it, or the value of one of its entry's headers, can still be read. */
  remainsIn: TokenPlace[];
}

export interface HostEditResult {
  configPath: string;
  changed: boolean;
  /** The host is running, and must be quit fully before it reads the edit. */
  hostRunning: boolean;
  /** The host has further profiles, each with its own servers, which the edit did not reach. */
  otherProfiles: boolean;
  /** Set when a clear-text entry was taken out. */
  oldToken?: OldToken;
}
