import type { Localized } from './language.ts';

export const HOST_IDS = ['claude-desktop', 'claude-code', 'cursor', 'vscode', 'windsurf'] as const;
export type HostId = (typeof HOST_IDS)[number];

export interface HostState {
  id: HostId;
  name: string;
  detected: boolean;
  configPath: string;
  /** By instance name. `missing` and `outdated` are entries that we made and that need repair. */
  entries: Record<string, 'connected' | 'absent' | 'missing' | 'outdated'>;
  canUndo: boolean;
  /** Why the config cannot be read or edited. */
  problem?: Localized;
  /** Entries that reach Trackily with a token in clear text, around the gate. The token is never included. */
  clearTextEntries: { entryName: string; url: string }[];
}

export interface HostEditPreview {
  configPath: string;
  /** Our entry only, since the others may hold secrets. `before` is empty for a new entry. */
  before: string;
  after: string;
  /** Given back with the edit, which is refused if the file has changed since. */
  revision: string;
}

export interface HostEditResult {
  configPath: string;
  changed: boolean;
  /** The host is running, and must be quit fully before it reads the edit. */
  hostRunning: boolean;
}
