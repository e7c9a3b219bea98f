import type { Language, Localized } from './language.ts';
import type { Preferences } from './preferences.ts';
import type { Mode, ToolChanges, ToolClass, ToolRule, Treatment } from './rules.ts';

/** `idle`: nothing has been sent since the app started. */
export type Health = 'idle' | 'connected' | 'unreachable' | 'token-rejected' | 'keychain-locked';

export interface ClientState {
  app: string;
  since: number;
  /** It listed the tools before they last changed, and needs a restart to see the new ones. */
  staleTools: boolean;
}

export interface ListSize {
  tools: number;
  /** An estimate of the model's context that it takes. */
  tokens: number;
}

export interface InstanceState {
  id: string;
  name: string;
  /** Its name in hosts' configs. */
  entryName: string;
  url: string;
  headerNames: string[];
  demo: boolean;
  health: Health;
  problem?: Localized;
  serverName: string;
  mode: Mode;
  /** The stored rules were damaged: the instance is Read only until a mode is chosen. */
  rulesNeedReview: boolean;
  toolCount: number;
  /** The two lists that a host can be given. */
  lists: Record<'full' | 'compact', ListSize>;
  /** How many tools get each. */
  treatments: Record<Treatment, number>;
  toolChanges: ToolChanges;
  clients: ClientState[];
}

export interface ToolState {
  name: string;
  description: string;
  toolClass: ToolClass;
  /** One of the bridge's tools, which can only be blocked. */
  isOwn?: boolean;
  /** Its own. Where that is `default`, its group's applies. */
  rule: ToolRule;
  group: { key: string; label: string; rule: ToolRule };
  /** Its name's words in French, for search. */
  keywords: string;
  treatment: Treatment;
  /** How far its Allow rule lets an amount move, in percent. Null for no limit; undefined if it sets no amount. */
  limit?: number | null;
  /** It once ran instead of previewing, so it asks before its first request. */
  skippedPreview: boolean;
  /** An estimate of the model's context that its definition takes. */
  tokens: number;
}

export interface GrantState {
  id: string;
  instanceId: string;
  app: string;
  tool: string;
  action: Localized;
  /** In percent, if it covers amounts. */
  limit?: number;
  until: number;
}

export interface MissedRequestState {
  id: string;
  instanceId: string;
  app: string;
  time: number;
  actions: Localized[];
}

/** The list of instances could not be read. */
export interface LostList {
  path: string;
  keptAt: string;
  /** The instances in its last whole copy, which can be restored. */
  savedNames: string[];
}

export interface AppState {
  version: string;
  language: Language;
  preferences: Preferences;
  paused: boolean;
  /** Prompts shown or queued. */
  waiting: number;
  /** What the first of them is about. */
  waitingFor?: { instance: string; actions: Localized[] };
  /** If it can be undone. */
  lastChange?: { id: string; sentence: string };
  grants: GrantState[];
  missed: MissedRequestState[];
  mutedUntil: number | null;
  instances: InstanceState[];
  lostList?: LostList;
  hasUpdateFeed: boolean;
  /** Connecting a host now would turn on start at login. */
  connectStartsAtLogin: boolean;
}

export interface DoctorCheck {
  /** Which link of the chain, such as `keychain` or `tls`: a key of `links` in the doctor's messages. */
  link: string;
  title: Localized;
  status: 'ok' | 'fault' | 'skipped';
  code?: string;
  /** What was found; for a fault, also its fix. */
  detail: Localized;
}

export interface DoctorReport {
  version: string;
  platform: string;
  checks: DoctorCheck[];
}
