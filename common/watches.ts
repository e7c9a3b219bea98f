import type { Localized } from './language.ts';

export const MAX_CONDITIONS = 3;
export const DEFAULT_INTERVAL_SECONDS = 300;

export interface WatchableResource {
  uri: string;
  name: string;
  /** The kind of record that it is, if it is one: `campaign`. */
  kind?: string;
}

export interface ResourceField {
  /** Where the field sits in the resource's data; opaque to the window. */
  path: string;
  label: string;
  value: string;
  numeric: boolean;
}

export type Side = 'below' | 'above';

export type WatchCondition = { kind: 'any-change' } | { kind: Side; path: string; limit: number };

export interface RecordCondition {
  /** As the tracker names it, with dots between levels: `stats.roi`. */
  field: string;
  side: Side;
  limit: number;
}

/** "Any campaign with roi below 0 and spend above 100". */
export interface RecordRule {
  kind: string;
  where: RecordCondition[];
  skipPaused: boolean;
}

export type TemplateName = 'losing' | 'noConversion' | 'winner';

/** The records that meet a rule. */
export interface Matches {
  /** How many records were read. */
  total: number;
  count: number;
  /** The first of them, furthest past the last limit first. */
  records: { id: string; name: string; paused: boolean; figures: Localized }[];
  /** Why some records were not read, or could not be judged. */
  problem?: Localized;
}

/** What a watch on a kind of record can be made of. */
export interface KindOutline {
  fields: string[];
  templates: { name: TemplateName; where: RecordCondition[] }[];
  hasPaused: boolean;
}

interface WatchBasics {
  id: string;
  instanceId: string;
  intervalSeconds: number;
  muted: boolean;
  delivery: 'push' | 'polling';
  /** When it last saw its figures. */
  checkedAt?: number;
  problem?: Localized;
  /** The problem is such that its figures are those of `checkedAt`. */
  blind?: boolean;
}

export interface ResourceWatchState extends WatchBasics {
  resource: WatchableResource;
  condition: WatchCondition;
  /** The watched field as last read, for a threshold. */
  field?: ResourceField;
}

export interface RecordWatchState extends WatchBasics, RecordRule {
  template?: TemplateName;
  /** At the last reading. */
  counts?: Pick<Matches, 'total' | 'count'>;
}

export type WatchState = ResourceWatchState | RecordWatchState;

/** The notifications that a tracker which pushes gives with no set-up. */
export interface AutomaticState {
  instanceId: string;
  muted: boolean;
}

/** A watch that an AI app has asked for, checked against the tracker's data. */
export type WatchProposal =
  /** `advice` is for the model. */
  | { status: 'invalid'; advice: string }
  | {
      status: 'new' | 'exists';
      rule: RecordRule;
      intervalSeconds: number;
      muted: boolean;
      matches: Matches;
      question: Localized;
      add(): Promise<unknown>;
    };

export type ProposeWatch = (asked: RecordRule) => Promise<WatchProposal>;
