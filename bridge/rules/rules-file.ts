import * as z from 'zod';
import {
  MODES,
  TOOL_CLASSES,
  TOOL_RULES,
  type Mode,
  type ToolClass,
  type ToolRule,
} from '../../common/rules.ts';
import type { FileFormat } from '../store/stored-file.ts';

/** Lists rather than objects keyed by name, because a server chooses the names. */
const schema = z.object({
  mode: z.enum(MODES),
  needsReview: z.boolean(),
  rules: z.array(z.object({ tool: z.string(), rule: z.enum(TOOL_RULES) })),
  groups: z.array(z.object({ group: z.string(), rule: z.enum(TOOL_RULES) })),
  limits: z.array(z.object({ tool: z.string(), percent: z.number() })),
  baselines: z.array(z.object({ key: z.string(), time: z.number(), before: z.number() })),
  askFirst: z.array(z.string()),
  redeemed: z.array(z.object({ tool: z.string(), digest: z.string() })),
  seen: z.array(z.object({ tool: z.string(), toolClass: z.enum(TOOL_CLASSES), accepted: z.string() })),
});
export type StoredRules = z.infer<typeof schema>;

export const RULES_FORMAT: FileFormat<StoredRules> = {
  schema,
  // An Allow from version 1 keeps what it meant: it has no limit.
  migrations: [(version1) => ({ ...version1, groups: [], limits: [], baselines: [], redeemed: [] })],
};

export interface Rules {
  mode: Mode;
  needsReview: boolean;
  rules: Map<string, ToolRule>;
  groups: Map<string, ToolRule>;
  /** How far an Allow rule lets an amount move. A tool that is not here has no limit. */
  limits: Map<string, number>;
  /** The amounts that unasked changes replaced, oldest first. */
  baselines: StoredRules['baselines'];
  /** Tools that should have previewed and ran instead. */
  askFirst: Set<string>;
  /** Tools that have had a token redeemed, with the digest of their definition at the time. */
  redeemed: Map<string, string>;
  /** The gravest class seen since the person last accepted, and the digest that they accepted (empty if none). */
  seen: Map<string, { toolClass: ToolClass; accepted: string }>;
}

/** For a new instance, or for one whose file was lost, which is Read only until the person reviews it. */
export function emptyRules(isNew: boolean): StoredRules {
  const lists = { rules: [], groups: [], limits: [], baselines: [], askFirst: [], redeemed: [], seen: [] };
  return { mode: isNew ? 'standard' : 'read-only', needsReview: !isNew, ...lists };
}

export function fromStored(stored: StoredRules): Rules {
  return {
    ...stored,
    rules: new Map(stored.rules.map(({ tool, rule }) => [tool, rule])),
    groups: new Map(stored.groups.map(({ group, rule }) => [group, rule])),
    limits: new Map(stored.limits.map(({ tool, percent }) => [tool, percent])),
    askFirst: new Set(stored.askFirst),
    redeemed: new Map(stored.redeemed.map(({ tool, digest }) => [tool, digest])),
    seen: new Map(stored.seen.map(({ tool, ...rest }) => [tool, rest])),
  };
}

export function toStored(state: Rules): StoredRules {
  return {
    ...state,
    rules: [...state.rules].map(([tool, rule]) => ({ tool, rule })),
    groups: [...state.groups].map(([group, rule]) => ({ group, rule })),
    limits: [...state.limits].map(([tool, percent]) => ({ tool, percent })),
    askFirst: [...state.askFirst],
    redeemed: [...state.redeemed].map(([tool, digest]) => ({ tool, digest })),
    seen: [...state.seen].map(([tool, rest]) => ({ tool, ...rest })),
  };
}
